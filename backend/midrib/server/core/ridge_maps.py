"""Keeps the ridge maps of the photographs that people are working on, and of no others."""

from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from midrib.formats.stored.ridge_map import RIDGE_MAP_VERSION
from midrib.ridges.options import Polarity
from midrib.server.jobs.kinds import JobKind, Rank, Subject, cancel_jobs_about
from midrib.server.store.database import execute_core, now
from midrib.server.store.tables import CachedRidgeMap, Item

_KEPT_FOR = timedelta(days=1)
_MADE_AT_IMPORT = 2  # a person's first task, and the one that is loaded ahead


class RidgeMapOrder(Subject, frozen=True):
    polarity: Polarity | None


def find_map(db: Session, item: Item, polarity: Polarity | None) -> CachedRidgeMap | None:
    return db.scalar(select(CachedRidgeMap).filter_by(item_id=item.id, key=_key(item, polarity)))


def order_map(db: Session, item: Item, polarity: Polarity | None = None) -> CachedRidgeMap:
    """Has a worker make a map that the locked item lacks."""
    db.add(cached := CachedRidgeMap(item_id=item.id, key=_key(item, polarity)))
    db.flush()
    RIDGE_MAP.add(db, [RidgeMapOrder(id=cached.id, polarity=polarity)])
    return cached


def order_if_among_first(db: Session, item: Item) -> None:
    """So that the first task of a new dataset does not wait. Browsers ask ahead for the others."""
    maps = select(func.count(CachedRidgeMap.id)).join(Item)
    count = db.scalars(maps.where(Item.dataset_id == item.dataset_id)).one()
    if count < _MADE_AT_IMPORT and not find_map(db, item, None):
        order_map(db, item)


def delete_maps(db: Session, which: ColumnElement[bool]) -> None:
    cancel_jobs_about(db, CachedRidgeMap, select(CachedRidgeMap.id).where(which))
    execute_core(db, delete(CachedRidgeMap).where(which))


def delete_unused_maps(db: Session) -> bool:
    """Returns whether it deleted any. A day's maps go at once, since each time costs a sweep."""
    oldest = db.scalar(select(func.min(CachedRidgeMap.used_at)))
    if is_due := oldest is not None and oldest < now() - 2 * _KEPT_FOR:
        delete_maps(db, CachedRidgeMap.used_at < now() - _KEPT_FOR)
    return is_due


def _key(item: Item, polarity: Polarity | None) -> str:
    return f"{RIDGE_MAP_VERSION} {polarity or 'auto'} {item.shown_picture[:16]}"


def _note_failure(db: Session, order: RidgeMapOrder, reason: str) -> None:
    db.execute(update(CachedRidgeMap).filter_by(id=order.id).values(failure=reason))


RIDGE_MAP = JobKind(
    "ridge_map",
    RidgeMapOrder,
    handler="midrib.server.core.item_jobs.ridge_map_job:make_ridge_map",
    about=CachedRidgeMap,
    rank=Rank.URGENT,
    on_failure=_note_failure,
)
