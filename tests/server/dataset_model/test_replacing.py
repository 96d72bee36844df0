"""Which model is used, and what the test split means for it."""

import pytest

from midrib.server.core.dataset_model.models import give_model
from tests.support.dataset_models import (
    FORK,
    finish_next,
    learning_dataset,
    model_states,
    outline_task,
    picture,
    pictures,
    run_model_jobs,
)
from tests.support.shapes import png, saved


def with_masks(admin, files, **settings):
    images = {f"images/{name}": data for name, data in files.items()}
    masks = {f"masks/{name[:-4]}.png": png(FORK) for name in files}
    return admin.with_dataset(
        images | masks, source="image_and_shape", structure="network", **settings
    )


def switch_on(site, manager):
    manager.ok("PATCH", "~", {"trains_model": True})
    run_model_jobs(site)


def move(site, manager, split, *names):
    manager.curate(
        "split",
        [each["id"] for each in manager.items().values() if each["name"].endswith(names)],
        split=split,
    )
    run_model_jobs(site)


def give(site, manager, file, picture_keys=()):
    digest = site.storage.put(file)
    with site.write() as db:
        give_model(db, manager.dataset, file=digest, size=len(file), picture_keys=picture_keys)
    run_model_jobs(site)


@pytest.mark.sql
def test_a_model_takes_over_only_if_it_is_no_worse_on_pictures_that_neither_has_seen(
    site, admin, stand_in
):
    manager = learning_dataset(admin, 6)
    stand_in.scores = {1: 0.8, 2: 0.799, 3: 0.8, 4: 0.9}
    finish_next(site, manager)
    assert model_states(manager) == ["current"]
    finish_next(site, manager)
    assert model_states(manager) == ["current", "candidate"]
    finish_next(site, manager)
    assert model_states(manager) == ["current", "rejected", "candidate"]
    finish_next(site, manager)
    assert model_states(manager) == ["replaced", "rejected", "current", "candidate"]
    finish_next(site, manager)

    status = manager.ok("GET", "~/model")
    assert (status["state"], status["finished_pictures"], status["unproposed"]) == ("waiting", 5, 0)
    current = status["current"]
    assert (current["pictures"], current["score"], current["rival_score"]) == (4, 0.9, 0.8)
    assert [model["scored_pictures"] for model in status["models"]] == [3, 1, 2, 1, 0]
    assert stand_in.starts == [None, 1, 2, 3, 4]
    assert all(name not in stand_in.trainings[number - 1] for number, name in stand_in.scored)
    task = outline_task(manager)
    assert manager.ok("GET", f"/tasks/{task['id']}/assistance")["model_id"] == current["id"]


def test_only_the_files_of_models_that_may_yet_be_used_are_kept(site, admin, stand_in):
    manager = learning_dataset(admin, 5)
    for _ in range(4):
        finish_next(site, manager)
    stored = {site.storage.read(digest) for digest in site.storage.digests()}
    assert [number for number in range(1, 5) if stand_in.file_of(number) in stored] == [3, 4]


def test_what_a_warm_start_had_seen_counts_as_seen(site, admin, stand_in):
    manager = learning_dataset(admin, 3)
    first = finish_next(site, manager)
    aside = manager.curate("aside", [manager.items()[first]["id"]])
    second = finish_next(site, manager)
    manager.undo(aside)
    run_model_jobs(site)
    assert stand_in.trained_on[:2] == [[first], [second]]
    assert stand_in.scored == {(1, second)}
    assert model_states(manager)[0] == "current"


def test_imported_masks_are_finished_and_a_few_are_held_back_for_a_score(site, admin, stand_in):
    manager = with_masks(admin, pictures(*range(4)))
    switch_on(site, manager)
    (model,) = manager.ok("GET", "~/model")["models"]
    assert (model["pictures"], model["scored_pictures"], model["score"]) == (3, 1, 0.8)


def test_the_test_split_and_its_copies_are_neither_trained_on_nor_scored_on(site, admin, stand_in):
    copies = {"same.bmp": saved(picture(0), "BMP"), "alike.jpg": saved(picture(0), "JPEG")}
    manager = with_masks(admin, pictures(0, 1, 2) | copies)
    move(site, manager, "test", "p0")
    move(site, manager, "val", "p1")
    switch_on(site, manager)
    assert stand_in.trained_on == [["images/p2"]]
    assert stand_in.scored == {(1, "images/p1")}


@pytest.mark.parametrize("is_on", [True, False])
def test_a_model_goes_with_its_proposals_when_its_picture_moves_to_test(
    site, admin, stand_in, is_on
):
    manager = learning_dataset(admin, 3)
    first, second = finish_next(site, manager), finish_next(site, manager)
    manager.ok("PATCH", "~", {"trains_model": is_on})
    move(site, manager, "test", first)
    assert model_states(manager) == ["withdrawn", "withdrawn", *["current"] * is_on]
    assert (stand_in.trained_on[2:], stand_in.starts[2:]) == ([[second]] * is_on, [None] * is_on)
    assistance = manager.ok("GET", f"/tasks/{outline_task(manager)['id']}/assistance")
    assert assistance["model_id"] == (3 if is_on else None)


def test_a_training_is_dropped_if_its_picture_moves_to_test_meanwhile(site, admin, stand_in):
    manager = learning_dataset(admin, 2)
    stand_in.while_training = lambda: manager.curate("split", split="test")
    finish_next(site, manager)
    assert len(stand_in.trainings) == 1
    assert model_states(manager) == []


def test_a_given_model_proposes_with_the_switch_off_and_is_the_start_of_training(
    site, admin, stand_in
):
    manager = learning_dataset(admin, 3, trains_model=False)
    give(site, manager, stand_in.file_of(50))
    task = outline_task(manager)
    assert manager.ok("GET", f"/tasks/{task['id']}/assistance")["made_by"] == "dataset"
    finish_next(site, manager)
    assert (stand_in.scored, stand_in.trainings) == ({(50, "p0")}, [])
    switch_on(site, manager)
    assert stand_in.starts == [50]


def test_a_given_model_that_is_worse_or_damaged_leaves_the_current_one(site, admin, stand_in):
    manager = with_masks(admin, pictures(*range(4)))
    switch_on(site, manager)
    stand_in.scores[50] = 0.5
    give(site, manager, stand_in.file_of(50))
    give(site, manager, b"no model")
    assert model_states(manager) == ["current", "rejected"]
    status = manager.ok("GET", "~/model")
    assert status["state"] == "failed"
    assert "It is damaged." in status["failure"]


def test_a_manager_can_start_afresh(site, admin, stand_in):
    manager = learning_dataset(admin, 2)
    finish_next(site, manager)
    manager.ok("DELETE", "~/model")
    run_model_jobs(site)
    assert (model_states(manager), stand_in.starts) == (["withdrawn", "current"], [None, None])
