"""Shortens the start of a server or a worker."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# A collection starts at this many new objects. Python's 700 would start several in one batch.
_YOUNG_OBJECTS = 20_000


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """For a process's imports, whose objects all live as long as it does.

    The collector would walk them over and over and free nothing. So it is paused during the block,
    and afterwards it skips every object that exists by then, and runs less often.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        gc.enable()
