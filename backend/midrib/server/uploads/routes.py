from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from midrib.server.accounts.tables import User
from midrib.server.caller import Caller
from midrib.server.datasets.access import managed_dataset
from midrib.server.fields import PathId
from midrib.server.problems import InvalidError
from midrib.server.uploads import actions
from midrib.server.uploads.schemas import UploadForm, UploadView
from midrib.server.uploads.tables import Upload

MAX_UPLOAD_BYTES = 16 * 2**30
MAX_UPLOAD_PARTS = 2000

_FILES = {"files": {"type": "array", "items": {"type": "string", "format": "binary"}}}
_FIELDS = UploadForm.model_json_schema()["properties"]
_FORM = {"type": "object", "required": ["files"], "properties": _FILES | _FIELDS}
_TAKES_FILES: dict[str, Any] = {
    "status_code": 202,
    "openapi_extra": {
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}
    },
}

router = APIRouter(tags=["uploads"])


@router.post("/datasets/{dataset_id}/uploads", **_TAKES_FILES)
async def create_upload(dataset_id: PathId, caller: Caller, request: Request) -> UploadView:
    """Takes files and zips, and imports them in the background."""
    store = partial(actions.create_upload, caller.site, dataset_id)
    return await _receive(request, caller, partial(managed_dataset, dataset_id=dataset_id), store)


@router.post("/uploads/{upload_id}/files", **_TAKES_FILES)
async def add_files(upload_id: PathId, caller: Caller, request: Request) -> UploadView:
    """Goes on with an upload that said `more`. It keeps the options that it started with."""
    store = partial(actions.add_files, caller.site, upload_id)
    return await _receive(
        request, caller, partial(actions.managed_upload, upload_id=upload_id), store
    )


@router.get("/uploads/{upload_id}")
def read_upload(upload_id: PathId, caller: Caller) -> UploadView:
    with caller.reading() as (db, user):
        return UploadView.model_validate(actions.managed_upload(db, user, upload_id))


@router.get("/datasets/{dataset_id}/uploads")
def list_uploads(dataset_id: PathId, caller: Caller) -> list[UploadView]:
    """The latest 20 that were sent in full, newest first."""
    with caller.reading() as (db, user):
        own = select(Upload).filter_by(dataset_id=managed_dataset(db, user, dataset_id).id)
        latest = own.where(Upload.state != "receiving").order_by(Upload.id.desc()).limit(20)
        return [UploadView.model_validate(upload) for upload in db.scalars(latest)]


async def _receive(
    request: Request,
    caller: Caller,
    authorize: Callable[[Session, User], object],
    store: Callable[[actions.Files, UploadForm], Upload],
) -> UploadView:
    def check() -> None:
        with caller.reading() as (db, user):
            authorize(db, user)

    # A declared form would be read to disk before anyone was authorized.
    await run_in_threadpool(check)
    request.state.max_body_bytes = MAX_UPLOAD_BYTES
    async with request.form(max_files=MAX_UPLOAD_PARTS, max_fields=10) as form:
        parts = [part for part in form.getlist("files") if isinstance(part, UploadFile)]
        if not parts:
            raise InvalidError("Send one or more files in the multipart field 'files'.")
        try:
            fields = UploadForm.model_validate(
                {k: v for k, v in form.items() if k in _FIELDS and v}
            )
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from error
        # Browsers and httpx both send a name's quotation mark as %22.
        files = [((part.filename or "").replace("%22", '"'), part.file) for part in parts]
        return UploadView.model_validate(await run_in_threadpool(store, files, fields))
