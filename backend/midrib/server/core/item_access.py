"""Loads and locks items for the managers and viewers who act on them."""

from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import managed_dataset, viewable_dataset
from midrib.server.core.items import lifecycle
from midrib.server.core.items.version import refuse_if_stale
from midrib.server.site import Site
from midrib.server.store.tables import Item


def viewable_item(db: Session, user: Identity, item_id: int) -> Item:
    item = db.get(Item, item_id)
    viewable_dataset(db, user, item.dataset_id if item else None)
    return db.get_one(Item, item_id)


def lock_managed_item(
    db: Session, user: Identity, item_id: int, version: str | None = None
) -> Item:
    """Locks an item of the caller's.

    If `version` is given, the item must not have changed since.
    """
    managed_dataset(db, user, db.scalar(select(Item.dataset_id).filter_by(id=item_id)))
    item = lifecycle.lock_item(db, item_id)
    refuse_if_stale(db, item, version)
    return item


def change_in_chunks(
    site: Site, which: ColumnElement[bool], change: Callable[[Session, Sequence[int]], None]
) -> int:
    """Changes the matching items, and returns their number.

    Each chunk has a transaction of its own, so that no volunteer waits long.
    """
    changed = 0
    with site.read() as db:
        item_ids = db.scalars(select(Item.id).where(which).order_by(Item.id)).all()
    for start in range(0, len(item_ids), lifecycle.CHUNK):
        with site.write() as db:
            lifecycle.lock_items(db, chunk := item_ids[start : start + lifecycle.CHUNK])
            change(db, still := db.scalars(select(Item.id).where(Item.id.in_(chunk), which)).all())
        changed += len(still)
    return changed
