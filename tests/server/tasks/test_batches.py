"""Which tasks come in a batch, and what becomes of their leases."""

import random
from itertools import groupby

import numpy as np
import pytest

from midrib.server.core.tasks import search
from midrib.server.core.tasks.batches import leasing
from tests.support.invites import completion, invite
from tests.support.people import answers_to
from tests.support.qualifying import campaign, train
from tests.support.shapes import png, star, stars, zipped
from tests.support.sites import expire_leases

SHAPE = star(5, 61)


def copies(count):
    return {"all.zip": zipped({f"item{number:02}.png": png(SHAPE) for number in range(count)})}


def labelled(admin, labels, **settings):
    """A dataset with an item for each letter, which is its label."""
    manager = admin.with_dataset(copies(len(labels)), **settings)
    rows = [f"item{number:02},{label}" for number, label in enumerate(labels)]
    manager.curate_from("\n".join(["name,label", *rows]).encode())
    return manager


def ids(tasks):
    return [task["id"] for task in tasks]


def numbers(tasks):
    return [int(task["item"]["name"].removeprefix("item")) for task in tasks]


def labels(tasks):
    return "".join(task["targets"][0]["label"] for task in tasks)


def answered(person, count=24, **fields):
    tasks = person.batch(count, **fields)
    assert {result["status"] for result in person.submit_all(answers_to(tasks))} <= {200}
    return tasks


def editor_only(person):
    reply = person.ok("POST", "~/tasks/batch", {"count": 5})
    return reply["editor_only"], len(reply["tasks"])


def test_open_tasks_come_first_and_look_as_they_do_alone(admin):
    manager = admin.with_dataset(stars(4))
    single = manager.next_task()
    tasks = manager.batch(3)
    assert tasks[0] | {"leased_until": None} == single | {"leased_until": None}
    assert ids(manager.batch(2)) == ids(tasks)[:2]
    (ahead,) = manager.batch(3, without=ids(tasks))
    assert ahead["id"] not in ids(tasks)


@pytest.mark.sql
def test_leases_are_renewed_and_handed_back_together(site, admin):
    manager = admin.with_dataset(copies(5), votes_needed=1)
    other, tasks = manager.invite("other"), manager.batch(5)
    manager.submit_all(answers_to(tasks[:1]))
    other.ok("POST", "~/leases/end", {"task_ids": ids(tasks)})  # they are not theirs
    manager.ok("POST", "~/leases/end", {"task_ids": ids(tasks)[:2]})
    (taken,) = other.batch()
    assert (numbers([taken]), manager.progress()["submissions"]) == ([1], 1)
    expire_leases(site)
    other.ok("PUT", "~/leases", {"task_ids": [taken["id"]]})
    renewed = manager.ok("PUT", "~/leases", {"task_ids": ids([*tasks, taken])})["results"]
    assert [(result["status"], result["code"]) for result in renewed] == [
        (204, None),
        (409, "full"),
        *[(204, None)] * 3,
        (404, None),
    ]
    assert manager.invite("late").batch() == []


@pytest.mark.sql
@pytest.mark.parametrize("front", [2, 200])
def test_a_label_is_finished_before_the_next_begins(admin, monkeypatch, front):
    monkeypatch.setattr(search, "_FRONT", front)
    manager = labelled(admin, "abcabcabcabcaa")
    assert [labels(answered(manager, 4)) for _ in range(4)] == ["aaaa", "aabb", "bbcc", "cc"]


def test_the_next_batch_goes_on_with_its_label_though_an_earlier_item_comes_free(admin):
    manager = labelled(admin, "abbbb", votes_needed=1)
    held = (other := manager.invite("other")).batch(1)
    assert labels(answered(manager, 2)) == "bb"
    other.ok("POST", "~/leases/end", {"task_ids": ids(held)})
    assert labels(answered(manager, 3)) == "bba"


def test_items_of_many_labels_fill_a_batch(admin):
    assert labels(labelled(admin, "abcdefghijklj").batch()) == "abcdefghijjkl"


@pytest.mark.sql
def test_people_share_a_label_but_not_its_items_until_those_have_votes(admin):
    manager = labelled(admin, "abababab", learns=False)
    ann, bob, cy = (manager.invite(name) for name in ("ann", "bob", "cy"))
    anns = ann.batch(3)
    assert (numbers(anns), numbers(bob.batch(2))) == ([0, 2, 4], [6, 1])
    ann.submit_all(answers_to(anns[:1]))
    assert numbers(manager.batch(1)) == [0]
    assert numbers(cy.batch(6)) == [0, 2, 4, 3, 5, 7]


def test_people_get_the_same_items_while_the_first_fit_waits_for_decisions(admin):
    manager = admin.with_dataset(copies(4), learns=True)
    assert numbers(manager.batch(2)) == numbers(manager.invite("other").batch(2))


def test_a_batch_is_limited_by_targets_too(admin):
    manager = admin.with_dataset(
        {f"item{number}.png": png(SHAPE) for number in range(4)}, source="image"
    )
    grid = np.pad(np.ones((9, 40), bool), ((0, 52), (0, 21)))
    for count in (5, 2, 3, 1):
        task = manager.ok("POST", "~/tasks/next", params={"without": ids(manager.batch())})
        manager.outline(*(np.roll(grid, 12 * row, 0) for row in range(count)), task=task)
        manager.progress()
    voter = manager.invite("voter")
    assert [numbers(answered(voter, max_targets=4)) for _ in range(3)] == [[0], [1, 3], [2]]


