"""The routes of uploads and their previews."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import select
from starlette.concurrency import run_in_threadpool

from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.fields import Count
from midrib.server.core.item_access import lock_managed_item
from midrib.server.features.imports import actions
from midrib.server.features.imports.attaching.actions import (
    picture_of_change,
    replaced_items,
    start_undo,
)
from midrib.server.features.imports.attaching.undoing import undo_replacement
from midrib.server.features.imports.schemas import (
    PreviewOptions,
    PreviewView,
    ReplacedItem,
    UploadForm,
    UploadView,
)
from midrib.server.store.tables import Upload
from midrib.server.web.caller import Caller
from midrib.server.web.forms import receive_files, upload_route_options
from midrib.server.web.parameters import PageSize, PathId, VersionSeen
from midrib.server.web.pictures import PictureResponse, picture_response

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


@router.get("/uploads/{upload_id}/replacements")
def list_replacements(
    upload_id: PathId, caller: Caller, offset: Annotated[Count, Query()] = 0, limit: PageSize = 50
) -> list[ReplacedItem]:
    """Says for each item what its new shape would cost, or has cost. The greatest loss is first."""
    with caller.reading() as (db, user):
        return replaced_items(db, actions.managed_upload(db, user, upload_id), offset, limit)


@router.get("/uploads/{upload_id}/replacements/{item_id}/picture", response_class=PictureResponse)
def read_replacement_picture(upload_id: PathId, item_id: PathId, caller: Caller) -> Response:
    """Shows an item's shapes before and after, side by side, while its upload is a preview."""
    with caller.reading() as (db, user):
        digest = picture_of_change(db, actions.managed_upload(db, user, upload_id), item_id)
    return picture_response(caller.site.storage, digest)


@router.post("/uploads/{upload_id}/undo", status_code=202)
def undo_upload(upload_id: PathId, caller: Caller) -> UploadView:
    """Takes back an upload's proposals or replacements. Its notes then name what had to stay."""
    with caller.writing() as (db, user):
        start_undo(db, upload := actions.managed_upload(db, user, upload_id))
        return UploadView.model_validate(upload)


@router.delete("/items/{item_id}/replacement", status_code=204)
def undo_item_replacement(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    """Returns to the shape from before an upload replaced it, with the votes that it had."""
    with caller.writing() as (db, user):
        undo_replacement(db, lock_managed_item(db, user, item_id, version))
