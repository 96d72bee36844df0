"""What a manager decided stays until a manager changes it, having seen it."""

import numpy as np
import pytest

from midrib.formats.files.rle import Rle
from tests.support.people import PASSWORD, keeping, rung
from tests.support.photographs import with_three_targets
from tests.support.shapes import HOLE, PIERCED, png


def status(manager):
    item = manager.item()
    decision = item["targets"][0]["decision"]
    return item["votes"], item["votes_wanted"], decision and len(decision["tips"])


def edit(manager):
    return manager.ok("GET", f"/tasks/{manager.ok('POST', '/items/1/review-task')['id']}")


@pytest.fixture
def decided(manager, voters):
    """Three votes have decided for three endpoints."""
    for voter in voters:
        voter.vote(keeping(3))
    manager.progress()
    return manager


def test_a_review_stays_when_the_wait_for_more_votes_is_ended(decided):
    decided.review(5)
    for path in ("/items/1/decide", "~/decide"):
        decided.ok("POST", "/items/1/more-votes", {"count": 2})
        assert status(decided) == (3, 5, 5)
        decided.ok("POST", path)
        assert status(decided) == (3, 0, 5)
    for name in ("first", "second", "third"):
        decided.change_member(name, is_excluded=True)
    decided.ok("POST", "/items/1/more-votes", {"count": 2})
    decided.ok("POST", "/items/1/decide")
    assert (status(decided), decided.export().rows["star"]["rule"]) == ((0, 0, 5), "review")


def test_ending_the_wait_for_more_votes_leaves_an_item_like_any_other(decided):
    decided.ok("POST", "/items/1/more-votes", {"count": 2})
    assert decided.call("POST", "~/decide?stuck=0").json()["code"] == "stale"
    assert decided.ok("POST", "~/decide?stuck=1") == {"count": 1}
    assert (status(decided), decided.item()["is_decided_early"]) == ((3, 3, 3), False)
    decided.ok("PATCH", "~", {"votes_needed": 4})
    assert status(decided) == (3, 4, None)
    decided.ok("PATCH", "~", {"votes_needed": 3})
    decided.change_member("first", is_excluded=True)
    assert status(decided) == (2, 3, None)


def test_decide_now_accepts_only_the_votes_that_it_saw_and_can_be_undone(manager, voters):
    for voter in voters[:2]:
        voter.vote(keeping(3))
    manager.ok("POST", "/items/1/decide")
    assert (status(manager), manager.item()["is_decided_early"]) == ((2, 2, 3), True)
    manager.change_member("first", is_excluded=True)
    assert status(manager) == (1, 2, None)
    manager.change_member("first", is_excluded=False)
    for needed, expected in ((4, (2, 4, None)), (3, (2, 2, 3))):
        manager.ok("PATCH", "~", {"votes_needed": needed})
        assert status(manager) == expected
    manager.ok("DELETE", "/items/1/decide")
    assert (status(manager), manager.item()["is_decided_early"]) == ((2, 3, None), False)


def test_gold_that_is_set_aside_does_not_give_way_to_more_votes(manager, voters):
    manager.review(5, is_gold=True)
    manager.curate("aside", [1], is_set_aside=True)
    manager.ok("POST", "/items/1/more-votes", {"count": 2})
    manager.curate("aside", [1], is_set_aside=False)
    for voter in voters:
        voter.vote(keeping(3))
    assert (status(manager), manager.item()["is_gold"]) == ((2, 2, 5), True)


def test_no_action_is_taken_on_an_item_that_has_changed_since_it_was_seen(admin):
    manager = with_three_targets(admin)
    dropped = manager.item()["targets"][0]["id"]
    manager.ok("DELETE", f"/items/1/targets/{dropped}")
    seen = manager.item()
    manager.invite("colleague", "manager").review(4, is_gold=True)
    before, target = manager.item(), seen["targets"][0]["id"]
    assert (before["review"]["reviewer"], before["dropped_targets"][0]["has_review"]) == (
        "colleague",
        False,
    )
    review = {"targets": [{"id": t["id"], "tips": rung(t, 2)} for t in seen["targets"]]}
    for method, route, body in [
        ("POST", "reviews", review),
        ("POST", "review-task", None),
        ("POST", "more-votes", {}),
        ("POST", "decide", None),
        ("DELETE", "decide", None),
        ("PUT", "gold", None),
        ("DELETE", "gold", None),
        ("DELETE", "flags", None),
        ("POST", "prepare", {"holes": "fill"}),
        ("POST", "repairs", HOLE),
        ("DELETE", "repairs", None),
        ("POST", "mendings", {"target_id": target, "strokes": [{"radius": 3, "points": [[9, 9]]}]}),
        ("POST", "outline", None),
        ("DELETE", f"targets/{target}", None),
        ("POST", f"targets/{dropped}/restore", None),
    ]:
        response = manager.call(method, f"/items/1/{route}?version={seen['version']}", body)
        assert (response.status_code, response.json()["code"]) == (409, "stale"), route
    assert manager.item() == before
    manager.ok("POST", f"/items/1/reviews?version={before['version']}", review)
    assert manager.item()["review"]["reviewer"] == "admin"

    label, unscaled = f"/items/1/targets/{target}/label", {"pixel_size": None}
    for value, code in ((1, 204), (1, 204), (2, 409)):
        scale = {"pixel_size": value, "unit": "mm", "as_read": unscaled}
        assert manager.call("PUT", "/items/1/scale", scale).status_code == code
        assert (
            manager.call("PUT", label, {"label": f"{value}", "as_read": "six"}).status_code == code
        )
    assert (manager.item()["pixel_size"], manager.item()["targets"][0]["label"]) == (1, "1")


