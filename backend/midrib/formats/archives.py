"""Writes files as a zip that streams."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any

_CHUNK = 2**18

Content = bytes | IO[bytes]  # a file, for what may be too large to hold


def pieces_of(content: Content) -> Iterator[bytes]:
    if isinstance(content, bytes):
        yield content
    else:
        content.seek(0)
        yield from iter(partial(content.read, _CHUNK), b"")


class _Outbox(io.RawIOBase):
    def __init__(self) -> None:
        self.pending = bytearray()

    def write(self, data: Any) -> int:
        self.pending += data
        return len(data)

    def take(self) -> bytes:
        taken = bytes(self.pending)
        self.pending.clear()
        return taken


def stream_zip(files: Iterable[tuple[str, Content]]) -> Iterator[bytes]:
    """The same files give the same bytes: no entry carries a time."""
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w") as archive:
        for path, data in files:
            info = zipfile.ZipInfo(path)
            info.external_attr = 0o100644 << 16
            if not isinstance(data, bytes):  # it is compressed already
                with archive.open(info, "w", force_zip64=True) as entry:
                    for piece in pieces_of(data):
                        entry.write(piece)
                        yield outbox.take()
                continue
            packed = path.endswith((".png", ".jpg", ".mat"))
            archive.writestr(info, data, zipfile.ZIP_DEFLATED, compresslevel=0 if packed else 3)
            if len(outbox.pending) >= _CHUNK:
                yield outbox.take()
    yield outbox.take()
