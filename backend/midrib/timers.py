"""Calls a function at intervals, in the background."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_log = logging.getLogger(__name__)


@contextmanager
def run_every(action: Callable[[], None], seconds: float) -> Iterator[None]:
    """Calls `action` on another thread at that interval, for as long as the block runs."""
    stopped = threading.Event()

    def repeat() -> None:
        while not stopped.wait(seconds):
            try:
                action()
            except Exception as error:
                _log.warning("A periodic step failed, and will be tried again: %s", error)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
