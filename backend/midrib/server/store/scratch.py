"""Passes temporary data from one process to another, as numbered parts in their shared store."""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from midrib.server.store.outages import translate_storage_errors

_LIFETIME_SECONDS = 24 * 3600


def new_stream_name() -> str:
    return f"{int(time.time())}-{secrets.token_hex(8)}"


class Scratch:
    def __init__(self, files: AbstractFileSystem, root: str) -> None:
        self._files, self._root = files, root

    def put(self, stream: str, number: int, data: bytes) -> None:
        """Writes a part. A reader sees all of it or none."""
        path = f"{self._root}/{stream}/{number}"
        with translate_storage_errors():
            if isinstance(self._files, LocalFileSystem):
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                (partial := Path(f"{path}.partial")).write_bytes(data)
                partial.replace(path)
            else:
                self._files.pipe_file(path, data)

    def read(self, stream: str, number: int) -> bytes | None:
        """Returns the part, or None if it is not there."""
        with suppress(FileNotFoundError), translate_storage_errors():
            data: bytes = self._files.cat_file(f"{self._root}/{stream}/{number}")
            return data
        return None

    def take(self, stream: str, number: int) -> bytes | None:
        """Returns the part and deletes it, or returns None if it is not there yet."""
        if (data := self.read(stream, number)) is not None:
            with suppress(FileNotFoundError), translate_storage_errors():
                self._files.rm_file(f"{self._root}/{stream}/{number}")
        return data

    def discard(self, stream: str) -> None:
        with suppress(FileNotFoundError), translate_storage_errors():
            self._files.rm(f"{self._root}/{stream}", recursive=True)

    def discard_abandoned(self) -> None:
        """Deletes the streams that are over a day old, whose reader must have been killed."""
        with suppress(FileNotFoundError), translate_storage_errors():
            for path in self._files.ls(self._root, detail=False):
                found = re.search(r"/((\d+)-\w+)/?$", path)
                if found and int(found[2]) < time.time() - _LIFETIME_SECONDS:
                    self.discard(found[1])
