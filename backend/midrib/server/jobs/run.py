"""A job's handler, and what a worker gives it."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic

from sqlalchemy.orm import Session

from midrib.server.jobs import claiming
from midrib.server.jobs.kinds import JobKind, JobProgress, Payload
from midrib.server.store.tables import Job

if TYPE_CHECKING:
    from midrib.server.site import Site

_REPORT_SECONDS = 0.5
_PAUSE_SECONDS = 0.01
_STEPS = 1000


@dataclass
class JobRun(Generic[Payload]):
    """What a handler is given: one job, or a batch of one kind."""

    site: "Site"
    payloads: list[Payload]
    _job: Job
    _reported_at: float = field(default_factory=time.monotonic)

    @property
    def payload(self) -> Payload:
        (only,) = self.payloads
        return only

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One of a long job's transactions. On SQLite it pauses after, so that others can write."""
        start = time.monotonic()
        with self.site.write() as db:
            yield db
        if self.site.database.is_sqlite:
            time.sleep(max((time.monotonic() - start) / 2, _PAUSE_SECONDS))

    def report(self, done: int, total: int) -> None:
        """Stores the job's progress. It raises CancelledError if the job has been cancelled."""
        if time.monotonic() - self._reported_at > _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            if not claiming.report_progress(
                self.site.database, self._job, JobProgress(done, total)
            ):
                raise CancelledError

    def phase(self, start: float, end: float) -> Callable[[int, int], None]:
        """A `report` for one step, which covers the progress from `start` to `end` (0 to 1)."""
        return lambda done, total: self.report(
            round(_STEPS * (start + (end - start) * done / max(total, 1))), _STEPS
        )


HandlerFunction = Callable[[JobRun[Any]], None]


@dataclass(frozen=True)
class Handler:
    function: HandlerFunction
    batch_size: int = 1


def batched(size: int) -> Callable[[HandlerFunction], Handler]:
    """Lets a handler take up to `size` jobs at once, as `JobRun.payloads`."""
    return lambda function: Handler(function, size)


def load_handler(kind: JobKind[Any]) -> Handler:
    found = resolve_name(kind.handler)
    return found if isinstance(found, Handler) else Handler(found)
