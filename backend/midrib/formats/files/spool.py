"""Keeps many files in one temporary file, since a process may have only a few open at once."""

import io
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from typing import IO, Any

from midrib.errors import InputError
from midrib.limits import MAX_UNPACKED_BYTES

_CHUNK = 2**20


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(2**20)  # noqa: SIM115
        self._lock, self._size = threading.Lock(), 0

    def close(self) -> None:
        self._file.close()

    def add(self, source: IO[bytes], size: int) -> Callable[[], IO[bytes]]:
        """Copy the source, and return a function that opens the copy."""
        if (start := self._size) + size > MAX_UNPACKED_BYTES:
            raise InputError(
                f"It goes over the limit of {MAX_UNPACKED_BYTES >> 30} GB for tar files and "
                "archives within archives. Unpack it first."
            )
        while chunk := source.read(min(_CHUNK, start + size - self._size)):
            with self._lock:  # the source may be a part of this very file
                self._file.seek(self._size)
                self._size += self._file.write(chunk)
        return partial(self._open, start, self._size - start)

    def _open(self, start: int, size: int) -> IO[bytes]:
        def read(offset: int, count: int) -> bytes:
            with self._lock:
                self._file.seek(start + offset)
                return self._file.read(max(min(count, size - offset), 0))

        return io.BufferedReader(_Window(read, size))


class _Window(io.RawIOBase):
    def __init__(self, read: Callable[[int, int], bytes], size: int) -> None:
        self._read, self._size, self._offset = read, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (offset := offset + (0, self._offset, self._size)[whence]) < 0:
            raise OSError("A seek leads before the start.")
        self._offset = offset
        return offset

    def readinto(self, buffer: Any) -> int:
        data = self._read(self._offset, len(buffer))
        buffer[: len(data)] = data
        self._offset += len(data)
        return len(data)
