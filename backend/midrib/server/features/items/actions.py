"""A manager's changes to an item's scale, and to how its shapes are prepared."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from midrib.choices import READING_VERSION
from midrib.formats.gt.scale import parse_scale
from midrib.formats.stored.axis import read_axis
from midrib.limits import MAX_REPAIRS
from midrib.server.core.errors import ConflictError, InvalidError
from midrib.server.core.item_access import change_in_chunks
from midrib.server.core.items import lifecycle
from midrib.server.core.items.labels import source_position
from midrib.server.core.items.mending import NewMending, check_brush_work
from midrib.server.core.items.scales import given_scale
from midrib.server.core.items.targets import targets_of
from midrib.server.features.items.schemas import NewItemScale, NewRepair, Preparation
from midrib.server.site import Site
from midrib.server.store.database import execute_core
from midrib.server.store.storage import Storage
from midrib.server.store.tables import (
    BrushRepair,
    Dataset,
    FlawRepair,
    Item,
    Pick,
    Repair,
    Target,
    Task,
)


def prepare_again(db: Session, item: Item, settings: Preparation) -> None:
    """Prepares an item again, or retries a failed one. An unchanged shape keeps its votes."""
    _prepare(settings, db, [item.id], is_urgent=True)


def prepare_dataset_again(site: Site, dataset_id: int, settings: Preparation) -> None:
    """Applies the settings to later uploads, and to items that have no vote, review or pick."""
    with site.write() as db:
        dataset = db.get_one(Dataset, dataset_id)
        dataset.holes = settings.holes or dataset.holes
        dataset.foreground = settings.foreground or dataset.foreground
        dataset.masks = settings.masks or dataset.masks
    picked = select(Target.item_id).join(Pick, Pick.target_id == Target.id)
    is_answered = (Item.votes > 0) | Item.is_reviewed | Item.id.in_(picked)
    unanswered = (Item.dataset_id == dataset_id) & ~is_answered
    change_in_chunks(site, unanswered, partial(_prepare, settings, is_urgent=False))


def add_repair(db: Session, item: Item, body: NewRepair) -> None:
    x, y = body.point
    if body.target >= item.target_count or x >= item.width or y >= item.height:
        raise InvalidError("The item has no such target, or the point is outside its picture.")
    _add(db, item, FlawRepair(target=body.target, kind=body.kind, point=[x, y]))


def add_mending(db: Session, item: Item, body: NewMending) -> None:
    strokes = [stroke.model_dump() for stroke in body.strokes]
    position = position_of(db, item, body.target_id)
    check_brush_work(item, body.strokes)
    _add(db, item, BrushRepair(target=position, kind="brush", version=2, strokes=strokes))


def position_of(db: Session, item: Item, target_id: int) -> int:
    ids = [target.id for target in targets_of(db, item.id, item.revision)]
    if item.stage != "shaped" or target_id not in ids:
        raise ConflictError(
            "The item has no such target now. Its shape may have changed.", "changed"
        )
    return ids.index(target_id)


def _add(db: Session, item: Item, repair: Repair) -> None:
    if len(earlier := item.repairs or []) >= MAX_REPAIRS:
        raise ConflictError(
            f"This item has reached the limit of {MAX_REPAIRS} repairs. Prepare it again "
            "with another cleaning setting."
        )
    repair["target"] = source_position(item.dropped_targets, repair["target"])
    item.repairs = [*earlier, repair]
    prepare_again(db, item, Preparation())


def undo_repairs(db: Session, item: Item) -> None:
    item.repairs = None
    prepare_again(db, item, Preparation())


def outline_again(db: Session, storage: Storage, item: Item) -> None:
    if db.get_one(Dataset, item.dataset_id).is_study:
        raise ConflictError("Nobody outlines in a study. Mend the shape, or set the item aside.")
    if item.picture is None:
        raise ConflictError("Its picture has not been read yet.")
    targets = targets_of(db, item.id, item.revision)
    if any(read_axis(storage.read(target.axis)).tracing for target in targets):
        raise ConflictError(
            "Outlines would replace its tracing with a mask, and lose its roots, links and labels. "
            "Mend the tracing instead."
        )
    if item.stage != "outlining":
        lifecycle.sent_to_outlining(db, item)


def set_scale(item: Item, body: NewItemScale) -> None:
    stored, wanted = given_scale(item), parse_scale(body.pixel_size, body.unit, body.pixel_height)
    if (seen := body.as_read) and stored not in (wanted, given_scale(seen)):
        size = stored or "the dataset's"
        raise ConflictError(
            f"Nothing was saved, because someone has just set the pixel size to {size}.", "stale"
        )
    item.pixel_size, item.pixel_height, item.unit = body.pixel_size, body.pixel_height, body.unit


def _prepare(
    settings: Preparation, db: Session, item_ids: Sequence[int], *, is_urgent: bool
) -> None:
    is_listed = Item.id.in_(item_ids)
    if changes := settings.model_dump(exclude_none=True):
        # An item that was read or cleaned by earlier rules goes on that way if anyone has worked
        # on it. Its earlier shape can then come back, with its votes.
        newest = {"reading_version": READING_VERSION}
        newest |= {"is_cleaned_by_width": True} if settings.holes else {}
        unworked = is_listed & ~exists().where(Task.item_id == Item.id) & ~Item.is_reviewed
        execute_core(db, update(Item).where(unworked).values(newest))
        is_cleaned = is_listed & Item.drawn_revision.is_(None)  # a drawn shape stays as it is
        execute_core(db, update(Item).where(is_cleaned).values(changes))
    outlined = db.scalars(
        select(Item.id).where(is_listed, Item.stage != "outlining").order_by(Item.id)
    )
    lifecycle.sources_changed(db, outlined.all(), is_urgent=is_urgent)
