"""What a worker process does. Its imports are late, to keep them out of the one that starts it."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import NoReturn

from midrib.server.jobs.lines import Line
from midrib.server.jobs.tables import Queue, Service
from midrib.server.logs import start_logging
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib_workers.processes import follow_parent

_POLL_SECONDS = 0.1
_GATHER = timedelta(seconds=0.4)

_log = logging.getLogger(__name__)


def take_jobs(settings: Settings, queue: Queue) -> None:
    """From Celery if there is a broker, and else straight from the database."""
    follow_parent()
    start_logging(settings.log_level)
    if hasattr(os, "nice"):
        # Where they share a CPU, requests and clicks go before a backlog.
        os.nice(10 if queue == "gpu" else 5)
    if queue == "gpu":
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    else:  # there is a process for each core, and the libraries' idle threads would spin
        for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
            os.environ.setdefault(name, "1")
    from midrib_workers.running import run_waiting_jobs

    if queue == "cpu":
        from midrib.skeleton.warmup import compile_kernels

        compile_kernels()
    site = Site(settings)
    if site.broker:
        from midrib_workers.celery_app import consume

        consume(site, queue)
    else:
        _forever(partial(run_waiting_jobs, site, queue, _GATHER))


def answer_questions(settings: Settings, line: Line, services: Sequence[Service]) -> None:
    follow_parent()
    start_logging(settings.log_level)
    from midrib_workers.interactive import Answerer

    _forever(partial(line.serve, services, Answerer(Site(settings))))


def _forever(work: Callable[[], None]) -> NoReturn:
    while True:
        try:
            work()
        except Exception as error:
            _log.warning("A worker lost its connection, and will try again: %s", error)
            time.sleep(2)
        time.sleep(_POLL_SECONDS)
