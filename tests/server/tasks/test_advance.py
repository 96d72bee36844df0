import pytest
from sqlalchemy import update

from midrib.server.periodic import free_expired_leases
from midrib.server.store.database import now
from midrib.server.store.tables import Task
from tests.support.people import answer
from tests.support.shapes import stars


@pytest.fixture
def manager(admin):
    return admin.with_dataset(stars(3), votes_needed=1)


def two_tasks(person):
    shown = person.next_task()
    return shown, person.ok("POST", f"~/tasks/next?after={shown['id']}")


def advance(person, task, ahead, **fields):
    body = answer(task) | {"taken_up": ahead["id"], **fields}
    return person.call("POST", f"/tasks/{task['id']}/advance", body)


@pytest.mark.sql
def test_it_submits_takes_up_and_leases_and_may_be_sent_again(manager):
    shown, ahead = two_tasks(manager)
    reply, again = (advance(manager, shown, ahead).json() for _ in range(2))
    assert reply["lost"] is None
    assert len({task["item"]["name"] for task in (shown, ahead, reply["next"])}) == 3
    assert reply["workload"] == again["workload"] == manager.ok("GET", "~/workload")
    assert (reply["workload"]["done"], reply["workload"]["remaining"]) == (1, 2)
    assert (again["version"], again["next"]["id"]) == (reply["version"], reply["next"]["id"])
    assert (
        manager.ok("GET", f"/tasks/{ahead['id']}")["leased_until"] > again["next"]["leased_until"]
    )
    assert manager.progress()["submissions"] == 1


def test_it_says_when_others_took_the_task_held_ahead_and_counts_the_answer(site, manager):
    shown, ahead = two_tasks(manager)
    with site.write() as db:
        db.execute(update(Task).filter_by(id=ahead["id"]).values(leased_until=now()))
    free_expired_leases(site)
    assert manager.invite("other").next_task()["item"] == ahead["item"]
    assert "Others took this item" in advance(manager, shown, ahead).json()["lost"]
    assert manager.progress()["submissions"] == 1


def test_a_refused_answer_leases_nothing(manager):
    shown, ahead = two_tasks(manager)
    response = advance(manager, shown, ahead, version=5)
    assert (response.status_code, response.json()["code"]) == (409, "stale")
    assert manager.invite("other").next_task() is not None
    assert manager.progress()["submissions"] == 0
