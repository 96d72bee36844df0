"""Child processes that leave nothing behind."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from midrib.timers import run_every

# CUDA and OpenMP do not survive a fork.
SPAWN = multiprocessing.get_context("spawn")

_log = logging.getLogger(__name__)


def exit_with_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def keep_running(parts: Sequence[Callable[[], None]], grace: float = 0) -> Iterator[None]:
    """Runs each part in a process, for as long as the block runs, and replaces any that dies."""

    def start(part: Callable[[], None]) -> BaseProcess:
        process = SPAWN.Process(target=part, daemon=True)
        process.start()
        return process

    def replace_dead() -> None:
        for index, process in enumerate(processes):
            if not process.is_alive():
                _log.warning("A process ended with status %s. Starting another.", process.exitcode)
                processes[index] = start(parts[index])

    processes = [start(part) for part in parts]
    try:
        with run_every(replace_dead, 1):
            yield
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(grace)
            process.kill()
            process.join()
