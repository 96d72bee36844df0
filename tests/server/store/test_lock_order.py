"""Requests that meet on PostgreSQL, where each waits only for the rows that it needs."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import select, text
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.features.members.actions import lock_member, remove_member
from midrib.server.site import Site
from midrib.server.store.database import for_update
from midrib.server.store.tables import Dataset, Member
from tests.support.people import PASSWORD
from tests.support.qualifying import campaign, train

pytestmark = [pytest.mark.sql, pytest.mark.parametrize("site", ["postgresql"], indirect=True)]

_WAITING = text(
    "SELECT count(*) FROM pg_stat_activity"
    " WHERE datname = current_database() AND wait_event_type = 'Lock'"
)


@contextmanager
def meeting(site: Site) -> Iterator[tuple[Session, Callable[[Callable[[], object]], None]]]:
    """An open transaction, and a way to send a request that goes on until it ends or waits."""
    requests: list[Future[object]] = []

    def send(request: Callable[[], object]) -> None:
        requests.append(pool.submit(request))
        with site.database.autocommit_connection() as connection:
            while not (requests[-1].done() or connection.scalar(_WAITING)):
                time.sleep(0.01)

    with ThreadPoolExecutor(1) as pool, site.write() as db:
        yield db, send
    for request in requests:
        request.result()


def test_items_return_to_everyone_when_their_people_are_removed_at_once(site, manager, voters):
    manager.curate("give", usernames=["first", "second"])
    first, second = (manager.member(name)["id"] for name in ("first", "second"))
    with meeting(site) as (db, send):
        member = lock_member(db, db.get_one(Dataset, manager.dataset), first)
        remove_member(db, Identity(1, "admin", True), member)
        send(lambda: manager.ok("DELETE", f"~/members/{second}"))
    assert voters[2].next_task()


def test_no_request_holds_the_dataset_while_it_waits_for_a_member(site, admin):
    manager, _ = campaign(admin, gold=1, real=1, training_items=1)
    colleague = manager.invite("colleague", role="manager")
    train(manager.invite("failed"), 1)
    for name, request in [
        ("failed", lambda: manager.ok("PATCH", "~", {"pass_agreement": 0.01})),
        ("failed", lambda: manager.curate("give", usernames=["failed"])),
        (
            "colleague",
            lambda: colleague.ok("POST", "/me/erasure", {"votes": "keep", "password": PASSWORD}),
        ),
    ]:
        member_id = manager.member(name)["id"]
        with meeting(site) as (db, send):
            db.execute(for_update(select(Member.id).filter_by(id=member_id)))
            send(request)
            assert db.scalar(for_update(select(Dataset.id), skip_locked=True)), name
