"""Keeps a manager from overwriting or voiding a decision that they have not seen.

An item's version changes with its shape, its flags and all that managers have decided about it.
Votes are no part of it, since no manager's action overwrites one.
"""

import hashlib
import json

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError
from midrib.server.core.items import lifecycle
from midrib.server.core.items.status import IS_BY_MEMBER, IS_CURRENT_TASK, IS_FLAG
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Item, ManagerOverrides, Member, Task

_OVERRIDES = select(
    ManagerOverrides.review_id,
    ManagerOverrides.review_yields,
    ManagerOverrides.is_gold,
    ManagerOverrides.votes_asked,
    ManagerOverrides.votes_accepted,
    ManagerOverrides.votes_needed_then,
)


def version_of(db: Session, item: Item) -> str:
    current = {"item_id": item.id, "revision": item.revision}
    row = db.execute(_OVERRIDES.filter_by(**current)).first()
    overrides = list(row) if row and any(row) else None  # an empty row is as good as none
    flagged = (
        select(Task.id, Task.target_flags).filter_by(**current).outerjoin(Member, IS_BY_MEMBER)
    )
    flags = [
        [task_id, target_flags] if target_flags else task_id
        for task_id, target_flags in db.execute(flagged.where(IS_FLAG).order_by(Task.id))
    ]
    shape = item.revision, item.holes, item.foreground, item.masks, item.outlines, item.repairs
    parts = shape, overrides, item.is_reviewed, flags
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def refuse_if_stale(db: Session, item: Item, version_seen: str | None) -> None:
    """The caller has locked the item."""
    if version_seen is not None and version_seen != version_of(db, item):
        raise ConflictError(
            "Nothing was done, because this item has changed since you saw it. Look at it again.",
            "stale",
        )


def note_version_seen(db: Session, item_id: int, task_id: int) -> None:
    """Records that the holder of a review task has seen its item as it is now."""
    version = version_of(db, lifecycle.lock_item(db, item_id))
    seen = update(Task).filter_by(id=task_id).values(item_version=version, is_held_back=False)
    execute_core(db, seen)


def is_held_back_for(user_id: int) -> ColumnElement[bool]:
    """A condition on a task and its item: it has an edit of that manager's that was held back.

    An edit is held back if its item changed while it was being made. Only a review task has one.
    """
    is_theirs = Task.user_id == user_id
    return IS_CURRENT_TASK & is_theirs & Task.is_held_back & Task.draft.is_not(None)


def dismiss_held_back_edit(db: Session, item_id: int, user_id: int) -> None:
    held_back = update(Task).filter_by(item_id=item_id, user_id=user_id, is_held_back=True)
    execute_core(db, held_back.values(is_held_back=False))
