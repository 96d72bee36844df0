"""The main functions of the worker processes.

Their imports are late. That keeps them out of the process that starts the workers, and lets them
run while garbage collection is paused.
"""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from midrib.processes import exit_with_parent
from midrib.startup import without_garbage_collection
from midrib_workers import heartbeat

if TYPE_CHECKING:
    from midrib.server.jobs.rpc import Rpc
    from midrib.server.settings import Settings
    from midrib.server.site import Site
    from midrib.server.store.tables import Job, Queue, Service

_POLL_SECONDS = 0.1
_POLL_SECONDS_WITH_BROKER = 0.5
_EXPORTS_AT_ONCE = 4

_log = logging.getLogger(__name__)


def run_job_worker(settings: Settings, queue: Queue, shared_heartbeat: heartbeat.Heartbeat) -> None:
    """Polls the database for jobs. With a broker it polls less often, and at each message."""
    exit_with_parent()
    heartbeat.adopt(shared_heartbeat)
    _share_the_cpu(queue)
    with without_garbage_collection():
        site = _open_site(settings)
        from midrib_workers.runner import run_waiting_jobs

        if queue == "cpu":
            from midrib.skeleton.warmup import compile_kernels
    if queue == "cpu":
        compile_kernels()  # compiling does make garbage
    work: Callable[[], None] = partial(run_waiting_jobs, site, queue, is_patient=True)
    if queue == "export":  # so that a small one does not wait for a large one
        work = partial(_start_waiting_jobs, site, queue, threading.Semaphore(_EXPORTS_AT_ONCE))
    if queue == "gpu":
        from midrib_workers.isolated_jobs import IsolatingRunner

        work = IsolatingRunner(site, queue)
    woken = None
    if settings.broker_url:
        from midrib_workers.celery_app import listen

        listen(settings.broker_url, queue, woken := threading.Event())
    _forever(work, woken)


def _share_the_cpu(queue: Queue) -> None:
    if hasattr(os, "nice"):
        # Where they share a CPU, requests and clicks go before a backlog.
        os.nice(5 if queue == "cpu" else 10)
    if queue == "gpu":
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    else:  # there is a process for each core, and the libraries' idle threads would spin
        for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
            os.environ.setdefault(name, "1")


def _open_site(settings: Settings) -> Site:
    from midrib.server.site import Site
    from midrib.server.web.logs import start_logging

    start_logging(settings.log_level)
    return Site(settings)


def _start_waiting_jobs(site: Site, queue: Queue, threads: threading.Semaphore) -> None:
    """Starts each waiting job on a thread of its own."""
    from midrib_workers.runner import claim_next, run_job

    def run(job: Job, thread: ExitStack) -> None:
        with thread:
            run_job(site, job)

    while True:
        with ExitStack() as thread:
            thread.enter_context(threads)
            if (job := claim_next(site, queue)) is None:
                return
            threading.Thread(target=run, args=(job, thread.pop_all()), daemon=True).start()


def run_interactive_worker(settings: Settings, rpc: Rpc, services: Sequence[Service]) -> None:
    exit_with_parent()
    with without_garbage_collection():
        site = _open_site(settings)
        from midrib_workers.interactive import InteractiveWorker, warm_up_for_fixes
    if "previews" in services:
        threading.Thread(target=warm_up_for_fixes, args=(site,), daemon=True).start()
    _forever(partial(rpc.serve, services, InteractiveWorker(site)))


def _forever(work: Callable[[], None], woken: threading.Event | None = None) -> NoReturn:
    while True:
        try:
            work()
        except Exception as error:
            _log.warning("A worker lost its connection, and will try again: %s", error)
            time.sleep(2)
        if woken is None:
            time.sleep(_POLL_SECONDS)
        elif woken.wait(_POLL_SECONDS_WITH_BROKER):
            woken.clear()
