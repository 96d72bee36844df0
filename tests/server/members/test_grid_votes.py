"""A manager has a person's grid votes asked again."""

import pytest

from midrib.server.core.items import lifecycle
from tests.support.checks import batch, carefully, confirm, with_tripods, work_through
from tests.support.people import keeping
from tests.support.sites import run_all_jobs


@pytest.mark.sql
def test_grid_votes_stop_counting_and_the_same_person_can_vote_again(admin, site, monkeypatch):
    monkeypatch.setattr(lifecycle, "SMALL_CHUNK", 2)
    manager = with_tripods(admin, 7, votes_needed=2, check_share=0)
    hasty, other = manager.invite("hasty"), manager.invite("other")
    work_through(other)
    hasty.vote(keeping(3))
    (screen,) = work_through(hasty, active_ms=1000)
    manager.review(3, index=6)
    assert manager.progress()["final"] == 7
    path = f"~/members/{manager.member('hasty')['id']}/grid-votes"
    assert manager.ok("GET", path) == {"votes": 6, "reviewed": 1}

    manager.ok("DELETE", path)
    assert manager.ok("GET", path)["votes"] == 4  # a job has the rest
    # A vote that comes after the request stays, even if it is from a grid.
    manager.change_member("hasty", is_moved=False)
    confirm(hasty, batch(hasty, 1))
    run_all_jobs(site)
    assert manager.ok("GET", path) == {"votes": 1, "reviewed": 0}
    progress = manager.progress()
    assert (progress["submissions"], progress["final"]) == (9, 3)
    assert manager.ok("GET", "~/dashboard")["stuck"] == 0
    repeat = {"task_id": screen[-2]["id"], "active_ms": 1000}
    repeat["targets"] = [{"id": t["id"], **carefully(t)} for t in screen[-2]["targets"]]
    assert hasty.ok("POST", "~/submissions", {"answers": [repeat]})["results"][0]["status"] == 409

    manager.ok("DELETE", path)  # for the second time on one item
    assert hasty.ok("POST", "~/tasks/batch", {"count": 8})["editor_only"] == "moved"
    assert len(list(iter(hasty.vote, None))) == 5
    member = manager.member("hasty")
    assert (member["submissions"], member["asked_again"], member["done"]) == (6, 7, 13)
    assert member["total_active_ms"] == 6000
    export = manager.export(include="history")
    counted = [answer["counts"] for answer in export.json("history/01.json")["submissions"]]
    assert (len(export.rows), counted) == (7, [True, False, False, True])
