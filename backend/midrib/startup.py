"""Shortens the start of a server or a worker."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """For a process's imports, whose objects all live as long as it does.

    The collector would walk them over and over and free nothing. So it is paused during the block,
    and afterwards it skips every object that exists by then.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
