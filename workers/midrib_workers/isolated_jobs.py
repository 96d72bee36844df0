"""Runs each long job in a process of its own, so that it delays no others and frees its memory."""

import multiprocessing
import os
import threading

from midrib.processes import SPAWN, exit_with_parent
from midrib.server.jobs.claiming import has_due_job, isolated_job_may_resume
from midrib.server.jobs.kinds import Rank
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.database import now
from midrib.server.store.tables import Job, Queue
from midrib.server.web.logs import start_logging
from midrib_workers.runner import claim_next, holding, run_job


class IsolatingRunner:
    """Calling it runs a queue's waiting jobs, and starts an isolated job if none is running."""

    def __init__(self, site: Site, queue: Queue) -> None:
        self._site, self._queue, self._waiter = site, queue, threading.Thread()
        self._free_since = now()
        # A daemon may not have children, which could outlive it. These exit with their parent.
        multiprocessing.current_process().daemon = False

    def __call__(self) -> None:
        while True:
            last = Rank.ISOLATED if self._may_start_one() else Rank.BACKLOG
            if (job := claim_next(self._site, self._queue, is_patient=True, last=last)) is None:
                return
            if job.rank == Rank.ISOLATED:
                self._waiter = threading.Thread(target=self._wait_for, args=(job,), daemon=True)
                self._waiter.start()
            else:
                run_job(self._site, job)

    def _may_start_one(self) -> bool:
        """False while a killed job is about to resume, or it would wait for hours behind this."""
        if self._waiter.is_alive() or not has_due_job(self._site.database, self._queue, now()):
            return False
        renewed = self._free_since + self._site.settings.job_hold
        return not isolated_job_may_resume(self._site.database, self._queue, renewed)

    def _wait_for(self, job: Job) -> None:
        process = SPAWN.Process(target=_run, args=(self._site.settings, job), daemon=True)
        with holding(self._site, [job]):  # a process may take longer to start than a hold lasts
            process.start()
            process.join()
        self._free_since = now()


def _run(settings: Settings, job: Job) -> None:
    exit_with_parent()
    start_logging(settings.log_level)
    if hasattr(os, "nice"):
        os.nice(19)
    run_job(Site(settings), job)
