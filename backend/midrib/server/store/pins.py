"""A file is stored before a row names it. Meanwhile it has a hold, which keeps the sweep off it.

A hold is an empty file in the store, so taking one needs no transaction. Each request and each job
runs in `holding`, and whatever it stores is held until it ends.
"""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from midrib.errors import OutageError
from midrib.server.store.outages import translate_storage_errors
from midrib.server.store.scratch import new_stream_name

_LIFETIME_SECONDS = 24 * 3600  # of those that a killed process has left
_current_pins: ContextVar[dict[str, str] | None] = ContextVar("holds", default=None)


@contextmanager
def collect_pins() -> Iterator[dict[str, str]]:
    """Gives the paths of the holds that the block takes, by digest. The caller releases them."""
    pins: dict[str, str] = {}
    token = _current_pins.set(pins)
    try:
        yield pins
    finally:
        _current_pins.reset(token)


class Pins:
    def __init__(self, files: AbstractFileSystem, root: str) -> None:
        self._files, self._root = files, root

    @contextmanager
    def scope(self) -> Iterator[None]:
        with collect_pins() as pins:
            try:
                yield
            finally:
                self.release(list(pins.values()))

    def take(self, digest: str) -> None:
        if (pins := _current_pins.get()) is None or digest in pins:
            return
        path = f"{self._root}/{new_stream_name()}-{digest}"
        if isinstance(self._files, LocalFileSystem):
            Path(self._root).mkdir(parents=True, exist_ok=True)
            Path(path).touch()
        else:
            with translate_storage_errors():
                self._files.pipe_file(path, b"")
        pins[digest] = path

    def release(self, paths: list[str]) -> None:
        """One that cannot be released ends with its life."""
        if paths:
            with suppress(FileNotFoundError, OutageError), translate_storage_errors():
                self._files.rm(paths)

    def pinned_digests(self) -> set[str]:
        paths: list[str] = []
        with suppress(FileNotFoundError), translate_storage_errors():
            paths = self._files.ls(self._root, detail=False)
        matches = [match for path in paths if (match := re.search(r"/(\d+)-\w+-(\w{64})$", path))]
        oldest = time.time() - _LIFETIME_SECONDS
        self.release([match.string for match in matches if int(match[1]) < oldest])
        return {match[2] for match in matches if int(match[1]) >= oldest}
