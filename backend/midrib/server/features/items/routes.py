"""The routes that list items, show one, and change its shapes and targets."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import func, select
from starlette.concurrency import run_in_threadpool

from midrib.server.core.access.permissions import managed_dataset, viewable_dataset
from midrib.server.core.errors import NotFoundError
from midrib.server.core.fields import Count
from midrib.server.core.item_access import lock_managed_item, viewable_item
from midrib.server.core.item_filter import ItemFilter, filter_condition
from midrib.server.core.items.mending import MendOutlook, NewMending, check_brush_work
from midrib.server.core.sketch import Sketch
from midrib.server.core.worker_calls import MendRequest, call_worker
from midrib.server.features.items import actions, targets, views
from midrib.server.features.items.cover import CoverPicture, cover_of
from midrib.server.features.items.schemas import (
    ItemCount,
    ItemQuery,
    ItemSummary,
    ItemView,
    LabelCount,
    NewItemScale,
    NewLabel,
    NewRepair,
    Preparation,
    ReviewQueue,
)
from midrib.server.jobs.presence import live_services
from midrib.server.store.tables import Item, Service
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PageSize, PathId, VersionSeen
from midrib.server.web.pictures import (
    ChannelNumber,
    PictureResponse,
    channel_names,
    item_picture_response,
    picture_response,
)

router = APIRouter(tags=["items"])


@router.get("/datasets/{dataset_id}/items")
def list_items(
    dataset_id: PathId, caller: Caller, query: Annotated[ItemQuery, Query()]
) -> list[ItemSummary]:
    with caller.reading() as (db, user):
        return views.list_items(db, viewable_dataset(db, user, dataset_id), query)


@router.get("/datasets/{dataset_id}/items/count")
def count_items(
    dataset_id: PathId, caller: Caller, wanted: Annotated[ItemFilter, Query()]
) -> ItemCount:
    with caller.reading() as (db, user):
        is_match = filter_condition(db, viewable_dataset(db, user, dataset_id).id, wanted)
        return ItemCount(count=db.scalar(select(func.count(Item.id)).where(is_match)) or 0)


@router.get("/datasets/{dataset_id}/cover")
def read_cover(dataset_id: PathId, caller: Caller) -> list[CoverPicture]:
    """Returns drawings of up to four items, from different parts of the dataset."""
    with caller.reading() as (db, user):
        return cover_of(db, viewable_dataset(db, user, dataset_id).id)


@router.get("/datasets/{dataset_id}/labels")
def list_labels(dataset_id: PathId, caller: Caller) -> list[LabelCount]:
    """Lists up to 1,000 labels of the dataset's targets. The empty one stands for no label."""
    with caller.reading() as (db, user):
        return views.count_labels(db, viewable_dataset(db, user, dataset_id))


@router.get("/datasets/{dataset_id}/review")
def read_review_queue(
    dataset_id: PathId, caller: Caller, offset: Count = 0, limit: PageSize = 24
) -> ReviewQueue:
    """Lists the flagged items, then the decided but unreviewed ones, least agreement first.

    Items for which the caller has a `held_edit` come before them all.
    """
    with caller.reading() as (db, user):
        dataset = viewable_dataset(db, user, dataset_id)
        return views.review_queue(db, dataset, user.id, offset, limit)


@router.get("/items/{item_id}")
def read_item(item_id: PathId, caller: Caller) -> ItemView:
    """Returns an item, with each target's votes and decisions."""
    with caller.reading() as (db, user):
        return views.view_item(db, caller.site.storage, viewable_item(db, user, item_id), user.id)


@router.get("/items/{item_id}/sketches")
def read_sketches(item_id: PathId, caller: Caller) -> list[Sketch]:
    """Returns a light drawing of each of the item's targets."""
    with caller.reading() as (db, user):
        return views.sketches_of(db, viewable_item(db, user, item_id))


@router.get("/items/{item_id}/picture", response_class=PictureResponse)
def read_item_picture(item_id: PathId, caller: Caller, channel: ChannelNumber = None) -> Response:
    """Returns the item's picture, turned upright, as PNG or JPEG."""
    with caller.reading() as (db, user):
        item = viewable_item(db, user, item_id)
    if item.picture is None:
        raise NotFoundError("The item is not prepared yet.")
    return item_picture_response(caller.site.storage, item, channel=channel)


@router.get("/items/{item_id}/channels")
def read_item_channels(item_id: PathId, caller: Caller) -> list[str]:
    """Returns the names of the channels that the picture is blended from. A name may be empty."""
    with caller.reading() as (db, user):
        item = viewable_item(db, user, item_id)
    return channel_names(caller.site.storage, item)


