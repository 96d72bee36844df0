import pytest
from sqlalchemy import select

from midrib.server.core.items.status import read_status_inputs
from midrib.server.store.tables import Item, Submission
from tests.support.people import answer, points_of, rung
from tests.support.shapes import disc, png, star


def stored(site):
    """Whether each stored submission counts."""
    with site.read() as db:
        items = read_status_inputs(db, db.scalars(select(Item.id)).all())
        votes = {vote for item in items for vote in item.decision_inputs.votes}
        return [
            submission in votes
            for submission in db.scalars(select(Submission.id).order_by(Submission.id))
        ]


@pytest.mark.parametrize(
    ("tips", "words"),
    [
        ([0, 1, 999], "Unknown tip 999"),
        ([0, 1, -1], "Unknown tip -1"),
        ([0], "Too few tips"),
        ([0, 0], "Too few tips"),
        ([], "Too few tips"),
        ([0, "1"], "Tip 2 of target 1 must be a whole number."),
    ],
)
def test_a_bad_submission_says_why_and_stores_nothing(site, manager, tips, words):
    response = manager.submit(manager.next_task(), tips)
    assert response.status_code == 422
    assert words in response.json()["detail"]
    assert stored(site) == []


@pytest.mark.parametrize("times", [0, 2])
def test_a_submission_lists_each_target_once(site, manager, times):
    task = manager.next_task()
    assert manager.submit(task, targets=answer(task)["targets"] * times).status_code == 422
    assert stored(site) == []


def test_a_shape_with_a_loop_may_keep_no_tip(admin):
    manager = admin.with_dataset({"ring.png": png(disc(20, hole=8))}, votes_needed=1)
    manager.vote(lambda target: [])
    assert manager.export().rows["ring"]["endpoints"] == "0"


def test_the_same_answer_again_changes_nothing(site, manager):
    task = manager.next_task()
    assert [manager.submit(task, tips).status_code for tips in ([0, 1], [1, 0])] == [200, 200]
    assert stored(site) == [True]


def test_a_correction_replaces_the_vote_and_the_decision(site, admin):
    manager = admin.with_dataset({"star.png": png(star())}, votes_needed=1)
    task = manager.vote()
    assert len(manager.export().endpoints("star")) == 6
    (target,) = task["targets"]
    assert manager.submit(task, rung(target, 3)).status_code == 200
    assert manager.export().endpoints("star") == points_of(target, rung(target, 3))
    assert stored(site) == [False, True]


def test_an_answer_for_an_old_axis_is_kept_but_not_counted(site, manager, voters):
    voters[1].vote()
    old = voters[0].next_task()
    manager.ok("POST", "/items/1/prepare", {"foreground": "dark"})
    assert manager.progress()["submissions"] == 0
    response = voters[0].submit(old)
    assert (response.status_code, response.json()["code"]) == (409, "changed")
    assert stored(site) == [False, False]
    assert voters[1].next_task()["targets"][0]["id"] != old["targets"][0]["id"]


def test_preparing_again_to_the_same_shape_keeps_the_votes(manager, voters):
    voters[0].vote()
    manager.ok("POST", "/items/1/prepare", {"holes": "fill"})
    assert manager.progress()["submissions"] == 1


def test_a_draft_comes_back_with_its_task_and_is_no_vote(manager):
    task = manager.next_task()
    manager.ok("PUT", f"/tasks/{task['id']}/draft", answer(task, [0, 2]))
    assert manager.next_task()["saved"]["targets"][0]["tips"] == [0, 2]
    assert manager.progress()["submissions"] == 0


def test_a_tab_that_is_behind_is_told_and_overwrites_nothing(manager):
    task = manager.next_task()
    seen = {"version": task["version"]}
    manager.ok("PUT", f"/tasks/{task['id']}/draft", answer(task, [0, 2]) | seen)
    response = manager.submit(task, [0, 1], **seen)
    assert (response.status_code, response.json()["code"]) == (409, "stale")
    assert manager.next_task()["saved"]["targets"][0]["tips"] == [0, 2]
