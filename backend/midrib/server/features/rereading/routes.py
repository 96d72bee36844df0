"""The routes that read the tracings of drawn items again, preview that, and undo it."""

from fastapi import APIRouter

from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.item_access import lock_managed_item
from midrib.server.features.rereading import actions
from midrib.server.features.rereading.jobs import REREADING_PREVIEW
from midrib.server.features.rereading.schemas import (
    NewRereading,
    NewRereadingPreview,
    RereadingCount,
    RereadingReport,
    RereadingStatus,
)
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId, VersionSeen

router = APIRouter(tags=["items"])


@router.get("/datasets/{dataset_id}/rereading")
def read_rereading(dataset_id: PathId, caller: Caller) -> RereadingStatus:
    """Counts the items whose tracing an earlier version drew."""
    with caller.reading() as (db, user):
        return actions.status_of(db, managed_dataset(db, user, dataset_id).id)


@router.post("/datasets/{dataset_id}/rereading/preview", status_code=202)
def preview_rereading(
    dataset_id: PathId, body: NewRereadingPreview, caller: Caller
) -> RereadingReport:
    """Starts to work out what reading the drawn items again would change. It changes nothing."""
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        return REREADING_PREVIEW.request(db, dataset.id, **body.model_dump())


@router.get("/datasets/{dataset_id}/rereading/preview")
def read_rereading_preview(dataset_id: PathId, caller: Caller) -> RereadingReport | None:
    """Returns the latest preview that any manager of the dataset has asked for."""
    with caller.reading() as (db, user):
        return REREADING_PREVIEW.latest(db, managed_dataset(db, user, dataset_id).id)


@router.post("/datasets/{dataset_id}/rereading", status_code=202)
def reread_items(dataset_id: PathId, body: NewRereading, caller: Caller) -> RereadingCount:
    """Reads drawn items again from their stored tracings. Votes are transferred where possible."""
    with caller.reading() as (db, user):
        managed_dataset(db, user, dataset_id)
    return RereadingCount(count=actions.start(caller.site, dataset_id, body))


@router.delete("/items/{item_id}/rereading", status_code=204)
def undo_rereading(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    """Returns to the drawn axis, with the repairs, votes, review and gold mark that it had."""
    with caller.writing() as (db, user):
        actions.undo(db, lock_managed_item(db, user, item_id, version))
