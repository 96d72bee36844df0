from fastapi import APIRouter

from midrib.server.features.imports import previews
from midrib.server.features.imports.actions import managed_upload
from midrib.server.features.imports.schemas import PreviewOptions, PreviewView, UploadView
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["uploads"])


@router.get("/uploads/{upload_id}/preview")
def read_upload_preview(upload_id: PathId, caller: Caller) -> PreviewView:
    """What an upload that was sent with `preview` would import."""
    with caller.reading() as (db, user):
        return previews.view_preview(db, managed_upload(db, user, upload_id))


@router.put("/uploads/{upload_id}/options", status_code=202)
def change_options(upload_id: PathId, body: PreviewOptions, caller: Caller) -> PreviewView:
    """Makes the preview again."""
    with caller.writing() as (db, user):
        previews.change_options(db, upload := managed_upload(db, user, upload_id), body)
        return previews.view_preview(db, upload)


@router.post("/uploads/{upload_id}/confirm", status_code=202)
def confirm_upload(upload_id: PathId, caller: Caller) -> UploadView:
    """Imports it, with the options of its preview."""
    with caller.writing() as (db, user):
        previews.confirm(db, upload := managed_upload(db, user, upload_id))
        return UploadView.model_validate(upload)


@router.delete("/uploads/{upload_id}", status_code=204)
def discard_upload(upload_id: PathId, caller: Caller) -> None:
    """Only one that waits to be confirmed."""
    with caller.writing() as (db, user):
        previews.discard(db, managed_upload(db, user, upload_id))
