"""Fixes that apply at once."""

import numpy as np
import pytest

from tests.support.fixing import (
    BRIDGE,
    DROP,
    FILL,
    KNIFE,
    PERSON,
    POST,
    fix,
    send_fix,
    simpler,
    with_wrong_shapes,
)
from tests.support.people import answer, points_of
from tests.support.shapes import png, strokes


def drafted(task, position):
    return points_of(task["targets"][position], task["saved"]["targets"][position]["tips"])


def count_feet(points):
    return len({x < 35.5 for x, y in points if y > 70})


def area(task, position):
    return task["targets"][position]["axis"]["area"]


@pytest.mark.sql
def test_a_knife_gives_two_legs_and_keeps_the_rest_of_the_work(admin):
    manager = with_wrong_shapes(admin, votes_needed=1)
    ann = manager.invite("ann")
    task = ann.next_task()
    person, post = task["targets"]
    is_left_hand = lambda tip: person["tips"][tip]["point"][0] < 12  # noqa: E731
    one_armed = [tip for tip in person["suggested"] if not is_left_hand(tip)]
    assert task["can_fix"]
    assert one_armed != person["suggested"]
    richer = {"id": post["id"], "tips": simpler(post), "method": "dce", "parameter": 9}
    draft = {"targets": [{"id": person["id"], "tips": one_armed}, richer], "editor_state": "mine"}

    fixed = fix(ann, task, 0, [KNIFE], draft=draft)
    assert count_feet(drafted(fixed, 0)) == 2
    assert min(drafted(fixed, 0))[0] > 12
    assert (
        fixed["saved"]["targets"][1].items() >= (richer | {"id": fixed["targets"][1]["id"]}).items()
    )
    assert fixed["saved"]["editor_state"] == "mine"
    assert [(made["applied"], made["proposal"]) for made in fixed["fixes"]] == [(1, None)]
    assert send_fix(ann, task, 0, [KNIFE], draft=draft).json() == fixed  # the reply was lost
    assert send_fix(ann, task, 1, [FILL]).json()["code"] == "changed"  # a second tab
    assert manager.invite("bo").next_task() is None
    assert ann.next_task()["id"] == fixed["id"]

    ann.ok("PUT", f"/tasks/{fixed['id']}/submission", fixed["saved"])
    assert count_feet(manager.export().endpoints("a")) == 2
    assert ann.ok("GET", "~/workload")["done"] == 1
    assert send_fix(ann, fixed, 1, [FILL]).status_code == 409  # it has been answered
    path = f"/items/{manager.item()['id']}"
    (made,) = manager.ok("GET", f"{path}/fixes")["applied"]
    assert (made["username"], made["tools"], made["accepted_by"]) == ("ann", ["knife"], None)

    manager.ok("POST", f"{path}/prepare", {})
    assert manager.item()["targets"][0]["id"] == fixed["targets"][0]["id"]
    manager.ok("DELETE", f"{path}/repairs")
    targets = manager.item()["targets"]
    assert targets[0]["axis"] == person["axis"]
    assert [len(target["votes"]) for target in targets] == [0, 1]


def test_a_bridge_a_fill_and_a_drop_can_be_undone_and_redone(admin):
    manager = with_wrong_shapes(admin)
    ann = manager.invite("ann")
    first = ann.next_task()
    pruned = answer(first)
    pruned["targets"][1]["tips"] = simpler(first["targets"][1])
    task = fix(ann, first, 1, [BRIDGE], draft=pruned)
    task = whole = fix(ann, task, 1, [BRIDGE, FILL, DROP])
    assert (area(first, 1), len(first["targets"][1]["axis"]["outline"])) == (POST.sum(), 4)
    assert (area(task, 1), len(task["targets"][1]["axis"]["outline"])) == (POST.sum() + 6 * 18, 1)

    task = fix(ann, task, 1, [], restores=True)
    assert task["targets"][1]["axis"] == first["targets"][1]["axis"]
    assert not task["fixes"]
    assert task["saved"]["targets"][1]["tips"] == pruned["targets"][1]["tips"]
    assert manager.item()["repair_count"] == 0
    task = fix(ann, task, 1, [BRIDGE, FILL, DROP], restores=True)
    assert drafted(task, 1) == drafted(whole, 1)
    task = fix(ann, task, 1, [BRIDGE | {"radius": 3}])
    assert POST.sum() < area(task, 1) < POST.sum() + 6 * 9

    bo = manager.invite("bo")
    theirs = bo.next_task()
    assert send_fix(ann, task, 1, [], restores=True).json()["code"] == "in-use"
    assert bo.submit(theirs).status_code == 200


def test_a_fix_answers_a_flag_and_keeps_the_flaggers_other_votes(admin):
    manager = with_wrong_shapes(admin, votes_needed=2)
    ann, bo, cy = map(manager.invite, ("ann", "bo", "cy"))
    flagged = answer(task := bo.next_task())
    flagged["targets"][0]["flag"] = {"reason": "The legs touch"}
    bo.ok("PUT", f"/tasks/{task['id']}/submission", flagged)
    cy.ok("PUT", f"/tasks/{cy.next_task()['id']}/flag", {"reason": "Something is odd"})

    def flags_and_votes():
        item = manager.item()
        return sorted(f["username"] for f in item["flags"]), [
            len(t["votes"]) for t in item["targets"]
        ]

    task = fix(ann, ann.next_task(), 0, [KNIFE])
    assert area(task, 0) < PERSON.sum()
    assert flags_and_votes() == (["cy"], [0, 1])
    task = fix(ann, task, 0, [], restores=True)
    assert flags_and_votes() == (["bo", "cy"], [0, 1])
    task = fix(ann, task, 0, [KNIFE], restores=True)
    ann.ok("PUT", f"/tasks/{task['id']}/submission", task["saved"])
    again = bo.next_task()
    bo.ok("PUT", f"/tasks/{again['id']}/submission", again["saved"])
    assert manager.item()["state"] == "final"
    assert bo.ok("GET", "~/workload")["done"] == 1


