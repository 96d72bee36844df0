"""Files in a multipart form. FastAPI would read a declared one to disk before it authorized."""

from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from midrib.formats.names import normal_path
from midrib.server.store.storage import StoredFiles
from midrib.server.web.caller import Caller
from midrib.server.work.identity import Identity
from midrib.server.work.refusals import InvalidError

MAX_UPLOAD_BYTES = 16 * 2**30
MAX_UPLOAD_PARTS = 2000

_Fields = TypeVar("_Fields", bound=BaseModel)


def taking_files(fields: type[BaseModel]) -> dict[str, Any]:
    """A route's options."""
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
) -> tuple[StoredFiles, _Fields]:
    def check() -> None:
        with caller.reading() as (db, user):
            authorize(db, user)

    def store(part: UploadFile) -> tuple[str, str]:
        # Browsers and httpx both send a name's quotation mark as %22.
        name = (part.filename or "").replace("%22", '"')
        return normal_path(name), caller.site.storage.put_file(part.file)

    await run_in_threadpool(check)
    request.state.max_body_bytes = MAX_UPLOAD_BYTES
    async with request.form(max_files=MAX_UPLOAD_PARTS, max_fields=10) as form:
        parts = [part for part in form.getlist("files") if isinstance(part, UploadFile)]
        if not parts:
            raise InvalidError("Send one or more files in the multipart field 'files'.")
        try:
            given = fields.model_validate({k: v for k, v in form.items() if k != "files" and v})
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from error
        return await run_in_threadpool(lambda: [store(part) for part in parts]), given
