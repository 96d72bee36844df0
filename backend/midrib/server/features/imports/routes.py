"""The routes of uploads and their previews."""

from functools import partial

from fastapi import APIRouter, Request
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from midrib.server.core.access.permissions import managed_dataset
from midrib.server.features.imports import actions
from midrib.server.features.imports.schemas import (
    PreviewOptions,
    PreviewView,
    UploadForm,
    UploadView,
)
from midrib.server.store.tables import Upload
from midrib.server.web.caller import Caller
from midrib.server.web.forms import receive_files, upload_route_options
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["uploads"])


@router.post("/datasets/{dataset_id}/uploads", **upload_route_options(UploadForm))
async def create_upload(dataset_id: PathId, caller: Caller, request: Request) -> UploadView:
    """Takes files and archives, and imports or previews them in the background."""
    authorize = partial(managed_dataset, dataset_id=dataset_id)
    received = await receive_files(request, caller, authorize, UploadForm)
    upload = await run_in_threadpool(actions.create_upload, caller.site, dataset_id, *received)
    return UploadView.model_validate(upload)


@router.post("/uploads/{upload_id}/files", **upload_route_options(UploadForm))
async def add_files(upload_id: PathId, caller: Caller, request: Request) -> UploadView:
    """Adds files to an upload that said `more`, or that is unconfirmed. Its options stay."""
    authorize = partial(actions.managed_upload, upload_id=upload_id)
    received = await receive_files(request, caller, authorize, UploadForm)
    upload = await run_in_threadpool(actions.add_files, caller.site, upload_id, *received)
    return UploadView.model_validate(upload)


@router.get("/uploads/{upload_id}")
def read_upload(upload_id: PathId, caller: Caller) -> UploadView:
    with caller.reading() as (db, user):
        return UploadView.model_validate(actions.managed_upload(db, user, upload_id))


@router.get("/datasets/{dataset_id}/uploads")
def list_uploads(dataset_id: PathId, caller: Caller) -> list[UploadView]:
    """Lists the latest 20 uploads that were sent in full, newest first."""
    with caller.reading() as (db, user):
        query = select(Upload).filter_by(dataset_id=managed_dataset(db, user, dataset_id).id)
        latest = query.where(Upload.state != "receiving").order_by(Upload.id.desc()).limit(20)
        return [UploadView.model_validate(upload) for upload in db.scalars(latest)]


@router.get("/uploads/{upload_id}/preview")
def read_upload_preview(upload_id: PathId, caller: Caller) -> PreviewView:
    """Shows what an upload that was sent with `preview` would import."""
    with caller.reading() as (db, user):
        return actions.view_preview(db, actions.managed_upload(db, user, upload_id))


@router.put("/uploads/{upload_id}/options", status_code=202)
def change_options(upload_id: PathId, body: PreviewOptions, caller: Caller) -> PreviewView:
    """Changes an unconfirmed upload's options, and makes its preview again."""
    with caller.writing() as (db, user):
        actions.change_options(db, upload := actions.managed_upload(db, user, upload_id), body)
        return actions.view_preview(db, upload)


@router.post("/uploads/{upload_id}/confirm", status_code=202)
def confirm_upload(upload_id: PathId, caller: Caller) -> UploadView:
    """Imports a previewed upload, with the options of its preview."""
    with caller.writing() as (db, user):
        actions.confirm_upload(db, upload := actions.managed_upload(db, user, upload_id))
        return UploadView.model_validate(upload)


@router.delete("/uploads/{upload_id}", status_code=204)
def discard_upload(upload_id: PathId, caller: Caller) -> None:
    """Discards an upload that is waiting to be confirmed."""
    with caller.writing() as (db, user):
        actions.discard_upload(db, actions.managed_upload(db, user, upload_id))
