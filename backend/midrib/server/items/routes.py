from typing import Annotated

from fastapi import APIRouter, Query, Response
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from midrib.formats.names import name_key
from midrib.server.caller import Caller
from midrib.server.datasets.access import managed_dataset, watched_dataset
from midrib.server.datasets.tables import Dataset
from midrib.server.fields import Count, OneLine, PageSize, PathId
from midrib.server.items import actions, views
from midrib.server.items.access import hold_managed_item, watched_item
from midrib.server.items.schemas import ItemSummary, ItemView, NewRepair, Preparation, Selection
from midrib.server.items.tables import Item, ItemState
from midrib.server.problems import ConflictError, NotFoundError
from midrib.server.tasks.workload import is_stuck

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
        found = select(Item).filter_by(dataset_id=dataset.id)
        if state:
            found = found.filter_by(state=state)
        if only:
            found = found.where(_is_among(db, dataset, only))
        if search:
            found = found.where(Item.name_key.contains(name_key(search), autoescape=True))
        items = db.scalars(found.order_by(Item.id).offset(offset).limit(limit)).all()
        return views.summarize_items(db, items)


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
    with caller.writing() as (db, user):
        actions.prepare_dataset_again(db, managed_dataset(db, user, dataset_id), body)


@router.post("/items/{item_id}/prepare", status_code=204)
def prepare_item(item_id: PathId, body: Preparation, caller: Caller) -> None:
    """Retries a failed item, or cleans one another way. A changed shape needs new votes."""
    with caller.writing() as (db, user):
        actions.prepare_again(db, hold_managed_item(db, user, item_id)[0], body)


@router.post("/items/{item_id}/repairs", status_code=204)
def repair_item(item_id: PathId, body: NewRepair, caller: Caller) -> None:
    """Fills a hole or drops a speck. The changed shape needs new votes."""
    with caller.writing() as (db, user):
        actions.add_repair(db, hold_managed_item(db, user, item_id)[0], body)


@router.delete("/items/{item_id}/repairs", status_code=204)
def undo_repairs(item_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        item, _ = hold_managed_item(db, user, item_id)
        item.repairs = None
        actions.prepare_again(db, item, Preparation())


@router.post("/items/{item_id}/outline", status_code=204)
def outline_again(item_id: PathId, caller: Caller) -> None:
    """Has someone correct its outlines. Its votes stay stored and stop counting."""
    with caller.writing() as (db, user):
        item, _ = hold_managed_item(db, user, item_id)
        if item.picture is None:
            raise ConflictError("Its picture has not been read yet.")
        if item.state != "outlining":
            actions.send_to_outlining(db, item)


def _is_among(db: Session, dataset: Dataset, selection: Selection) -> ColumnElement[bool]:
    if selection == "stuck":
        return is_stuck(db, dataset)
    if selection == "reviewed":
        return Item.review_id.is_not(None)
    marks = {"cleaned": Item.is_cleaned, "flagged": Item.is_flagged, "gold": Item.is_gold}
    return marks[selection].expression
