"""Writes a zip as a stream of bytes."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import IO, Any

_CHUNK = 2**18

FileContent = bytes | IO[bytes]  # an open file is for content that may be too large for memory


def chunks_of(content: FileContent) -> Iterator[bytes]:
    if isinstance(content, bytes):
        yield content
    else:
        content.seek(0)
        yield from iter(partial(content.read, _CHUNK), b"")


class _Buffer(io.RawIOBase):
    def __init__(self) -> None:
        self.pending = bytearray()

    def write(self, data: Any) -> int:
        self.pending += data
        return len(data)

    def take(self) -> bytes:
        taken = bytes(self.pending)
        self.pending.clear()
        return taken


class ZipStream:
    """A zip that is being written. No entry has a time, so the same files give the same bytes."""

    def __init__(self) -> None:
        self._open()

    def _open(self) -> None:
        self._buffer, self._has_begun = _Buffer(), False
        self._archive = zipfile.ZipFile(self._buffer, "w")
        self._written: dict[str, tuple[str, zipfile.ZipInfo]] = {}  # by path, with its digest

    def start_over(self) -> None:
        """Make the zip list only the files that are added from now on.

        Bytes that have been sent cannot be taken back. They stay in the zip, but its directory does
        not point to them unless the same file is added again.
        """
        if not self._has_begun:
            self._open()
        self._archive.filelist.clear()
        self._archive.NameToInfo.clear()

    def add(
        self, files: Iterable[tuple[str, FileContent]], digests: Mapping[str, str] = {}
    ) -> Iterator[bytes]:
        """Add the files, and yield the zip's bytes as they become ready.

        `digests` may give each file's digest by path, by the time that the file arrives. A file
        that was written before `start_over` with the same digest is then not written again.
        """
        for path, data in files:
            info = zipfile.ZipInfo(path)
            info.external_attr = 0o100644 << 16
            if not isinstance(data, bytes):  # it is compressed already
                with self._archive.open(info, "w", force_zip64=True) as entry:
                    for chunk in chunks_of(data):
                        entry.write(chunk)
                        yield self._take()
                continue
            digest, earlier = digests.get(path), self._written.get(path)
            if earlier and earlier[0] == digest:
                self._archive.filelist.append(earlier[1])
                continue
            level = 0 if path.endswith((".png", ".jpg", ".mat")) else 3
            self._archive.writestr(info, data, zipfile.ZIP_DEFLATED, compresslevel=level)
            if digest:
                self._written[path] = digest, info
            if len(self._buffer.pending) >= _CHUNK:
                yield self._take()

    def finish(self) -> bytes:
        self._archive.close()
        return self._take()

    def _take(self) -> bytes:
        self._has_begun = True
        return self._buffer.take()


def stream_zip(files: Iterable[tuple[str, FileContent]]) -> Iterator[bytes]:
    stream = ZipStream()
    yield from stream.add(files)
    yield stream.finish()
