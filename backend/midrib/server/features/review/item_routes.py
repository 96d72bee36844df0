from typing import Annotated

from fastapi import APIRouter, Query, Response

from midrib.server.features.review import shapes, views
from midrib.server.features.review.access import lock_managed_item, watched_item
from midrib.server.features.review.schemas import (
    ItemSummary,
    ItemView,
    NewRepair,
    Preparation,
    Selection,
)
from midrib.server.store.tables import ItemState
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PageSize, PathId
from midrib.server.work.access import managed_dataset, watched_dataset
from midrib.server.work.fields import Count, OneLine
from midrib.server.work.refusals import NotFoundError

router = APIRouter(tags=["items"])


@router.get("/datasets/{dataset_id}/items")
def list_items(
    dataset_id: PathId,
    caller: Caller,
    state: ItemState | None = None,
    only: Selection | None = None,
    search: Annotated[str, Query(max_length=400, description="Part of a name."), OneLine] = "",
    offset: Count = 0,
    limit: PageSize = 48,
) -> list[ItemSummary]:
    with caller.reading() as (db, user):
        dataset = watched_dataset(db, user, dataset_id)
        return views.list_items(db, dataset, state, only, search, offset, limit)


@router.get("/items/{item_id}")
def read_item(item_id: PathId, caller: Caller) -> ItemView:
    """With each target's votes and decisions."""
    with caller.reading() as (db, user):
        return views.view_item(db, caller.site.storage, watched_item(db, user, item_id))


@router.get("/items/{item_id}/preview", response_class=Response)
def read_preview(item_id: PathId, caller: Caller) -> Response:
    """A small JPEG of a photograph."""
    with caller.reading() as (db, user):
        digest = watched_item(db, user, item_id).preview
    if digest is None:
        raise NotFoundError("The item is no photograph, or is not prepared yet.")
    headers = {"Cache-Control": "private, max-age=600"}
    return Response(caller.site.storage.read(digest), media_type="image/jpeg", headers=headers)


@router.post("/datasets/{dataset_id}/prepare", status_code=204)
def prepare_dataset(dataset_id: PathId, body: Preparation, caller: Caller) -> None:
    """Cleans every item that has no vote or review yet another way."""
    with caller.reading() as (db, user):
        managed_dataset(db, user, dataset_id)
    shapes.prepare_dataset_again(caller.site, dataset_id, body)


@router.post("/items/{item_id}/prepare", status_code=204)
def prepare_item(item_id: PathId, body: Preparation, caller: Caller) -> None:
    """Retries a failed item, or cleans one another way. A changed shape needs new votes."""
    with caller.writing() as (db, user):
        shapes.prepare_again(db, lock_managed_item(db, user, item_id), body)


@router.post("/items/{item_id}/repairs", status_code=204)
def repair_item(item_id: PathId, body: NewRepair, caller: Caller) -> None:
    """Fills a hole or drops a speck. The changed shape needs new votes."""
    with caller.writing() as (db, user):
        shapes.add_repair(db, lock_managed_item(db, user, item_id), body)


@router.delete("/items/{item_id}/repairs", status_code=204)
def undo_repairs(item_id: PathId, caller: Caller) -> None:
    """The shape gets back the votes, the review and the gold mark that it had."""
    with caller.writing() as (db, user):
        shapes.undo_repairs(db, lock_managed_item(db, user, item_id))


@router.post("/items/{item_id}/outline", status_code=204)
def outline_again(item_id: PathId, caller: Caller) -> None:
    """Has someone correct its outlines. Its votes count again only if they come back unchanged."""
    with caller.writing() as (db, user):
        shapes.outline_again(db, lock_managed_item(db, user, item_id))
