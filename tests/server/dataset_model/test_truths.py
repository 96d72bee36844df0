"""What a dataset's model learns from."""

import numpy as np
import pytest

from midrib.formats.files.rle import Rle
from tests.support.dataset_models import (
    BAR,
    FORK,
    finish_next,
    learning_dataset,
    outline_task,
    run_model_jobs,
    skip_general_model,
)
from tests.support.people import PASSWORD


def hand_in(person, task, *boxes):
    body = {"boxes": boxes, "outlines": [{"shape": Rle.of(FORK).model_dump()}]}
    return person.call("PUT", f"/tasks/{task['id']}/region", body)


def test_flagged_sent_back_and_set_aside_pictures_are_not_finished(site, admin, stand_in):
    manager = learning_dataset(admin, 6, trains_model=False)
    spammer = manager.invite("spammer")
    for person, shapes in [*[(manager, [FORK])] * 4, (manager, []), (spammer, [FORK])]:
        task = person.next_task()
        assert person.outline(*shapes, task=task).is_success
    manager.progress()
    ids = {name: item["id"] for name, item in manager.items().items()}
    task = manager.next_task()
    flag = {"reason": "Wrong", "target_id": task["targets"][0]["id"]}
    manager.ok("PUT", f"/tasks/{task['id']}/flag", flag)
    assert task["item"]["name"] == "p5"
    task = spammer.next_task()
    spammer.ok("PUT", f"/tasks/{task['id']}/skip")
    manager.ok("POST", f"/items/{ids['p0']}/outline")
    manager.curate("aside", [ids["p1"]])
    manager.curate("aside", [ids["p2"]])
    manager.ok("PATCH", "~", {"trains_model": True})
    run_model_jobs(site)
    assert stand_in.trained_on == [["p3", "p4"]]
    assert stand_in.trainings[0]["p4"].targets == []
    manager.ok("DELETE", f"/items/{ids['p5']}/flags")
    run_model_jobs(site)
    assert stand_in.trained_on[-1] == ["p3", "p4", "p5"]
    assert manager.ok("GET", "~/model")["finished_pictures"] == 3
    manager.change_member("spammer", is_excluded=True)
    assert manager.ok("GET", "~/model")["finished_pictures"] == 2


def test_a_strand_that_people_pruned_is_background(site, admin, stand_in):
    manager = learning_dataset(admin, 1)
    finish_next(site, manager)
    manager.vote(lambda target: [tip["id"] for tip in target["tips"] if tip["point"][1] < 80])
    run_model_jobs(site)
    before, after = (truths["p0"].targets[0].shape for truths in stand_in.trainings)
    assert np.array_equal(before, FORK)
    assert np.array_equal(after[:63], FORK[:63])
    assert not after[67:].any()


def test_a_dropped_target_is_ignored(site, admin, stand_in):
    manager = learning_dataset(admin, 1, structure="shape", trains_model=False)
    assert manager.outline(FORK, BAR).is_success
    item = manager.item()
    manager.ok("DELETE", f"/items/{item['id']}/targets/{item['targets'][1]['id']}")
    manager.ok("PATCH", "~", {"trains_model": True})
    skip_general_model(site)
    run_model_jobs(site)
    truth = stand_in.trainings[-1]["p0"]
    assert len(truth.targets) == 1
    assert np.array_equal(truth.ignored, BAR)


@pytest.mark.sql
def test_only_the_finished_region_counts_and_its_picture_is_offered_a_proposal(
    site, admin, stand_in
):
    manager = learning_dataset(admin, 2)
    person = manager.invite("tracer")
    task = outline_task(person)
    assert hand_in(person, task, [0, 0, 122, 10]).status_code == 422
    assert hand_in(person, task, [5, 5, 5, 10]).status_code == 422
    assert hand_in(person, task, [0, 50, 40, 70], [50, 100, 121, 121]).is_success
    run_model_jobs(site)
    counted = ~stand_in.trainings[0]["p0"].ignored
    assert counted[50:70, :40].all()
    assert counted.sum() == 40 * 20 + 71 * 21
    assistance = person.ok("GET", f"/tasks/{task['id']}/assistance")
    assert (assistance["proposals"], assistance["newer"]["made_by"]) == ([], "dataset")
    assert assistance["region"] == [[0, 50, 40, 70], [50, 100, 121, 121]]
    assert person.call("GET", "/me/data").content.count(b"[50,100,121,121]") == 1

    person.ok("POST", "/me/erasure", {"votes": "keep", "password": PASSWORD})
    run_model_jobs(site)
    assert manager.ok("GET", "~/model")["finished_pictures"] == 0


def test_a_submitted_outline_takes_the_place_of_its_region(site, admin, stand_in):
    manager = learning_dataset(admin, 1)
    task = outline_task(manager)
    assert hand_in(manager, task, [0, 50, 40, 70]).is_success
    run_model_jobs(site)
    finish_next(site, manager)
    assert stand_in.trainings[-1]["p0"].ignored is None
    assert hand_in(manager, task, [0, 50, 40, 70]).status_code == 409


def test_a_model_needs_a_record_to_be_accepted_and_never_learns_from_that(site, admin, stand_in):
    manager = learning_dataset(admin, 7, accept_score=0.75)
    stand_in.scores = {1: 0.8, 2: 0.1, 3: 0.1, 4: 0.1}
    stand_in.sureness = dict.fromkeys(range(5), 0.7)
    manager.curate("split", [manager.items()["p6"]["id"]], split="test")
    for _ in range(3):
        finish_next(site, manager)
    assert manager.progress()["outlining"] == 4
    finish_next(site, manager)
    outlining = {name for name, item in manager.items().items() if item["state"] == "outlining"}
    assert outlining == {"p4", "p6"}
    assert stand_in.trained_on[-1] == ["p0", "p1", "p2", "p3"]
    assert manager.ok("GET", "~/model")["finished_pictures"] == 4
    accepted = manager.item(5)
    targets = [{"id": target["id"], "tips": [0, 1]} for target in accepted["targets"]]
    manager.ok("POST", f"/items/{accepted['id']}/reviews", {"targets": targets})
    assert manager.ok("GET", "~/model")["finished_pictures"] == 5
