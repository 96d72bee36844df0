"""Worker processes that take jobs straight from the database, with no broker."""

import logging
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from midrib.server.jobs.sweeper import repeating
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib_workers.processes import SPAWN, follow_parent

_POLL_SECONDS = 0.1

_log = logging.getLogger(__name__)


@contextmanager
def local_workers(settings: Settings, queues: Collection[str]) -> Iterator[None]:
    """Keep `settings.workers` processes running for as long as the block runs."""

    def start() -> BaseProcess:
        process = SPAWN.Process(target=_work, args=(settings, queues), daemon=True)
        process.start()
        return process

    def replace_dead() -> None:
        for index, process in enumerate(processes):
            if not process.is_alive():
                _log.warning("A worker ended with status %s. Starting another.", process.exitcode)
                processes[index] = start()

    processes = [start() for _ in range(settings.workers)]
    try:
        with repeating(replace_dead, 1):
            yield
    finally:
        for process in processes:
            process.kill()  # a job can be cut short at any point, and is then run again
            process.join()


def _work(settings: Settings, queues: Collection[str]) -> None:
    follow_parent()
    # Imported here, so that the kernels stay out of the process that starts the workers.
    from midrib.skeleton.warmup import compile_kernels
    from midrib_workers.running import run_waiting_jobs

    compile_kernels()
    site = Site(settings)
    while True:
        try:
            run_waiting_jobs(site, queues)
        except Exception as error:
            _log.warning("A worker could not reach the database, and will try again: %s", error)
            time.sleep(2)
        time.sleep(_POLL_SECONDS)
