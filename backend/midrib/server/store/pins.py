"""Pins keep the sweep from deleting a file that is stored but that no row refers to yet.

A pin is an empty file in the store's folder `holds`, so adding one needs no transaction. Each
request and each job has a scope, and whatever it stores is pinned until that scope ends.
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

_LIFETIME_SECONDS = 24 * 3600  # after which the pins that a killed process left are ignored
_current_pins: ContextVar[dict[str, str] | None] = ContextVar("pins", default=None)


@contextmanager
def collect_pins() -> Iterator[dict[str, str]]:
    """Yields the paths of the pins that the block adds, by digest. The caller releases them."""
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
        """Pins whatever the block stores, until the block ends."""
        with collect_pins() as pins:
            try:
                yield
            finally:
                self.release(list(pins.values()))

    def add(self, digest: str) -> None:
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
        """Deletes the pins. One that cannot be deleted expires later."""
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
