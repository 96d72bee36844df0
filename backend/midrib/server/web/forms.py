"""Receives the files of a multipart form.

The routes do not declare them, since FastAPI would write them to disk before it authorized.
"""

from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from midrib.formats.files.names import normal_path
from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import InvalidError
from midrib.server.store.storage import Storage, StoredFiles
from midrib.server.web.caller import Caller

MAX_UPLOAD_BYTES = 16 * 2**30
MAX_UPLOAD_PARTS = 2000
_MOST_FIELDS, _LONGEST_FIELD = 30, 2**16
_NO_FILES = "Send one or more files in the multipart field 'files'."

_Fields = TypeVar("_Fields", bound=BaseModel)


def upload_route_options(fields: type[BaseModel]) -> dict[str, Any]:
    """The decorator's options for a route that calls `receive_files`."""
    files = {"files": {"type": "array", "items": {"type": "string", "format": "binary"}}}
    properties = files | fields.model_json_schema()["properties"]
    form = {"type": "object", "required": ["files"], "properties": properties}
    body = {"required": True, "content": {"multipart/form-data": {"schema": form}}}
    return {"status_code": 202, "openapi_extra": {"requestBody": body}}


async def receive_files(
    request: Request,
    caller: Caller,
    authorize: Callable[[Session, Identity], object],
    fields: type[_Fields],
    *,
    max_bytes: int = MAX_UPLOAD_BYTES,
) -> tuple[StoredFiles, _Fields]:
    """Authorizes the caller, and then stores the files. Returns them with the form's fields."""

    def check() -> None:
        with caller.reading() as (db, user):
            authorize(db, user)

    await run_in_threadpool(check)
    request.state.max_body_bytes = max_bytes
    form = _MultipartForm(request.headers.get("Content-Type", ""), caller.site.storage)
    try:
        async for chunk in request.stream():
            await run_in_threadpool(form.parser.write, chunk)
    except FormParserError as error:
        raise HTTPException(400, f"The body is not a valid multipart form: {error}") from error
    if not form.is_whole:
        raise HTTPException(400, "The body ends before its form does.")
    if not form.files:
        raise InvalidError(_NO_FILES)
    try:
        return form.files, fields.model_validate(form.fields)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error


class _MultipartForm:
    """Stores each file as it ends. Starlette's form would keep them all open, or in memory."""

    def __init__(self, content_type: str, storage: Storage) -> None:
        kind, parameters = parse_options_header(content_type)
        if kind.lower() != b"multipart/form-data" or not parameters.get(b"boundary"):
            raise InvalidError(_NO_FILES)
        self.files: StoredFiles = []
        self.fields: dict[str, str] = {}
        self.is_whole, self._storage = False, storage
        limits = {"MAX_FIELDS": _MOST_FIELDS, "MAX_FIELD_SIZE": _LONGEST_FIELD}
        callbacks = self._add_field, self._add_file, self._end
        self.parser = FormParser(
            "multipart/form-data", *callbacks, parameters[b"boundary"], config=limits
        )

    def _add_field(self, field: Field) -> None:
        if field.value:
            self.fields[_text(field.field_name)] = _text(field.value)

    def _add_file(self, file: File) -> None:
        with closing(file):
            if len(self.files) >= MAX_UPLOAD_PARTS:
                raise HTTPException(400, f"A request has at most {MAX_UPLOAD_PARTS:,} files.")
            if file.field_name == b"files":
                # Browsers and httpx both send a name's quotation mark as %22.
                name = normal_path(_text(file.file_name).replace("%22", '"'))
                self.files.append((name, self._storage.put_file(file.file_object)))

    def _end(self) -> None:
        self.is_whole = True


def _text(data: bytes | None) -> str:
    try:
        return (data or b"").decode()
    except UnicodeDecodeError as error:
        raise InvalidError(f"The form's text {error.object[:200]!r} is not UTF-8.") from error
