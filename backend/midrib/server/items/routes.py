from typing import Annotated

from fastapi import APIRouter, Query, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.caller import Caller
from midrib.server.datasets.access import managed_dataset
from midrib.server.fields import Count, PathId
from midrib.server.items import actions, views
from midrib.server.items.schemas import ItemSummary, ItemView, Preparation
from midrib.server.items.tables import Item, ItemState
from midrib.server.problems import ConflictError, NotFoundError
from midrib.server.tasks.tables import Task

router = APIRouter(tags=["items"])


@router.get("/datasets/{dataset_id}/items")
def list_items(
    dataset_id: PathId,
    caller: Caller,
    state: ItemState | None = None,
    cleaned: Annotated[bool, Query(description="Only those that cleaning changed.")] = False,
    flagged: bool = False,
    offset: Count = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 48,
) -> list[ItemSummary]:
    with caller.reading() as (db, user):
        found = select(Item).filter_by(dataset_id=managed_dataset(db, user, dataset_id).id)
        if state:
            found = found.filter_by(state=state)
        if cleaned:
            found = found.where(Item.is_cleaned)
        if flagged:
            flags = select(Task).filter_by(item_id=Item.id, revision=Item.revision, state="flagged")
            found = found.where(flags.exists())
        items = db.scalars(found.order_by(Item.id).offset(offset).limit(limit)).all()
        return views.summarize_items(db, items)


@router.get("/items/{item_id}")
def read_item(item_id: PathId, caller: Caller) -> ItemView:
    """With each target's votes, once it has a decision."""
    with caller.reading() as (db, user):
        _authorize(db, user, item_id)
        return views.view_item(db, db.get_one(Item, item_id))


@router.get("/items/{item_id}/preview", response_class=Response)
def read_preview(item_id: PathId, caller: Caller) -> Response:
    """A small JPEG of a photograph."""
    with caller.reading() as (db, user):
        _authorize(db, user, item_id)
        digest = db.get_one(Item, item_id).preview
    if digest is None:
        raise NotFoundError("The item is no photograph, or is not prepared yet.")
    headers = {"Cache-Control": "private, max-age=600"}
    return Response(caller.site.storage.read(digest), media_type="image/jpeg", headers=headers)


@router.post("/datasets/{dataset_id}/prepare", status_code=204)
def prepare_dataset(dataset_id: PathId, body: Preparation, caller: Caller) -> None:
    """Cleans every item that has no vote yet another way."""
    with caller.writing() as (db, user):
        actions.prepare_dataset_again(db, managed_dataset(db, user, dataset_id), body)


@router.post("/items/{item_id}/prepare", status_code=204)
def prepare_item(item_id: PathId, body: Preparation, caller: Caller) -> None:
    """Retries a failed item, or cleans one another way. A changed shape needs new votes."""
    with caller.writing() as (db, user):
        _authorize(db, user, item_id)
        actions.prepare_again(db, actions.lock_item(db, item_id), body)


@router.post("/items/{item_id}/outline", status_code=204)
def outline_again(item_id: PathId, caller: Caller) -> None:
    """Has someone correct its outlines. Its votes stay stored and stop counting."""
    with caller.writing() as (db, user):
        _authorize(db, user, item_id)
        item = actions.lock_item(db, item_id)
        if item.picture is None:
            raise ConflictError("Its picture has not been read yet.")
        if item.state != "outlining":
            actions.send_to_outlining(db, item)


def _authorize(db: Session, user: User, item_id: int) -> None:
    managed_dataset(db, user, db.scalar(select(Item.dataset_id).filter_by(id=item_id)))
