from datetime import timedelta

import pytest
from sqlalchemy import update

from midrib.server.core.items import counters, lifecycle
from midrib.server.store.database import now
from midrib.server.store.tables import CounterChange, Task
from tests.support.people import keeping
from tests.support.shapes import png, star, stars


def names(manager, **query):
    return [item["name"] for item in manager.ok("GET", "~/items", params=query)]


@pytest.mark.sql
def test_the_dashboard_adds_up(admin, site):
    manager = admin.with_dataset(stars(5), votes_needed=2)
    assert manager.ok("GET", "~/dashboard")["seconds_remaining"] is None
    first, second = manager.invite("first"), manager.invite("second")
    for size in (3, 3, 2):
        first.vote(keeping(3))
        second.vote(keeping(size))
    errors = [float(row["reconstruction_error"]) for row in manager.export().rows.values()]
    board = manager.ok("GET", "~/dashboard")
    assert (board["states"]["final"], board["states"]["open"], board["to_review"]) == (3, 2, 3)
    assert (board["timeline"][-1]["votes"], board["timeline"][-1]["final"]) == (6, 3)
    assert board["agreement"]["counts"][16:] == [1, 0, 0, 2]
    assert board["reconstruction_error"]["counts"][-1] == sum(error >= 0.095 for error in errors)
    assert sum(board["simplicity"]["counts"]) == 3

    with site.write() as db:
        db.execute(update(CounterChange).values(created_at=now() - timedelta(hours=6)))
    board = manager.ok("GET", "~/dashboard")
    assert board["votes_missing"] == 4
    assert board["seconds_remaining"] == pytest.approx(4 * 3600, rel=0.05)


@pytest.mark.sql
def test_items_that_nobody_can_vote_on_are_found_and_can_be_decided(admin):
    manager = admin.with_dataset(stars(3))
    person, idle = manager.invite("person"), manager.invite("idle")
    manager.invite("viewer", role="viewer")
    for voter in (manager, person):
        voter.vote()
        voter.ok("PUT", f"/tasks/{voter.next_task()['id']}/skip")
    assert (names(manager, only="stuck"), idle.next_task() is None) == ([], False)
    manager.change_member("idle", is_excluded=True)
    assert names(manager, only="stuck") == ["star0", "star1"]
    assert manager.ok("POST", "~/decide") == {"count": 1}
    assert manager.export().rows["star0"]["votes"] == "2"
    assert manager.ok("GET", "~/dashboard")["stuck"] == 1
    assert manager.call("POST", f"/items/{manager.item(1)['id']}/decide").status_code == 409


def test_nobody_waits_for_a_manager_who_is_not_pruning(site, admin):
    manager = admin.with_dataset(stars(4))

    def stuck_and_pace():
        board = manager.ok("GET", "~/dashboard")
        return board["stuck"], bool(board["seconds_remaining"])

    assert stuck_and_pace() == (0, False)  # they may mean to work alone
    for person in [manager.invite(name) for name in "ab"]:
        while person.vote():
            pass
    assert stuck_and_pace() == (4, False)
    manager.vote()
    assert stuck_and_pace() == (0, True)
    with site.write() as db:
        db.execute(update(Task).values(voted_at=now() - timedelta(hours=2)))
    assert stuck_and_pace() == (3, False)
    assert manager.ok("POST", "~/decide") == {"count": 3}


@pytest.mark.sql
def test_a_search_takes_its_text_as_text_in_any_case(admin):
    manager = admin.with_dataset({name: png(star()) for name in ("Éa_1.png", "éab1.png", "5%.png")})
    assert names(manager, search="E\u0301A_") == ["Éa_1"]
    assert names(manager, search="%") == ["5%"]
    assert manager.call("GET", "~/items", params={"search": "\0"}).status_code == 422


@pytest.mark.sql
def test_someone_far_ahead_still_gets_every_item_and_what_comes_free(admin, monkeypatch):
    monkeypatch.setattr("midrib.server.core.tasks.search._FRONT", 1)
    manager = admin.with_dataset(stars(8), votes_needed=2)
    runner, others = manager.invite("runner"), [manager.invite(name) for name in "ab"]
    for other in others:
        for _ in range(3):
            other.ok("PUT", f"/tasks/{other.next_task()['id']}/skip")
        other.next_task()
    done = [runner.vote()["item"]["name"] for _ in range(5)]
    manager.ok("DELETE", f"~/members/{manager.member('a')['id']}/leases")
    done += [task["item"]["name"] for task in iter(runner.vote, None)]
    assert done == [f"star{index}" for index in (0, 1, 2, 4, 5, 6, 7, 3)]


def test_a_picture_of_the_guidelines_is_served_and_goes_into_a_release(manager, voters):
    assert manager.call("POST", "~/illustrations", content=b"<svg/>").status_code == 422
    path = manager.ok("POST", "~/illustrations", content=png(star()))["path"]
    manager.ok("PATCH", "~", {"guidelines": f"![A star]({path})"})
    assert voters[0].call("GET", f"~/{path}").content == png(star())
    assert voters[0].ok("GET", "~")["has_unread_guidelines"]
    voters[0].ok("PUT", "~/guidelines/read")
    assert not voters[0].ok("GET", "~")["has_unread_guidelines"]
    manager.review(3)
    manager.progress()
    release = manager.ok("POST", "~/releases", {"name": "1"})["id"]
    manager.wait_for_jobs(lambda: True)
    assert path.encode() in manager.call("GET", f"/releases/{release}/download").content


@pytest.mark.sql
def test_compacting_the_counters_keeps_the_totals_and_the_timeline(site, manager, voters):
    voters[0].vote()
    with site.write() as db:
        for _ in range(400):
            counters.record_change(db, manager.dataset, {"votes": 1, "votes_cast": 1, "edits": 2})
        for age, change in enumerate(reversed(counters.changes(db, manager.dataset))):
            change.created_at = now() - timedelta(hours=age)
    before = manager.ok("GET", "~/dashboard")
    counters.compact(site.database)
    after = manager.ok("GET", "~/dashboard")
    with site.read() as db:
        assert len(counters.changes(db, manager.dataset)) <= 130
    moving = dict.fromkeys(["timeline", "seconds_remaining"])
    assert after | moving == before | moving
    assert after["timeline"][-1]["votes"] == 401
    for old, new in zip(before["timeline"], after["timeline"], strict=True):
        assert new["votes"] == pytest.approx(old["votes"], abs=5)  # a span has 4.6 hours


def test_a_change_of_settings_goes_on_in_a_job_past_one_transaction(site, admin, monkeypatch):
    monkeypatch.setattr(lifecycle, "CHUNK", 2)
    manager = admin.with_dataset(stars(5), votes_needed=2)
    for _ in range(5):
        manager.vote()
    manager.ok("PATCH", "~", {"votes_needed": 1})
    assert manager.ok("GET", "~/progress")["deciding"] == 5
    assert manager.progress()["final"] == 5
