"""Fixes that would cost someone else's work, and so wait for a manager."""

import asyncio
import json

import pytest

from midrib.server.core.fixing import accepting, fix_shape
from tests.support.checks import batch, is_check, with_tripods
from tests.support.fixing import (
    BRIDGE,
    FILL,
    KNIFE,
    fix,
    send_fix,
    simpler,
    with_wrong_shapes,
)
from tests.support.people import PASSWORD, answer


def proposals(manager):
    return manager.ok("GET", f"/items/{manager.item()['id']}/fixes")["proposals"]


def is_proposed(task, before):
    return task["id"] == before["id"] and task["fixes"][0]["proposal"] is not None


@pytest.mark.parametrize("work", ["lease", "draft", "vote", "draft on the other target"])
def test_another_persons_work_on_the_target_makes_it_a_proposal(admin, work):
    manager = with_wrong_shapes(admin)
    ann, bo = map(manager.invite, ("ann", "bo"))
    theirs, position = bo.next_task(), int("other" in work)
    edited = answer(theirs)
    edited["targets"][position]["tips"] = simpler(theirs["targets"][position])
    if work != "lease":
        bo.ok("PUT", f"/tasks/{theirs['id']}/{'submission' if work == 'vote' else 'draft'}", edited)
        manager.ok("DELETE", f"~/members/{manager.member('bo')['id']}/leases")
    task = ann.next_task()
    assert (
        is_proposed(fix(ann, task, 0, [KNIFE]), task)
        == manager.item()["is_flagged"]
        == (not position)
    )
    if position:
        assert bo.next_task()["saved"]["targets"][1]["tips"] == edited["targets"][1]["tips"]


def test_a_proposals_axis_is_computed_once_but_its_cost_follows_the_votes(admin, monkeypatch):
    manager = with_wrong_shapes(admin)
    ann, bo = map(manager.invite, ("ann", "bo"))
    theirs = bo.next_task()
    fix(ann, ann.next_task(), 0, [KNIFE])
    assert proposals(manager)[0]["votes"] == []
    monkeypatch.delattr(accepting, "fixed_target")
    bo.ok("PUT", f"/tasks/{theirs['id']}/submission", answer(theirs))
    assert [vote["username"] for vote in proposals(manager)[0]["votes"]] == ["bo"]


def test_what_happens_while_the_axis_is_computed_counts(admin, monkeypatch):
    manager = with_wrong_shapes(admin)
    ann, bo = map(manager.invite, ("ann", "bo"))
    task, compute = ann.next_task(), fix_shape.fixed_target
    prepare = f"/items/{manager.item()['id']}/prepare"
    meanwhile = [lambda: manager.ok("POST", prepare, {}), bo.next_task]

    def compute_slowly(*arguments):
        meanwhile.pop()()
        return compute(*arguments)

    async def call_on_a_thread(service, request):
        return await asyncio.to_thread(rpc.answer, request)

    monkeypatch.setattr(fix_shape, "fixed_target", compute_slowly)
    monkeypatch.setattr(rpc := admin.http.app.state.rpc, "call", call_on_a_thread)
    assert is_proposed(fix(ann, task, 0, [KNIFE]), task)
    assert send_fix(ann, task, 1, [BRIDGE]).status_code == 409
    manager.progress()
    assert [made["strokes"] for made in ann.next_task()["fixes"]] == [[KNIFE]]


@pytest.mark.sql
def test_a_manager_sees_what_a_proposal_costs_and_accepts_it(admin):
    manager = with_wrong_shapes(admin)
    ann, bo, cy = map(manager.invite, ("ann", "bo", "cy"))
    bo.vote()
    cy.vote(simpler)
    task = fix(ann, ann.next_task(), 1, [BRIDGE])
    (outdated,) = proposals(manager)
    task = fix(ann, task, 1, [BRIDGE, FILL])
    assert ann.next_task()["fixes"] == task["fixes"]
    ann.ok("PUT", f"/tasks/{task['id']}/submission", task["saved"])
    item, (proposal,) = manager.item(), proposals(manager)
    assert manager.ok("GET", "~/review")["items"][0]["is_flagged"]
    assert (proposal["username"], proposal["tools"]) == ("ann", ["bridge", "fill"])
    assert [proposal[when]["outline"].count("M") for when in ("before", "after")] == [4, 2]
    costs = {vote["username"]: vote["is_carried"] for vote in proposal["votes"]}
    assert costs == {"ann": True, "bo": True, "cy": False}

    assert manager.call("POST", f"/fix-proposals/{outdated['id']}/accept").status_code == 404
    accept = f"/fix-proposals/{proposal['id']}/accept"
    assert manager.call("POST", accept, params={"version": "old"}).json()["code"] == "stale"
    manager.ok("POST", accept, params={"version": item["version"]})
    item = manager.item()
    voters = [sorted(v["voter"]["username"] for v in t["votes"]) for t in item["targets"]]
    assert voters == [["ann", "bo", "cy"], ["ann", "bo"]]
    assert not item["is_flagged"]
    assert len(item["targets"][1]["axis"]["outline"]) == 2
    (made,) = manager.ok("GET", f"/items/{item['id']}/fixes")["applied"]
    assert (made["username"], made["accepted_by"]) == ("ann", "admin")
    assert bo.next_task() is None
    assert cy.next_task()["targets"][1]["is_asked"]


