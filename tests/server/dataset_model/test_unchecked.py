"""By no route does a dataset's model learn from outlines that no person has checked."""

import json

import numpy as np
import pytest

from midrib.formats.files.rle import Rle
from midrib.formats.predictions.coco_instances import SegmentedPhotograph, coco_instances
from midrib.formats.stored.outlines import Proposal
from tests.support.attaching import as_json, carry_out, preview, result, send
from tests.support.dataset_models import BAR, FORK, SIZE, learning_dataset, pictures, run_model_jobs
from tests.support.given_models import model_proposes
from tests.support.shapes import png
from tests.support.traced_items import submit_untouched

WITH_MASKS = {"source": "image_and_shape", "structure": "network", "trains_model": True}


def finished(manager):
    return manager.ok("GET", "~/model")["finished_pictures"]


def with_the_rest_accepted(site, admin):
    """A person has finished p0, and a model p1."""
    manager = learning_dataset(admin, 2, trains_model=False)
    assert manager.outline(FORK).is_success
    manager.progress()
    model_proposes(site, manager, [None, [BAR]])
    manager.ok("POST", "~/model/acceptances", {})
    manager.wait_for_jobs(lambda: manager.ok("GET", "~/progress")["final"])
    submit_untouched(manager)
    manager.progress()
    return manager


@pytest.mark.sql
def test_an_unchecked_item_counts_once_a_manager_accepts_it(site, admin):
    manager = with_the_rest_accepted(site, admin)
    assert finished(manager) == 1
    item = manager.item(1)
    targets = [{"id": each["id"], "tips": each["opening"]} for each in item["targets"]]
    manager.ok("POST", f"/items/{item['id']}/reviews", {"targets": targets})
    assert finished(manager) == 2


@pytest.mark.parametrize(("origin", "trained_on"), [("voted", [["p0"]]), ("detected", [])])
def test_a_models_outlines_stay_its_own_when_they_are_imported_again(
    site, admin, stand_in, origin, trained_on
):
    manager = with_the_rest_accepted(site, admin)
    export = manager.export(include="image")
    manager.ok("DELETE", "~")
    files = {name: export.read(name) for name in export.namelist()}
    files["manifest.json"] = as_json(json.loads(files["manifest.json"]) | {"origin": origin})
    other = admin.with_dataset(files, votes_needed=1, **WITH_MASKS)
    run_model_jobs(site)
    assert stand_in.trained_on == trained_on
    submit_untouched(other)
    run_model_jobs(site)
    assert stand_in.trained_on[-1] == ["p0", "p1"]


@pytest.mark.sql
def test_the_output_of_segment_counts_only_once_it_is_decided(admin):
    found = SegmentedPhotograph("p0.png", SIZE, [Proposal(label="", score=1, shape=Rle.of(FORK))])
    files = pictures(0) | {"found.json": as_json(coco_instances([found], "model.zip"))}
    manager = admin.with_dataset(files, votes_needed=2, **WITH_MASKS)
    for person, count in ((manager, 0), (manager.invite("second"), 1)):
        submit_untouched(person)
        manager.progress()
        assert finished(manager) == count


@pytest.mark.sql
def test_a_vote_that_is_moved_to_a_models_shape_does_not_check_it(admin):
    manager = learning_dataset(admin, 1)
    assert manager.outline(FORK).is_success
    manager.progress()
    submit_untouched(manager)
    thicker = FORK | np.roll(FORK, 1, axis=0) & (np.arange(FORK.shape[1]) < FORK.shape[1] // 2)
    report = send(manager, "replacements", {"run.json": as_json([result("p0", thicker)])})
    assert (report["cost"]["votes_moved"], manager.progress()["final"]) == (1, 1)
    assert finished(manager) == 0
    carry_out(manager, f"/uploads/{report['id']}", "undo")
    assert finished(manager) == 1


def test_learning_ends_if_the_first_upload_makes_it_a_dataset_of_masks(admin):
    manager = admin.with_dataset(source="image", trains_model=True)
    path, _ = preview(manager, "items", {"a.png": png(FORK)})
    manager.ok("PUT", f"{path}/options", {"source": "shape"})
    carry_out(manager, path)
    manager.ok("PATCH", "~", {"name": "Masks"})
    assert not manager.ok("GET", "~")["trains_model"]
