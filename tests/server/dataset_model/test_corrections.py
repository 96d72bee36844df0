"""The corrections that outlines needed, and what their makers started from."""

import pytest

from midrib.server.features.dataset_model import corrections
from tests.support.given_models import model_proposes
from tests.support.people import PASSWORD
from tests.support.proposals import propose
from tests.support.shapes import star, stars
from tests.support.sites import run_delayed_jobs


def hand_in(person, count, task=None, **fields):
    task = task or person.next_task()
    body = {"outlines": [], "corrections": count, **fields}
    person.ok("PUT", f"/tasks/{task['id']}/submission", body)
    return task


def means(manager):
    by_start = manager.ok("GET", "~/corrections")["by_start"]
    return {start: (mean["pictures"], mean["corrections"]) for start, mean in by_start.items()}


@pytest.mark.sql
def test_corrections_are_counted_by_what_the_person_started_from(site, admin, monkeypatch):
    manager = admin.with_dataset(stars(11), source="image")
    assert manager.ok("GET", "~/corrections") == {"timeline": [], "recent": None, "by_start": {}}
    hand_in(manager, None)
    hand_in(manager, 40, from_filter=True)
    held = manager.next_task()
    model_proposes(site, manager, [[star()]] * 11)
    hand_in(manager, 130, held)  # its editor never showed the model's proposal
    for count in (30, 9, 2, 1, 0):
        hand_in(manager, count)
    hand_in(manager, 3, hand_in(manager, 99))  # the later answer takes the earlier one's place
    propose(site, (task := manager.next_task())["id"], [star()], "upload")
    newer = manager.ok("GET", f"/tasks/{task['id']}/assistance")["newer"]
    manager.ok("PUT", f"/tasks/{task['id']}/proposals", {"id": newer["id"]})
    hand_in(manager, 7, task)
    manager.ok("POST", f"/items/{manager.item()['id']}/outline")
    hand_in(manager, 500)

    expected = {"filter": (1, 40), "nothing": (1, 130), "model": (6, 7.5), "upload": (1, 7)}
    assert means(manager) == expected
    reply = manager.ok("GET", "~/corrections")
    assert reply["recent"] == {"pictures": 5, "corrections": 3}
    assert [point["corrections"] for point in reply["timeline"]] == [40, 130, 30, 9, 2, 1, 0, 3, 7]
    monkeypatch.setattr(corrections, "_MOST_POINTS", 3)
    timeline = manager.ok("GET", "~/corrections")["timeline"]
    assert [(point["pictures"], round(point["corrections"])) for point in timeline] == [
        (3, 67),
        (3, 4),
        (3, 3),
    ]


def test_they_are_in_a_persons_data_and_go_with_their_work(site, admin):
    manager = admin.with_dataset(stars(3), source="image")
    model_proposes(site, manager, [[star()]] * 3)
    stays, goes, excluded = (manager.invite(name) for name in ("stays", "goes", "excluded"))
    for person, count in ((stays, 1), (goes, 10), (excluded, 100)):
        hand_in(person, count)
    (task,) = goes.ok("GET", "/me/data")["tasks"]
    assert (task["corrections"], task["started_from"]) == (10, "model")
    manager.change_member("excluded", is_excluded=True)
    for person, votes in ((stays, "keep"), (goes, "delete")):
        name = person.ok("GET", "/me")["username"]
        person.ok("POST", "/me/erasure", {"username": name, "password": PASSWORD, "votes": votes})
    run_delayed_jobs(site)
    assert means(manager) == {"model": (1, 1)}
