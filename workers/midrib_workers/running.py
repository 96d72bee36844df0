"""Runs one job, whichever way its id arrived."""

import logging
from collections.abc import Callable, Collection

from midrib.errors import InputError
from midrib.server.jobs import actions as jobs
from midrib.server.jobs.sweeper import repeating
from midrib.server.jobs.tables import QUEUES, Kind
from midrib.server.site import Site
from midrib_workers.handlers.deciding import decide_item
from midrib_workers.handlers.importing import import_upload
from midrib_workers.handlers.preparing import prepare_item
from midrib_workers.handlers.releasing import build_release

HANDLERS: dict[Kind, Callable[[Site, int], None]] = {
    "import": import_upload,
    "axis": prepare_item,
    "integration": decide_item,
    "release": build_release,
}

_log = logging.getLogger(__name__)


def run_job(site: Site, job_id: int) -> None:
    job = jobs.claim(site, job_id)
    if job is None:
        return
    try:
        with repeating(lambda: jobs.keep_holding(site, job), jobs.HOLD.total_seconds() / 4):
            HANDLERS[job.kind](site, job.subject_id)
    except InputError as error:
        with site.write() as db:
            jobs.give_up_attempt(db, job, str(error), retry=False)
    except Exception as error:
        _log.exception("The %s job of %d failed.", job.kind, job.subject_id)
        reason = f"Its worker met an error ({type(error).__name__}). The log has the details."
        with site.write() as db:
            jobs.give_up_attempt(db, job, reason, retry=True)
    else:
        jobs.finish(site, job)


def run_waiting_jobs(site: Site, queues: Collection[str] = QUEUES) -> None:
    """Returns when none is due."""
    # A few at a time, so that an urgent job is not kept behind a long backlog.
    while waiting := jobs.waiting_jobs(site, queues, limit=8):
        for job_id in waiting:
            run_job(site, job_id)
