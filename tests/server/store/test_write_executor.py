import threading

import pytest
from sqlalchemy import bindparam, event, insert, select, text, update
from sqlalchemy.exc import IntegrityError, OperationalError

from midrib.server.store.database import NOW, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Job, Worker


def adding(name, then=lambda db: None):
    def action(db):
        db.execute(insert(Worker).values(name=name, services=[]))
        then(db)
        return name

    return action


def together(site, actions):
    """They are all waiting when the lane comes to them."""
    has_begun, may_end = threading.Event(), threading.Event()
    site.write_executor.submit(lambda db: (has_begun.set(), may_end.wait()))
    has_begun.wait()
    outcomes = [site.write_executor.submit(action) for action in actions]
    may_end.set()
    return outcomes


def stored(site):
    with site.read() as db:
        return set(db.scalars(select(Worker.name)))


def test_an_action_that_fails_leaves_nothing_and_spoils_no_other(site):
    def refuse(db):
        db.add(Worker(name="unflushed", services=[]))
        raise KeyError

    actions = [adding("a"), adding("b", refuse), adding("c", adding("c")), adding("d")]
    first, refused, doubled, last = together(site, actions)
    assert (first.result(), last.result()) == ("a", "d")
    assert isinstance(refused.exception(), KeyError)
    assert isinstance(doubled.exception(), IntegrityError)
    assert stored(site) == {"a", "d"}


def test_an_outcome_comes_only_after_its_commit(site):
    seen, may_end = [], threading.Event()
    outcome, _ = together(site, [adding("a", lambda db: may_end.wait()), adding("b")])
    outcome.add_done_callback(lambda _: seen.append("a" in stored(site)))
    may_end.set()
    site.write_executor.close()
    assert seen == [True]


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
def test_on_sqlite_those_that_wait_share_a_commit_and_its_failure(site):
    commits = []

    @event.listens_for(site.database.engine, "commit")
    def fail_the_second(_):
        commits.append(None)
        if len(commits) == 2:
            raise OSError

    outcomes = together(site, [adding(name) for name in "abc"])
    assert [type(outcome.exception()) for outcome in outcomes] == [OSError] * 3
    assert site.write_executor.submit(adding("d")).result() == "d"
    assert (len(commits), stored(site)) == (3, {"d"})


def test_a_prepared_statement_writes_and_reads_what_sqlalchemy_does(site):
    job = {"kind": "fit", "subject_id": 7, "details": {"é": [None, 1.5]}, "queue": "cpu", "rank": 1}
    job_row = select(*Job.__table__.columns, Job.due_at <= NOW).where(Job.id == bindparam("own"))
    start, adding, reading = now(), Prepared(insert(Job).returning(Job.id)), Prepared(job_row)
    with site.write() as db:
        ids = [adding.first(db, **job).id for _ in range(2)]
        Prepared(update(Job).where(Job.id == bindparam("own"))).run(db, own=ids[1], details=None)
        rows = [reading.first(db, own=own_id) for own_id in ids]
        assert rows == [tuple(db.execute(job_row, {"own": own_id}).one()) for own_id in ids]
        assert reading.first(db, own=0) is None
    assert [(row.state, row.details) for row in rows] == [
        ("queued", job["details"]),
        ("queued", None),
    ]
    assert start < rows[0].due_at < rows[1].due_at < now()
    assert rows[0][-1] is True


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_a_connection_that_was_cut_is_an_outage_and_is_replaced(site):
    cut = Prepared(text("SELECT pg_terminate_backend(pg_backend_pid())"))
    assert isinstance(site.write_executor.submit(cut.run).exception(), OperationalError)
    assert site.write_executor.submit(adding("a")).result() == "a"
