"""The embeddings of the photographs that people have open, or are about to open."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

_Embedding = TypeVar("_Embedding")


class EmbeddingCache(Generic[_Embedding]):
    """Computes them on a thread of its own, so that no click waits for another photograph."""

    def __init__(self, embed: Callable[[str], _Embedding], capacity: int) -> None:
        self._embed, self._capacity = embed, capacity
        self._kept: OrderedDict[str, Future[_Embedding]] = OrderedDict()
        self._lock, self._encoder = threading.Lock(), ThreadPoolExecutor(1)

    def of(self, picture: str) -> Future[_Embedding]:
        with self._lock:
            known = self._kept.pop(picture, None)
            if known is None or (known.done() and known.exception()):
                known = self._encoder.submit(self._embed, picture)
            self._kept[picture] = known
            if len(self._kept) > self._capacity:
                self._kept.popitem(last=False)[1].cancel()
            return known