@router.put("/items/{item_id}/scale", status_code=204)
def set_scale(item_id: PathId, body: NewItemScale, caller: Caller) -> None:
    """Gives the item a pixel size of its own. No vote changes."""
    with caller.writing() as (db, user):
        actions.set_scale(lock_managed_item(db, user, item_id), body)


@router.get("/items/{item_id}/preview", response_class=PictureResponse)
def read_preview(item_id: PathId, caller: Caller) -> Response:
    """Returns a small JPEG of the item's photograph."""
    with caller.reading() as (db, user):
        digest = viewable_item(db, user, item_id).preview
    if digest is None:
        raise NotFoundError("The item is no photograph, or is not prepared yet.")
    return picture_response(caller.site.storage, digest, "private, max-age=600")


@router.post("/datasets/{dataset_id}/prepare", status_code=204)
def prepare_dataset(dataset_id: PathId, body: Preparation, caller: Caller) -> None:
    """Cleans the shapes with other settings, for every item that has no vote or review yet."""
    with caller.reading() as (db, user):
        managed_dataset(db, user, dataset_id)
    actions.prepare_dataset_again(caller.site, dataset_id, body)


@router.post("/items/{item_id}/prepare", status_code=204)
def prepare_item(
    item_id: PathId, body: Preparation, caller: Caller, version: VersionSeen = None
) -> None:
    """Retries a failed item, or cleans it with other settings. A changed shape needs new votes."""
    with caller.writing() as (db, user):
        actions.prepare_again(db, lock_managed_item(db, user, item_id, version), body)


@router.post("/items/{item_id}/repairs", status_code=204)
def repair_item(
    item_id: PathId, body: NewRepair, caller: Caller, version: VersionSeen = None
) -> None:
    """Fills a hole or drops a speck. The changed shape needs new votes."""
    with caller.writing() as (db, user):
        actions.add_repair(db, lock_managed_item(db, user, item_id, version), body)


@router.post("/items/{item_id}/mendings", status_code=204)
def mend_item(
    item_id: PathId, body: NewMending, caller: Caller, version: VersionSeen = None
) -> None:
    """Paints on a target's shape, or erases from it. Votes are transferred where possible."""
    with caller.writing() as (db, user):
        actions.add_mending(db, lock_managed_item(db, user, item_id, version), body)


@router.post("/items/{item_id}/mendings/outlook")
async def foresee_mending(
    item_id: PathId, body: NewMending, caller: Caller, request: Request
) -> MendOutlook:
    """Shows what a mend would do to the skeleton and to each vote, without changing anything."""

    def prepare() -> tuple[set[Service], MendRequest]:
        with caller.reading() as (db, user):
            item = viewable_item(db, user, item_id)
            managed_dataset(db, user, item.dataset_id)
            position = actions.position_of(db, item, body.target_id)
            check_brush_work(item, body.strokes)
            return live_services(db), MendRequest(
                item_id=item_id, position=position, strokes=body.strokes
            )

    reply = await call_worker(request.app.state.rpc, *await run_in_threadpool(prepare))
    return MendOutlook.model_validate(reply.mend)


@router.delete("/items/{item_id}/repairs", status_code=204)
def undo_repairs(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    """Undoes all repairs and fixes. A shape gets back the votes, review and gold that it had."""
    with caller.writing() as (db, user):
        targets.take_back_fixes(db, item := lock_managed_item(db, user, item_id, version))
        actions.undo_repairs(db, item)


@router.post("/items/{item_id}/outline", status_code=204)
def outline_again(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    """Sends the item back to be outlined.

    Its votes count again only if the outlines do not change.
    """
    with caller.writing() as (db, user):
        actions.outline_again(
            db, caller.site.storage, lock_managed_item(db, user, item_id, version)
        )


@router.put("/items/{item_id}/targets/{target_id}/label", status_code=204)
def label_target(item_id: PathId, target_id: int, body: NewLabel, caller: Caller) -> None:
    """Sets a target's label. No vote changes."""
    with caller.writing() as (db, user):
        targets.relabel(db, lock_managed_item(db, user, item_id), target_id, body)


@router.delete("/items/{item_id}/targets/{target_id}", status_code=204)
def drop_target(
    item_id: PathId, target_id: int, caller: Caller, version: VersionSeen = None
) -> None:
    """Drops a target. The item's other targets keep their votes and review, under new ids."""
    with caller.writing() as (db, user):
        targets.drop(db, lock_managed_item(db, user, item_id, version), target_id)


@router.post("/items/{item_id}/targets/{target_id}/restore", status_code=204)
def restore_target(
    item_id: PathId, target_id: int, caller: Caller, version: VersionSeen = None
) -> None:
    """Restores a dropped target. Whoever voted only while it was dropped is asked again."""
    with caller.writing() as (db, user):
        targets.restore(db, lock_managed_item(db, user, item_id, version), target_id)
