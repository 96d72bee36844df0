"""The kernels let go of the interpreter, so threads use all cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def in_threads(work: Callable[[_In], _Out], values: Iterable[_In], threads: int) -> Iterator[_Out]:
    """In order. After an error or Ctrl-C, what has not started never does."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, values)
    finally:
        pool.shutdown(cancel_futures=True)