def test_nobody_holds_more_than_the_limit(admin, monkeypatch):
    monkeypatch.setattr(leasing, "MAX_TASKS", 3)
    manager = admin.with_dataset(copies(5))
    assert len(manager.batch(10**30, without=ids(manager.batch(2)))) == 1


def test_a_cap_counts_tasks_that_are_on_screen_and_ends_a_paid_part(site, admin):
    manager = admin.with_dataset(copies(8))
    person = manager.participate(invite(manager, completion_code="C0DE", cap=5), "id")
    answered(person, 2)
    shown = person.batch(2)
    expire_leases(site)
    ahead = person.batch(without=ids(shown))
    assert (len(ahead), completion(person)) == (1, None)
    reply = person.ok("POST", "~/submissions", {"answers": answers_to(shown + ahead)})
    assert (reply["workload"]["done"], reply["workload"]["completion"]["code"]) == (5, "C0DE")
    assert person.batch() == []


def test_tasks_that_were_handed_back_return_only_within_the_cap(admin):
    manager = admin.with_dataset(copies(4))
    person = manager.invite("person")
    person.ok("POST", "~/leases/end", {"task_ids": ids(person.batch())})
    manager.change_member("person", cap=3)
    assert (len(answered(person)), person.batch()) == (3, [])


def test_a_batch_follows_what_a_manager_has_ordered(admin):
    manager = admin.with_dataset(copies(6))
    person, _ = manager.invite("person"), manager.invite("other")
    items = [item["id"] for item in manager.items().values()]
    manager.curate("first", items[5:])
    manager.curate("give", items[4:5], usernames=["person"])
    manager.curate("give", items[:1], usernames=["other"])
    tasks = person.batch()
    assert numbers(tasks) == [5, 4, 1, 2, 3]
    person.ok("PUT", f"/tasks/{tasks[2]['id']}/skip")
    assert numbers(person.batch()) == [5, 4, 2, 3]
    manager.ok("PATCH", "~", {"is_paused": True})
    assert person.batch() == []
    manager.ok("PATCH", "~", {"is_paused": False})
    manager.change_member("person", is_excluded=True)
    assert person.batch() == []
    assert [result["code"] for result in person.submit_all(answers_to(tasks[:1]))] == ["excluded"]


def test_others_outlines_come_before_outlining_and_that_before_ones_own(admin):
    manager = admin.with_dataset(copies(3), source="image", outliner_prunes=False)
    other = manager.invite("other")
    assert editor_only(manager) == ("outline", 0)
    for person in (manager, other):
        person.outline(SHAPE)
    manager.progress()
    assert numbers(answered(manager)) == [1]
    assert editor_only(manager) == ("outline", 0)
    manager.outline(SHAPE)
    manager.progress()
    assert numbers(manager.batch()) == [0, 2]


def test_the_reply_names_work_that_is_not_for_a_grid(admin):
    assert editor_only(admin.with_dataset(stars(1), source="object", is_study=True)) == ("study", 0)
    manager, like_gold = campaign(admin, gold=1, real=2, training_items=1, guidelines="Be kind.")
    person = manager.invite("person")
    assert editor_only(person) == ("training", 0)
    train(person, 1, like_gold)
    assert editor_only(person) == ("guidelines", 2)
    person.ok("PUT", "~/guidelines/read")
    assert editor_only(person) == (None, 2)


def test_hidden_gold_comes_at_its_share_and_does_not_stand_out(admin):
    manager = labelled(admin, "abc" * 13 + "a", gold_share=0.25, votes_needed=9)
    for index in range(16):
        manager.review(3, index, is_gold=True)
    manager.progress()
    random.seed(0)
    screens = [manager.invite(f"person{number}").batch(16) for number in range(9)]
    places = [place for tasks in screens for place, n in enumerate(numbers(tasks)) if n < 16]
    assert 0.15 < len(places) / (9 * 16) < 0.35
    assert min(places) < 3 < 12 < max(places)
    for tasks in screens:
        assert (ids(tasks), {task["kind"] for task in tasks}) == (sorted(ids(tasks)), {"prune"})
        assert len(list(groupby(labels(tasks)))) == len(set(labels(tasks)))
        assert len(set(numbers(tasks))) == 16


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("tasks/batch", {"count": 0}),
        ("submissions", {"answers": [{}] * 201}),
        ("leases/end", {"task_ids": [1] * 201}),
    ],
)
def test_a_request_over_its_limit_is_refused(admin, path, body):
    assert admin.with_dataset().call("POST", f"~/{path}", body).status_code == 422


def test_tasks_that_are_asked_again_fill_a_batch_and_can_be_handed_back(admin):
    manager = admin.with_dataset(copies(1), source="image", outliner_prunes=False, votes_needed=1)
    bar = np.pad(np.ones((9, 40), bool), ((0, 52), (0, 21)))
    manager.outline(bar, np.roll(bar, 20, 0))
    manager.progress()
    (partial,) = answers_to(manager.batch())
    partial["targets"][1]["abstains"] = True
    manager.submit_all([partial])
    manager.upload({"item01.png": png(SHAPE)})
    (other := manager.invite("other")).ok("PUT", f"/tasks/{other.next_task()['id']}/skip")
    other.outline(bar)
    manager.progress()
    assert numbers(manager.batch(1)) == [1]
    _, again = manager.batch(2)
    assert (again["id"], again["state"]) == (partial["task_id"], "open")
    manager.ok("POST", "~/leases/end", {"task_ids": [again["id"]]})
    assert numbers(manager.invite("third").batch()) == [0]
