"""Lets the person who has outlined an item go straight on to prune it, and back."""

from datetime import timedelta

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.outlines import last_outline_task
from midrib.server.core.tasks.kinds import outline, prune
from midrib.server.core.tasks.leases import new_task
from midrib.server.core.tasks.turns import is_turn_of
from midrib.server.store.database import now
from midrib.server.store.tables import OUTLINE, PRUNE, Dataset, Item, Task


def correctable_outline(db: Session, item_id: int, user_id: int) -> int | None:
    """The id of the person's outline task on the item, if they may go back to it and return."""
    their_task = select(Task.id).filter_by(
        item_id=item_id, user_id=user_id, kind=OUTLINE, state="submitted"
    )
    with_settings = their_task.join(Item).join(Dataset, Dataset.id == Item.dataset_id)
    is_correctable = outline.KIND.correctable_later
    assert is_correctable is not None
    return db.scalar(with_settings.where(is_correctable, Dataset.outliner_prunes).limit(1))


def reserve_for_outliner(db: Session, item_id: int, outlined: int, lease: timedelta) -> None:
    """Leases a slot to the outliner. `outlined` is the revision that the item has just left."""
    outline_task, item = last_outline_task(db, item_id), lifecycle.lock_item(db, item_id)
    if not (outline_task and item.offer == PRUNE):
        return
    user_id = outline_task.user_id
    # If they have corrected their outline, they were pruning the revision that it first gave.
    pruning = select(Task.id).filter_by(item_id=item_id, revision=outlined, user_id=user_id)
    was_pruning = db.scalar(pruning.filter_by(kind=PRUNE, state="open")) and not item.repairs
    if not (outline_task.revision == outlined or was_pruning):
        return
    # An earlier revision may have returned, on which they have had their turn.
    has_had_turn = exists().where(is_turn_of(user_id)).correlate(Item)
    if not db.scalar(select(has_had_turn).select_from(Item).where(Item.id == item_id)):
        new_task(db, item.dataset_id, item_id, item.revision, user_id, prune.KIND, now() + lease)
