"""Responses that a browser saves as a file."""

import csv
import io
import re
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

import anyio
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from midrib.formats.files.spreadsheets import escape_spreadsheet_cell
from midrib.server.store.storage import Storage

_CHUNK = 2**20


class CsvResponse(Response):
    media_type = "text/csv"


class ZipResponse(StreamingResponse):
    media_type = "application/zip"


class LiveZipResponse(ZipResponse):
    """A zip that is made while it is sent. `at_end` is called as soon as that ends or fails."""

    def __init__(
        self, parts: AsyncIterator[bytes], headers: dict[str, str], at_end: Callable[[], None]
    ) -> None:
        super().__init__(parts, headers=headers)
        self._parts, self._at_end = parts, at_end

    async def stream_response(self, send: Send) -> None:
        # Until there is a first part, a failure can still have a status of its own.
        first = await anext(self._parts)

        async def all_parts() -> AsyncIterator[bytes]:
            yield first
            async for part in self._parts:
                yield part

        self.body_iterator = all_parts()
        await super().stream_response(send)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            with anyio.CancelScope(shield=True):
                await run_in_threadpool(self._at_end)


# The options of a route that replies with `resumable_zip`.
RESUMABLE_ZIP_ROUTE: dict[str, Any] = {
    "response_class": ZipResponse,
    "status_code": 200,
    "responses": {
        206: {"description": "The range that was asked for.", "content": {"application/zip": {}}}
    },
}


def attachment_headers(name: str, extension: str = "zip") -> dict[str, str]:
    filename = quote(re.sub(r"[^\w.]+", "-", name).strip("-.") or "midrib")
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{filename}.{extension}"}


def csv_of(columns: Sequence[str], rows: Iterable[object]) -> bytes:
    """A CSV of those attributes of each row."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(columns)
    writer.writerows(
        [escape_spreadsheet_cell(getattr(row, name)) for name in columns] for row in rows
    )
    return table.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def resumable_zip(
    request: Request, storage: Storage, digest: str, size: int, name: str
) -> Response:
    """Sends a stored zip, or a range of it. Starlette's own ranges would need a local file."""
    headers = attachment_headers(name) | {"Accept-Ranges": "bytes", "ETag": f'"{digest}"'}
    asked = re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", request.headers.get("Range", ""))
    start, stop, status = 0, size, 200
    if asked and any(asked.groups()) and request.headers.get("If-Range") in (None, headers["ETag"]):
        first, last = asked.groups()
        start = int(first) if first else max(size - int(last), 0)
        stop = min(int(last) + 1, size) if first and last else size
        if start >= stop:
            detail = "That range is past the end of the file."
            raise HTTPException(416, detail, {"Content-Range": f"bytes */{size}"})
        status, headers["Content-Range"] = 206, f"bytes {start}-{stop - 1}/{size}"

    def chunks() -> Iterator[bytes]:
        for position in range(start, stop, _CHUNK):
            yield storage.read_range(digest, position, min(position + _CHUNK, stop))

    return ZipResponse(chunks(), status, headers | {"Content-Length": str(stop - start)})