def test_a_review_from_the_editor_waits_if_another_came_first(decided):
    colleague, task = decided.invite("colleague", "manager"), edit(decided)
    (target,) = task["targets"]
    for size in (2, 6):  # a manager's own review holds up no correction of it
        assert decided.submit(task, rung(target, size)).status_code == 200
    colleague.review(5, is_gold=True)
    assert decided.submit(task, rung(target, 4)).json()["code"] == "overtaken"
    assert status(decided) == (3, 0, 5)
    assert decided.item()["held_edit"] == [{"id": target["id"], "tips": rung(target, 4)}]
    queues = [person.ok("GET", "~/review") for person in (decided, colleague)]
    assert [(queue["count"], len(queue["items"])) for queue in queues] == [(1, 1), (0, 0)]
    assert colleague.item()["held_edit"] is None

    decided.ok("DELETE", "/items/1/held-edit")
    assert (decided.item()["held_edit"], status(decided)) == (None, (3, 0, 5))
    assert decided.submit(edit(decided), rung(target, 4)).status_code == 200
    assert status(decided) == (3, 0, 4)


def test_outlining_voids_no_review_and_loses_no_repair(admin):
    manager = admin.with_dataset({"a.png": png(PIERCED)}, source="image", holes="keep")
    outliner = manager.invite("outliner")
    task = outliner.next_task()
    outliner.outline(PIERCED, task=task)
    manager.progress()
    manager.ok("POST", "/items/1/repairs", HOLE)
    manager.progress()
    assert outliner.outline(np.roll(PIERCED, 1), task=task).json()["code"] == "changed"
    manager.review(5, is_gold=True)
    filled = manager.export().mask("shape/a.png")

    manager.ok("POST", "/items/1/outline")
    task = outliner.next_task()
    assert np.array_equal(Rle(**task["outlining"]["outlines"][0]["shape"]).decode(), filled)
    outliner.outline(filled, task=task)
    assert manager.item()["is_gold"]
    assert outliner.outline(np.roll(PIERCED, 1), task=task).json()["code"] == "changed"
    assert (outliner.ok("GET", "~/tasks"), status(manager)) == ([], (0, 0, 5))


def test_whoever_flagged_an_outline_that_came_back_unchanged_may_prune_it(admin):
    manager = admin.with_dataset({"a.png": png(PIERCED)}, source="image", holes="keep")
    for _ in range(2):
        assert manager.outline(PIERCED).status_code == 200
        manager.progress()
        manager.ok("PUT", f"/tasks/{manager.next_task()['id']}/flag", {"reason": "Odd"})
    manager.outline(PIERCED)
    manager.progress()
    assert len(manager.ok("GET", "~/tasks")) == 1  # only the last outline can be corrected
    assert (manager.item()["flags"], manager.ok("GET", "~/workload")["remaining"]) == ([], 1)
    assert manager.vote()["kind"] == "prune"

    # A flag that no outline has answered outlasts a repair and its undoing.
    late = manager.invite("late")
    task = late.next_task()
    manager.review(3)
    manager.progress()
    late.ok("PUT", f"/tasks/{task['id']}/flag", {"reason": "A hole"})
    for method in ("POST", "DELETE"):
        manager.ok(method, "/items/1/repairs", HOLE)
        manager.progress()
    assert [flag["reason"] for flag in manager.item()["flags"]] == ["A hole"]


def test_deciding_now_while_the_only_vote_is_being_erased_leaves_the_item_open(manager, voters):
    voters[0].vote()
    voters[0].ok("POST", "/me/erasure", {"votes": "delete", "password": PASSWORD})
    manager.call("POST", "/items/1/decide")  # before the job has reached the item
    assert (manager.item()["state"], status(manager)) == ("open", (0, 3, None))
