import threading

import pytest
from sqlalchemy import event, insert, select, text
from sqlalchemy.exc import IntegrityError, OperationalError

from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Worker

pytestmark = pytest.mark.sql


def adding(name, then=lambda db: None):
    def action(db):
        db.execute(insert(Worker).values(name=name, services=[]))
        then(db)
        return name

    return action


def together(site, actions):
    """They are all waiting when the executor comes to them."""
    has_begun, may_end = threading.Event(), threading.Event()
    site.write_executor.submit(lambda db: (db.connection(), has_begun.set(), may_end.wait()))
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
    assert isinstance(site.write_executor.submit(adding("alone", refuse)).exception(), KeyError)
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


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_a_connection_that_was_cut_is_an_outage_and_is_replaced(site):
    cut = Prepared(text("SELECT pg_terminate_backend(pg_backend_pid())"))
    assert isinstance(site.write_executor.submit(cut.run).exception(), OperationalError)
    assert site.write_executor.submit(adding("a")).result() == "a"
