"""Lets the person who has outlined an item go straight on to prune it."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.outlines import last_outline_task
from midrib.server.store.database import now
from midrib.server.store.tables import PRUNE, Task


def reserve_for_outliner(db: Session, item_id: int, outlined: int, lease: timedelta) -> None:
    """Leases a slot to the outliner. `outlined` is the revision that the item has just left."""
    outline_task, item = last_outline_task(db, item_id), lifecycle.lock_item(db, item_id)
    if not (outline_task and outline_task.revision == outlined and item.offer == PRUNE):
        return
    turn = {"item_id": item_id, "revision": item.revision, "user_id": outline_task.user_id}
    # An earlier revision may have returned. Having reviewed it does not use up a manager's turn.
    if db.scalar(select(Task.id).filter_by(**turn).where(Task.kind != "review").limit(1)) is None:
        lease_terms = {"leased_until": now() + lease, "holds_slot": True}
        db.add(Task(**turn, **lease_terms, dataset_id=item.dataset_id, kind=PRUNE))
        db.flush()
        lifecycle.refresh_status(db, [item_id])
