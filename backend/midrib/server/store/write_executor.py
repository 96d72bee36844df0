"""Runs the busiest write transactions on a few threads of their own.

Many threads that compete for the interpreter spend a third of their time passing it around, and
would leave no thread for the other routes.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import copy_context
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import text
from sqlalchemy.orm import Session

from midrib.server.store.database import BRIEF_CONNECTIONS
from midrib.server.store.prepared import Prepared

# A group's first action waits for its last, and all other writers wait for the whole group.
_LARGEST_GROUP = 16
# `begin_nested` names each savepoint anew, and so would compile two statements for each action.
_SAVEPOINT, _UNDO = Prepared(text("SAVEPOINT action")), Prepared(text("ROLLBACK TO action"))

_Outcome = TypeVar("_Outcome")


class _QueuedAction(NamedTuple):
    action: Callable[[Session], Any]
    outcome: Future[Any]


class WriteExecutor:
    """A queue of brief transactions.

    SQLite's one writer would spend most of its time waiting for the disk, so there the queued
    actions share a commit. PostgreSQL groups its writers' commits by itself.
    """

    def __init__(
        self, write: Callable[[], AbstractContextManager[Session]], *, shares_commits: bool
    ) -> None:
        self._write, self._waiting = write, deque[_QueuedAction]()
        self._threads = ThreadPoolExecutor(1 if shares_commits else BRIEF_CONNECTIONS)
        self._shares_commits = shares_commits

    def submit(self, action: Callable[[Session], _Outcome]) -> Future[_Outcome]:
        """Queues an action.

        It takes effect wholly or not at all, and the future ends after the commit.
        """
        context = copy_context()  # it has the request's id, for the log

        def in_context(db: Session) -> _Outcome:
            return context.run(action, db)

        if not self._shares_commits:
            return self._threads.submit(self._run_alone, in_context)
        self._waiting.append(waiting := _QueuedAction(in_context, Future()))
        self._threads.submit(self._run_group)
        return waiting.outcome

    def close(self) -> None:
        self._threads.shutdown()

    def _run_alone(self, action: Callable[[Session], _Outcome]) -> _Outcome:
        with self._write() as db:
            return action(db)

    def _run_group(self) -> None:
        first = [self._waiting.popleft() for _ in range(min(len(self._waiting), _LARGEST_GROUP))]
        if not (
            group := [
                waiting for waiting in first if waiting.outcome.set_running_or_notify_cancel()
            ]
        ):
            return
        try:
            with self._write() as db:
                if len(group) == 1:  # a savepoint would copy each page that the action changes
                    completions = [partial(group[0].outcome.set_result, group[0].action(db))]
                else:
                    completions = [_run_in_savepoint(db, waiting) for waiting in group]
        except Exception as error:
            completions = [partial(waiting.outcome.set_exception, error) for waiting in group]
        for complete in completions:
            complete()


def _run_in_savepoint(db: Session, waiting: _QueuedAction) -> partial[None]:
    _SAVEPOINT.run(db)
    try:
        result = waiting.action(db)
        db.flush()
    except Exception as error:
        _UNDO.run(db)
        return partial(waiting.outcome.set_exception, error)
    finally:
        db.expunge_all()
    return partial(waiting.outcome.set_result, result)
