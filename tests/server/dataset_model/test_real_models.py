"""The loop with the models themselves."""

import io
import json
import zipfile

import numpy as np
import psutil
import pytest
from PIL import Image

from midrib.demo.photographs import drawn_photograph
from midrib.evaluation.detection.centre_lines import score_masks
from midrib.evaluation.duplicates import key_of_pixels
from midrib.formats.files.rle import Rle
from midrib.server.core.dataset_model.models import models_with_files
from tests.support.dataset_models import (
    finish_next,
    model_states,
    outline_task,
    run_model_jobs,
    skip_general_model,
)
from tests.support.servers import serving, trainers, wait_until
from tests.support.shapes import disc, photograph, saved

NETWORKS = {"source": "image", "structure": "network", "trains_model": True, "votes_needed": 1}


def drawn_dataset(admin, count, **settings):
    drawn = {f"d{seed}": drawn_photograph(seed, 192) for seed in range(count)}
    files = {f"{name}.png": saved(Image.fromarray(rgb)) for name, (rgb, _) in drawn.items()}
    return admin.with_dataset(files, **NETWORKS, **settings), drawn


def with_effort(site, monkeypatch, effort):
    monkeypatch.setattr(
        site, "settings", site.settings.model_copy(update={"training_effort": effort})
    )


def proposed_shapes(person, task):
    proposals = person.ok("GET", f"/tasks/{task['id']}/assistance")["proposals"]
    assert not any("drawn" in proposal for proposal in proposals)
    return [Rle(**proposal["shape"]).decode() for proposal in proposals]


@pytest.mark.usefixtures("with_models")
def test_one_traced_picture_gives_a_proposal_for_the_next(site, admin, monkeypatch):
    with_effort(site, monkeypatch, 0.05)
    manager, drawn = drawn_dataset(admin, 2, pixel_size=0.02, unit="mm")
    finish_next(site, manager, drawn["d0"][1])
    (shape,) = proposed_shapes(manager, outline_task(manager))
    f1 = score_masks(shape, drawn["d1"][1]).f1
    assert f1 > 0.6

    with_effort(site, monkeypatch, 0.01)
    finish_next(site, manager, drawn["d1"][1])
    assert manager.ok("GET", "~/model")["current"]["score"] == pytest.approx(f1, abs=0.02)
    with site.read() as db:
        candidate = models_with_files(db, manager.dataset)[-1]
        keys = candidate.picture_keys
    card = json.loads(
        zipfile.ZipFile(io.BytesIO(site.storage.read(candidate.file))).read("card.json")
    )
    assert card["data"]["picture_keys"] == keys
    assert keys == sorted(key_of_pixels(rgb) for rgb, _ in drawn.values())
    assert (card["subject"]["structure"], card["subject"]["scale"]["unit"]) == ("network", "mm")


@pytest.mark.usefixtures("with_models")
def test_a_model_that_learned_from_drawn_widths_proposes_drawn_widths(site, admin, monkeypatch):
    with_effort(site, monkeypatch, 0.02)
    manager, drawn = drawn_dataset(admin, 2)
    shape = Rle.of(drawn["d0"][1]).model_dump()
    body = {"outlines": [{"shape": shape, "drawn": shape}]}
    manager.ok("PUT", f"/tasks/{manager.next_task()['id']}/submission", body)
    run_model_jobs(site)
    (proposal,) = manager.ok("GET", f"/tasks/{outline_task(manager)['id']}/assistance")["proposals"]
    assert proposal["drawn"] == proposal["shape"]


@pytest.mark.full
@pytest.mark.usefixtures("with_models", "backbone")
def test_a_model_of_shapes_proposes_separate_objects(site, admin, monkeypatch):
    def cells(seed):
        shapes = [np.zeros((120, 160), bool) for _ in range(2)]
        for shape, (x, y) in zip(shapes, [(10 + 9 * seed, 8), (95, 60 - 9 * seed)], strict=True):
            shape[y:, x:][: len(disc(18)), : len(disc(18))] = disc(18)
        pixels = np.asarray(photograph((120, 160), seed)) // 3
        return Image.fromarray(pixels + np.uint8(160) * np.any(shapes, 0)[..., None]), shapes

    with_effort(site, monkeypatch, 0.3)
    files = {f"c{seed}.png": saved(cells(seed)[0]) for seed in range(2)}
    manager = admin.with_dataset(files, source="image", trains_model=True, votes_needed=1)
    skip_general_model(site)
    finish_next(site, manager, *cells(0)[1])
    assert len(proposed_shapes(manager, outline_task(manager))) == 2
    with_effort(site, monkeypatch, 0.01)
    finish_next(site, manager, *cells(1)[1])
    assert model_states(manager) == ["current", "candidate"]
    assert manager.ok("GET", "~/model")["current"]["score"] > 0.8


@pytest.mark.full
def test_a_killed_training_starts_again_and_a_cancelled_one_ends(torch, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    with serving(tmp_path, models=True, job_hold_seconds=8, training_effort=0.2) as server:
        manager, drawn = drawn_dataset(server.admin(), 3)

        def status():
            return manager.ok("GET", "~/model")

        def trainer_at_work():
            wait_until(lambda: (status()["progress"] or 0) > 0.05)
            (trainer,) = trainers(server)
            return trainer

        assert manager.outline(drawn["d0"][1]).is_success
        trainer = trainer_at_work()
        assert trainer.nice() == 19
        trainer.parent().kill()
        assert not psutil.wait_procs([trainer], 60)[1]
        wait_until(lambda: status()["current"] and status()["state"] == "waiting")
        assert proposed_shapes(manager, task := outline_task(manager))

        assert manager.outline(drawn[task["item"]["name"]][1], task=task).is_success
        trainer = trainer_at_work()
        manager.ok("DELETE", "~/model/training")
        assert not psutil.wait_procs([trainer], 60)[1]
        wait_until(lambda: status()["state"] == "cancelled")
        assert model_states(manager) == ["current"]
    assert [path for path in temporary.rglob("*") if path.is_file()] == []
