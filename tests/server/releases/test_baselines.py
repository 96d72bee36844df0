import io
import json
import zipfile
from datetime import timedelta

import pytest
from sqlalchemy import select

from midrib.server.core.items.outlines import PROPOSALS
from midrib.server.jobs.kinds import Rank, Subject
from midrib.server.jobs.presence import announce_worker
from midrib.server.store.sweep import sweep
from midrib.server.store.tables import Job
from midrib_workers.runner import claim_next, run_waiting_jobs
from tests.support.detectors import painted_stars
from tests.support.shapes import stars


@pytest.fixture
def manager(admin):
    manager = admin.with_dataset(stars(5), votes_needed=1)
    manager.finish()
    ids = [item["id"] for item in manager.items().values()]
    for split, item_ids in (("train", ids[:4]), ("val", ids[4:])):
        manager.curate("split", item_ids, split=split)
    manager.release("1")
    return manager


@pytest.fixture
def with_models(site):
    with announce_worker(site.database, ["gpu"]):
        yield


def test_what_a_baseline_lacks_is_named(site, manager):
    def refusal(release, **body):
        response = manager.call("POST", f"/releases/{release}/baselines", body)
        assert response.status_code == 409
        return response.json()["detail"]

    assert "pip install '.[models]'" in refusal(1)
    with announce_worker(site.database, ["gpu"]):
        offer = manager.ok("GET", "/releases/1/baselines")
        assert (offer["obstacles"], [model["model"] for model in offer["models"]]) == ([], ["unet"])
        assert "with the part image" in refusal(1, model="hed")
        manager.curate("split", [manager.items()["star0"]["id"]], split="test")
        manager.release("2", include=["image"])
        assert "has 3 to train on, and 2 to score on. Finish more items, or give" in refusal(2)
        assert len(manager.ok("GET", "/releases/2/baselines")["models"]) == 8
    assert manager.ok("GET", "/releases/1/evaluations") == []


@pytest.mark.usefixtures("with_models")
def test_a_baseline_goes_last_and_is_cancelled_with_its_result_or_its_release(site, manager):
    first, _ = (manager.ok("POST", "/releases/1/baselines", {}) for _ in range(2))
    assert (first["name"], first["split"]) == ("U-Net on resnet18, 10 min", "val")
    assert manager.call("GET", f"/releases/1/evaluations/{first['id']}/model").status_code == 409
    with site.write() as db:
        PROPOSALS.add(db, [Subject(id=1)], rank=Rank.BACKLOG, delay=-timedelta(seconds=1))
    assert claim_next(site, "gpu").kind == "proposals"
    assert claim_next(site, "gpu", last=Rank.BACKLOG) is None

    def waiting():
        with site.read() as db:
            return len(db.scalars(select(Job).filter_by(kind="baseline", queue="gpu")).all())

    manager.ok("DELETE", f"/releases/1/evaluations/{first['id']}")
    assert waiting() == 1
    manager.ok("DELETE", "/releases/1")
    assert waiting() == 0


@pytest.mark.usefixtures("backbone", "with_models")
def test_a_baseline_is_scored_and_its_model_outlives_a_sweep(site, manager):
    viewer = manager.invite("researcher", role="viewer")
    manager.ok("POST", "/releases/1/baselines", {"minutes": 0.01})
    run_waiting_jobs(site, "gpu")
    sweep(site.database, site.storage)
    (result,) = viewer.ok("GET", "/releases/1/evaluations")
    assert (result["state"], result["scores"]["images"]) == ("done", 1)
    data = viewer.call("GET", f"/releases/1/evaluations/{result['id']}/model").content
    assert len(data) == result["baseline"]["size"]
    card = json.loads(zipfile.ZipFile(io.BytesIO(data)).read("card.json"))
    assert card["scores"]["val"]["f1"] == result["scores"]["f1"]
    assert card["progress"] == result["baseline"]["progress"]


@pytest.mark.usefixtures("torch", "with_models")
def test_thin_is_the_baseline_of_networks_and_needs_one_picture(site, admin):
    settings = {"source": "image_and_shape", "structure": "network", "strands_cross": False}
    manager = admin.with_dataset(painted_stars(train=1, test=1), votes_needed=1, **settings)
    manager.finish()
    manager.release("1", include=["image"])
    refused = manager.call("POST", "/releases/1/baselines", {"model": "hed"})
    assert "HED needs at least 4 items" in refused.json()["detail"]
    manager.ok("POST", "/releases/1/baselines", {"minutes": 0.01})
    run_waiting_jobs(site, "gpu")
    (result,) = manager.ok("GET", "/releases/1/evaluations")
    assert (result["name"], result["state"]) == ("Thin, 0.01 min", "done")
    data = manager.call("GET", f"/releases/1/evaluations/{result['id']}/model").content
    subject = json.loads(zipfile.ZipFile(io.BytesIO(data)).read("card.json"))["subject"]
    assert (subject["structure"], subject["strands_cross"]) == ("network", False)
