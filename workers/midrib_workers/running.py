"""Runs jobs, whichever way their ids arrived."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pkgutil import resolve_name

from midrib.errors import InputError, ModelError
from midrib.server.jobs import actions as jobs
from midrib.server.jobs.tables import TIME_LIMIT, Job, Kind, Queue
from midrib.server.outages import outage_of
from midrib.server.site import Site
from midrib.timers import repeating


@dataclass(frozen=True)
class Handler:
    run: Callable[[Site, Sequence[int]], None]  # takes the subjects of several jobs
    batch: int = 1

    @classmethod
    def singly(cls, run: Callable[[Site, int], None]) -> "Handler":
        return cls(lambda site, subjects: run(site, subjects[0]))


# By name, so that a process loads the kernels or the models only if it has a use for them.
_MODULES: dict[Kind, str] = {
    "import": "importing",
    "proposals": "proposing",
    "acceptance": "accepting",
    "axis": "preparing",
    "integration": "deciding",
    "scoring": "scoring",
    "release": "releasing",
    "learning": "learning",
    "evaluation": "evaluating",
}

_log = logging.getLogger(__name__)


@cache
def handler_of(kind: Kind) -> Handler:
    handler: Handler = resolve_name(f"midrib_workers.handlers.{_MODULES[kind]}:HANDLER")
    return handler


def run_job(site: Site, job_id: int) -> None:
    """Takes other jobs of its kind along, if its handler works in batches."""
    if (first := jobs.claim(site, job_id)) is None:
        return
    held, deadline = [first], time.monotonic() + TIME_LIMIT

    def keep_holding() -> None:
        if time.monotonic() > deadline:
            _log.error("A %s job is over its time limit, so its worker ends.", first.kind)
            os._exit(1)
        jobs.keep_holding(site, held)

    with repeating(keep_holding, site.settings.job_hold_seconds / 4):
        _attempt(site, held, gathers=True)


def run_waiting_jobs(site: Site, queue: Queue = "cpu", gather: timedelta = timedelta()) -> None:
    """Returns when none is due."""
    while waiting := jobs.waiting_jobs(site, queue, 1, gather):
        run_job(site, waiting[0])


def _attempt(site: Site, held: list[Job], *, gathers: bool = False) -> None:
    first = held[0]
    try:
        handler = handler_of(first.kind)
        if gathers:
            held += jobs.claim_more(site, first, handler.batch - 1)
        handler.run(site, [job.subject_id for job in held])
        jobs.finish(site, held)
    except Exception as error:
        if len(held) > 1:
            for job in held:  # so that only the one at fault fails
                _attempt(site, [job])
        elif outage := outage_of(error):
            _log.warning("%s The %s job waits: %s", outage, first.kind, error.__cause__ or error)
            _postpone(site, first)
        else:
            _fail(site, first, error)


def _postpone(site: Site, job: Job) -> None:
    """The outage may be the database's own."""
    while True:
        try:
            return jobs.postpone(site, job)
        except Exception as error:
            if not outage_of(error):
                raise
        time.sleep(0.5)


def _fail(site: Site, job: Job, error: Exception) -> None:
    reason, is_understood = str(error), isinstance(error, InputError | ModelError)
    if not is_understood:
        _log.error("The %s job of %d failed.", job.kind, job.subject_id, exc_info=error)
        reason = f"Its worker met an error ({type(error).__name__}). The log has the details."
    with site.write() as db:
        jobs.give_up_attempt(db, job, reason, retry=not is_understood)
