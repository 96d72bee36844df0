from fastapi import APIRouter, Request
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from midrib.server.caller import Caller
from midrib.server.datasets.access import managed_dataset
from midrib.server.fields import PathId
from midrib.server.problems import InvalidError
from midrib.server.uploads import actions
from midrib.server.uploads.schemas import UploadView
from midrib.server.uploads.tables import Upload

MAX_UPLOAD_BYTES = 16 * 2**30
MAX_UPLOAD_PARTS = 2000

_FORM = {
    "type": "object",
    "required": ["files"],
    "properties": {
        "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
        "zip_encoding": {"type": "string", "description": "Of names in a zip; UTF-8 if absent."},
    },
}

router = APIRouter(tags=["uploads"])


@router.post(
    "/datasets/{dataset_id}/uploads",
    status_code=202,
    max_body_size=MAX_UPLOAD_BYTES,
    openapi_extra={
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}
    },
)
async def create_upload(dataset_id: PathId, caller: Caller, request: Request) -> UploadView:
    """Takes pictures and zips, and imports them in the background."""

    def authorize() -> None:
        with caller.reading() as (db, user):
            managed_dataset(db, user, dataset_id)

    # A declared form would be read to disk before anyone was authorized.
    await run_in_threadpool(authorize)
    async with request.form(max_files=MAX_UPLOAD_PARTS, max_fields=10) as form:
        parts = [part for part in form.getlist("files") if isinstance(part, UploadFile)]
        if not parts:
            raise InvalidError("Send one or more files in the multipart field 'files'.")
        files = [(part.filename or "", part.file) for part in parts]
        encoding = str(form.get("zip_encoding") or "utf-8")
        upload = await run_in_threadpool(
            actions.create_upload, caller.site, dataset_id, files, encoding
        )
    return UploadView.model_validate(upload)


@router.get("/uploads/{upload_id}")
def read_upload(upload_id: PathId, caller: Caller) -> UploadView:
    with caller.reading() as (db, user):
        upload = db.get(Upload, upload_id)
        managed_dataset(db, user, upload.dataset_id if upload else None)
        return UploadView.model_validate(upload)


@router.get("/datasets/{dataset_id}/uploads")
def list_uploads(dataset_id: PathId, caller: Caller) -> list[UploadView]:
    """The latest 50, newest first."""
    with caller.reading() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        latest = select(Upload).filter_by(dataset_id=dataset.id).order_by(Upload.id.desc())
        return [UploadView.model_validate(upload) for upload in db.scalars(latest.limit(50))]
