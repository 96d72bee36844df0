"""The busiest transactions queue for a few threads of their own.

Many threads that want the interpreter at once spend a third of their time passing it around, and
would leave none for the other routes.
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

_LARGEST_GROUP = 16  # the first of a group waits for the last, and other writers for all
# `begin_nested` names each savepoint anew, and so would compile two statements for each action.
_SAVEPOINT, _UNDO = Prepared(text("SAVEPOINT action")), Prepared(text("ROLLBACK TO action"))

_Outcome = TypeVar("_Outcome")


class _QueuedAction(NamedTuple):
    action: Callable[[Session], Any]
    outcome: Future[Any]


class WriteExecutor:
    """SQLite has one writer, who would mostly wait for the disk. So there, the actions that are
    waiting share a commit. PostgreSQL groups the commits of its writers by itself."""

    def __init__(
        self, write: Callable[[], AbstractContextManager[Session]], *, shares_commits: bool
    ) -> None:
        self._write, self._waiting = write, deque[_QueuedAction]()
        self._threads = ThreadPoolExecutor(1 if shares_commits else BRIEF_CONNECTIONS)
        self._shares_commits = shares_commits

    def submit(self, action: Callable[[Session], _Outcome]) -> Future[_Outcome]:
        """The action takes effect whole or not at all, and has its outcome only once durable."""
        context = copy_context()  # which has the request's id, for the log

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
                completions = [_run_in_savepoint(db, waiting) for waiting in group]
        except Exception as error:
            completions = [partial(waiting.outcome.set_exception, error) for waiting in group]
        for complete in completions:
            complete()


def _run_in_savepoint(db: Session, waiting: _QueuedAction) -> Callable[[], None]:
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