@pytest.mark.parametrize("end", ["decline", "undo", "exclude", "erase", "delete"])
def test_a_proposal_that_ends_leaves_review_and_the_shape_as_they_were(admin, end):
    manager = with_wrong_shapes(admin)
    ann, bo = map(manager.invite, ("ann", "bo"))
    bo.vote()
    before, task = manager.item(), fix(ann, ann.next_task(), 0, [KNIFE])
    assert manager.ok("GET", "~/review")["count"] == 1
    if end == "decline":
        manager.ok("POST", f"/fix-proposals/{proposals(manager)[0]['id']}/decline")
    elif end == "undo":
        assert not fix(ann, task, 0, [], restores=True)["fixes"]
    elif end == "exclude":
        manager.change_member("ann", is_excluded=True)
    elif end == "erase":
        ann.ok("POST", "/me/erasure", {"password": PASSWORD, "votes": "keep"})
    else:
        assert manager.curate("delete", [before["id"]])["state"] == "done"
    manager.progress()
    assert manager.ok("GET", "~/review")["count"] == 0
    assert end == "delete" or (manager.item() == before and not proposals(manager))


def test_a_proposal_outlasts_a_fix_of_another_target_and_a_fix_its_author(admin):
    manager = with_wrong_shapes(admin)
    ann, bo = map(manager.invite, ("ann", "bo"))
    voted = answer(task := bo.next_task())
    voted["targets"][1]["flag"] = {"reason": "It is in two"}
    bo.ok("PUT", f"/tasks/{task['id']}/submission", voted)
    task = fix(ann, fix(ann, ann.next_task(), 0, [KNIFE]), 1, [BRIDGE])
    assert sorted(made["applied"] for made in task["fixes"]) == [0, 1]
    assert proposals(manager)[0]["target_id"] == task["targets"][0]["id"]
    data = ann.ok("GET", "/me/data")
    assert [data[kind][0]["strokes"] for kind in ("fix_proposals", "fixes")] == [[KNIFE], [BRIDGE]]

    ann.ok("POST", "/me/erasure", {"password": PASSWORD, "votes": "delete"})
    item = manager.item()
    assert item["targets"][1]["axis"] == task["targets"][1]["axis"]
    assert manager.ok("GET", f"/items/{item['id']}/fixes")["applied"][0]["username"] is None


def test_hidden_gold_seems_to_take_a_proposal_and_training_has_no_tools(admin, monkeypatch):
    manager = with_wrong_shapes(admin, ("a", "b"), gold_share=0.5)
    manager.review(8, is_gold=True)
    monkeypatch.setattr("random.random", lambda: 0)
    ann, before = manager.invite("ann"), manager.item()
    task = ann.next_task()
    assert task["item"]["name"] == "a"
    assert task["can_fix"]
    assert is_proposed(fix(ann, task, 0, [KNIFE]), task)
    assert is_proposed(ann.next_task(), task)
    assert manager.item() == before
    assert not proposals(manager)
    assert "hidden" not in json.dumps(ann.ok("GET", "/me/data"))
    assert manager.call("POST", "/fix-proposals/1/accept").status_code == 404

    manager.ok("PATCH", "~", {"training_items": 1})
    bo = manager.invite("bo")
    task = bo.next_task()
    assert (task["kind"], task["can_fix"]) == ("training", False)
    assert send_fix(bo, task, 0, [KNIFE]).status_code == 409


def test_a_fix_passes_an_attention_check_and_reaches_nobody(admin):
    manager = with_tripods(admin, 16)
    ann = manager.invite("ann")
    check = next(filter(is_check, batch(ann)))
    before = manager.items()
    assert is_proposed(fix(ann, check, 0, [KNIFE | {"points": [[0, 25], [75, 25]]}]), check)
    assert manager.items() == before
    assert manager.member("ann")["checks_passed"] == 1