def test_someone_who_is_asked_again_can_fix_and_keeps_their_votes(admin):
    manager = with_wrong_shapes(admin, votes_needed=1)
    ann = manager.invite("ann")
    abstaining = answer(task := ann.next_task())
    abstaining["targets"][0]["abstains"] = True
    ann.ok("PUT", f"/tasks/{task['id']}/submission", abstaining)
    task = fix(ann, ann.next_task(), 0, [KNIFE])
    assert task["state"] == "open"
    assert count_feet(drafted(task, 0)) == 2
    assert [len(target["votes"]) for target in manager.item()["targets"]] == [0, 1]
    ann.ok("PUT", f"/tasks/{task['id']}/submission", task["saved"])
    assert manager.item()["state"] == "final"
    assert ann.ok("GET", "~/workload")["done"] == 1


def test_a_fix_that_is_refused_changes_nothing(admin):
    manager = with_wrong_shapes(admin)
    ann = manager.invite("ann")
    task, before = ann.next_task(), manager.item()
    for stroke, reason in [
        (KNIFE | {"radius": 200}, "would leave nothing"),
        (DROP | {"points": [[35, 40]]}, "would leave nothing"),
        (KNIFE | {"points": [[-50, -50], [-9, -9]]}, "misses the shape"),
        (FILL, "no hole there"),
        (BRIDGE | {"points": [[1, 1]]}, "two points"),
    ]:
        response = send_fix(ann, task, 0, [stroke])
        assert response.status_code == 422
        assert reason in response.text
    assert send_fix(ann, task, 0, [KNIFE] * 31).status_code == 422
    stale = answer(task) | {"version": 7}
    assert send_fix(ann, task, 0, [KNIFE], draft=stale).json()["code"] == "stale"
    manager.change_member("ann", is_excluded=True)
    assert send_fix(ann, task, 0, [KNIFE]).json()["code"] == "excluded"
    manager.change_member("ann", is_excluded=False)
    manager.ok("PATCH", "~", {"allows_fixes": False})
    assert send_fix(ann, task, 0, [KNIFE]).status_code == 403
    assert not ann.next_task()["can_fix"]
    assert manager.item() == before


def test_a_lost_lease_cannot_fix(admin):
    manager = with_wrong_shapes(admin, votes_needed=1)
    ann, bo = map(manager.invite, ("ann", "bo"))
    task = ann.next_task()
    manager.ok("DELETE", f"~/members/{manager.member('ann')['id']}/leases")
    assert bo.next_task()
    assert send_fix(ann, task, 0, [KNIFE]).json()["code"] == "full"


def test_a_managers_fix_in_a_review_applies_and_its_undo_brings_the_decision_back(admin):
    manager = with_wrong_shapes(admin, votes_needed=1)
    manager.invite("ann").vote(simpler)
    manager.review(8, is_gold=True)
    before = manager.item()
    task_id = manager.ok("POST", f"/items/{before['id']}/review-task")["id"]
    task = fix(manager, manager.ok("GET", f"/tasks/{task_id}"), 0, [KNIFE])
    assert task["kind"] == "review"
    assert not manager.item()["is_gold"]

    task = fix(manager, task, 0, [], restores=True)
    after = manager.item()
    assert after["is_gold"]
    assert [t["votes"] for t in after["targets"]] == [t["votes"] for t in before["targets"]]
    assert [t["tips"] for t in after["review"]["targets"]] == [
        t["tips"] for t in before["review"]["targets"]
    ]


def test_undoing_the_repairs_takes_back_the_fix_of_a_dropped_target_too(admin):
    manager = with_wrong_shapes(admin)
    ann, before = manager.invite("ann"), manager.item()
    fixed = fix(ann, ann.next_task(), 1, [BRIDGE])["targets"][1]
    path = f"/items/{before['id']}"
    manager.ok("DELETE", f"{path}/targets/{fixed['id']}")
    manager.ok("DELETE", f"{path}/repairs")
    (dropped,) = manager.item()["dropped_targets"]
    manager.ok("POST", f"{path}/targets/{dropped['id']}/restore")
    assert manager.item()["targets"][1]["axis"] == before["targets"][1]["axis"]


@pytest.mark.parametrize("source", ["shape", "skeleton"])
def test_a_bridge_joins_a_network_and_an_imported_skeleton(admin, source):
    halves = [(10, 60, 50, 60), (70, 60, 110, 60)]
    files = {"shape/a.png": png(strokes(*halves))}
    if source == "skeleton":
        files["skeleton/a.png"] = png(strokes(*halves, width=1))
    manager = admin.with_dataset(files, source=source, structure="network", votes_needed=1)
    bridge = {"tool": "bridge", "points": [[52, 62], [68, 58]], "radius": 4}
    task = fix(manager, manager.next_task(), 0, [bridge])
    manager.ok("PUT", f"/tasks/{task['id']}/submission", task["saved"])
    export = manager.export()
    (name,) = export.rows
    assert len(export.endpoints(name)) == 2
    assert np.all(export.mask(f"skeleton/{name}.png")[:, 15:105].any(axis=0))
