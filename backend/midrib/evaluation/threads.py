"""Maps a function over threads.

The kernels release the interpreter's lock, so this uses all cores.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def in_threads(work: Callable[[_In], _Out], values: Iterable[_In], threads: int) -> Iterator[_Out]:
    """Yields the results in order.

    After an error or Ctrl-C, work that has not started is cancelled.
    """
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, values)
    finally:
        pool.shutdown(cancel_futures=True)


def prefetch(values: Iterator[_Out], count: int) -> Iterator[_Out]:
    """Yields the values while staying `count` ahead, so that their work has already started."""
    waiting = deque(islice(values, count))
    while waiting:
        waiting.extend(islice(values, 1))
        yield waiting.popleft()
