import pytest

from tests.support.people import rung
from tests.support.shapes import stars
from tests.support.sites import expire_leases


def test_asking_again_gives_the_same_task(voters):
    assert voters[0].next_task()["id"] == voters[0].next_task()["id"]


def test_nobody_gets_an_item_twice(voters):
    voters[0].vote()
    assert voters[0].call("POST", "~/tasks/next").status_code == 204


@pytest.mark.sql
def test_leases_fill_the_quota_and_the_rest_are_told_so(manager, voters):
    assert all(voter.next_task() for voter in voters)
    assert manager.next_task() is None
    workload = manager.ok("GET", "~/workload")
    assert (workload["remaining"], workload["held_by_others"]) == (0, 1)


def test_a_task_shows_nothing_of_another_persons_answer(voters):
    before = voters[1].next_task()
    voters[0].vote(lambda target: rung(target, 2))
    after = voters[1].next_task()
    assert after | {"leased_until": None} == before | {"leased_until": None}


def test_a_late_answer_counts_while_the_item_has_room(site, manager, voters):
    task = voters[0].next_task()
    expire_leases(site)
    assert voters[0].submit(task).status_code == 200
    assert manager.progress()["submissions"] == 1


@pytest.mark.sql
def test_a_late_answer_to_a_full_item_does_not_count(site, manager, voters):
    task = manager.next_task()
    expire_leases(site)
    assert all(voter.next_task() for voter in voters)
    assert manager.call("PUT", f"/tasks/{task['id']}/lease").status_code == 409
    response = manager.submit(task)
    assert (response.status_code, response.json()["code"]) == (409, "full")
    assert manager.progress()["submissions"] == 0


@pytest.mark.sql
def test_renewing_a_lease_keeps_the_slot(site, admin):
    manager = admin.with_dataset(stars(1), votes_needed=1)
    task = manager.next_task()
    expire_leases(site)
    manager.ok("PUT", f"/tasks/{task['id']}/lease")
    assert manager.invite("other").next_task() is None


def test_a_task_that_is_loaded_ahead_has_a_shorter_lease(admin):
    manager = admin.with_dataset(stars(2))
    current = manager.next_task()
    ahead = manager.ok("POST", f"~/tasks/next?after={current['id']}")
    assert ahead["item"] != current["item"]
    assert ahead["leased_until"] < current["leased_until"]


def test_a_skipped_item_goes_to_others_and_comes_back_on_request(admin):
    manager = admin.with_dataset(stars(1), votes_needed=1)
    other = manager.invite("other")
    for person in (manager, other):
        person.ok("PUT", f"/tasks/{person.next_task()['id']}/skip")
        assert person.next_task() is None
    manager.ok("DELETE", "~/skips")
    assert manager.vote()
    assert manager.progress()["final"] == 1


def test_a_flag_reaches_the_manager_and_is_no_vote(manager, voters):
    voters[0].ok("PUT", f"/tasks/{voters[0].next_task()['id']}/flag", {"reason": "<b>A hole</b>"})
    item = manager.ok("GET", "/items/1")
    flags = [(flag["username"], flag["reason"]) for flag in item["flags"]]
    assert (item["votes"], flags) == (0, [("first", "<b>A hole</b>")])
