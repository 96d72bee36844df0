"""Claims jobs and runs them, whether a broker or a timer woke the worker."""

import logging
import os
import time
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager

from midrib.errors import InputError, ModelError
from midrib.server.core.page_wording import without_paths
from midrib.server.job_kinds import JOB_KINDS
from midrib.server.jobs import claiming
from midrib.server.jobs.kinds import GATHERING, Rank
from midrib.server.jobs.run import JobRun, load_handler
from midrib.server.site import Site
from midrib.server.store.database import now
from midrib.server.store.outages import outage_message
from midrib.server.store.tables import Job, Queue
from midrib.timers import run_every
from midrib_workers import heartbeat

_GATHERING_POLL_SECONDS = 0.2

_log = logging.getLogger(__name__)


def run_waiting_jobs(site: Site, queue: Queue = "cpu", *, is_patient: bool = False) -> None:
    """Returns when none is due. A patient worker lets the jobs that gather do so."""
    while job := claim_next(site, queue, is_patient=is_patient):
        run_job(site, job)


def claim_next(
    site: Site, queue: Queue, *, is_patient: bool = False, last: Rank = Rank.ISOLATED
) -> Job | None:
    # Looking first spares an idle worker SQLite's write lock.
    while claiming.has_due_job(site.database, queue, by := now() + GATHERING, last):
        if is_patient and not claiming.has_due_job(site.database, queue, by := now(), last):
            time.sleep(_GATHERING_POLL_SECONDS)
        elif job := claiming.claim(site.database, queue, by, site.settings.job_hold, last):
            heartbeat.beat()
            return job
    heartbeat.beat()
    return None


def run_job(site: Site, first: Job) -> None:
    """Takes other jobs of its kind along, if its handler works in batches."""
    with holding(site, held := [first]):
        for job in _attempt(site, held, takes_more=True):
            _attempt(site, [job])  # alone, so that only the one at fault fails


def holding(site: Site, held: list[Job]) -> AbstractContextManager[None]:
    """While the block runs, the jobs do not count as dropped."""
    first = held[0]
    deadline = now() + JOB_KINDS[first.kind].time_limit

    def keep_holding() -> None:
        if now() > deadline:
            _log.error("A %s job is over its time limit, so its worker ends.", first.kind)
            os._exit(1)
        claiming.extend_hold(site.database, held, site.settings.job_hold)
        heartbeat.beat()

    return run_every(keep_holding, site.settings.job_hold_seconds / 4)


def _attempt(site: Site, held: list[Job], *, takes_more: bool = False) -> list[Job]:
    """Returns the jobs of a batch that failed. Until it does, the error holds their memory."""
    first, kind = held[0], JOB_KINDS[held[0].kind]
    try:
        handler = load_handler(kind)
        if takes_more:
            held += claiming.claim_batch(
                site.database, first, handler.batch_size - 1, site.settings.job_hold
            )
        with site.storage.pins.scope():
            handler.function(JobRun(site, [kind.payload_of(job) for job in held], first))
        claiming.finish(site.database, held)
    except CancelledError:
        _log.info("The %s job of %d was cancelled.", first.kind, first.subject_id)
    except Exception as error:
        if len(held) > 1:
            return held
        if (outage := outage_message(error)) and kind.attempts > 1:
            _log.warning("%s The %s job waits: %s", outage, first.kind, error.__cause__ or error)
            _postpone(site, first)
        else:
            _fail(site, first, error)
    return []


def _postpone(site: Site, job: Job) -> None:
    """The outage may be the database's own."""
    while True:
        try:
            return claiming.postpone(site.database, job)
        except Exception as error:
            if not outage_message(error):
                raise
        time.sleep(0.5)


def _fail(site: Site, job: Job, error: Exception) -> None:
    with site.read() as db:
        if db.get(Job, job.id) is None:
            return  # it was cancelled, and its subject deleted under it
    reason = str(error) if isinstance(error, InputError | ModelError) else outage_message(error)
    if isinstance(error, ModelError):  # its libraries name the server's paths, and pages show it
        _log.error("%s", error)
        reason = without_paths(str(error))
    if is_unexplained := reason is None:
        _log.error("The %s job of %d failed.", job.kind, job.subject_id, exc_info=error)
    reason = reason or f"Its worker met an error ({type(error).__name__}). The log has the details."
    with site.write() as db:
        claiming.fail_attempt(db, JOB_KINDS[job.kind], job, reason, retry=is_unexplained)
