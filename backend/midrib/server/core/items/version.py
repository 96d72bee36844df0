"""Keeps a manager from overwriting or voiding a decision that they have not seen.

An item's version changes with its shape, its flags and all that managers have decided about it.
Votes are no part of it, since no manager's action overwrites one.
"""

import hashlib
import json
from typing import Any

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError
from midrib.server.core.items import lifecycle
from midrib.server.core.items.status import IS_BY_MEMBER, IS_CURRENT_TASK, IS_FLAG
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Item, ManagerOverrides, Member, Task

_MARKS = select(
    ManagerOverrides.review_id,
    ManagerOverrides.review_yields,
    ManagerOverrides.is_gold,
    ManagerOverrides.votes_asked,
)
_MARKS = _MARKS.add_columns(ManagerOverrides.votes_accepted, ManagerOverrides.votes_needed_then)


def version_of(db: Session, item: Item) -> str:
    current = {"item_id": item.id, "revision": item.revision}
    row = db.execute(_MARKS.filter_by(**current)).first()
    marks = list(row) if row and any(row) else None  # an empty row is as good as none
    flags = select(Task.id).filter_by(**current).outerjoin(Member, IS_BY_MEMBER).where(IS_FLAG)
    shape = item.revision, item.holes, item.foreground, item.masks, item.outlines, item.repairs
    parts = shape, marks, item.is_reviewed, sorted(db.scalars(flags))
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def refuse_if_stale(db: Session, item: Item, version_seen: str | None) -> None:
    """The item is locked."""
    if version_seen is not None and version_seen != version_of(db, item):
        raise ConflictError(
            "Nothing was done, because this item has changed since you saw it. Look at it again.",
            "stale",
        )


def note_version_seen(db: Session, item_id: int, task_id: int) -> None:
    """The holder of a review task has seen its locked item as it is now."""
    version = version_of(db, lifecycle.lock_item(db, item_id))
    seen = update(Task).filter_by(id=task_id).values(item_version=version, is_held_back=False)
    execute_core(db, seen)


def hold_back_if_stale(db: Session, task_id: int, answer: dict[str, Any]) -> ConflictError | None:
    """A review from the editor waits as its task's draft if the item has changed meanwhile."""
    item_id, seen = db.execute(select(Task.item_id, Task.item_version).filter_by(id=task_id)).one()
    item = lifecycle.lock_item(db, item_id)
    # A task from before versions were kept has none, and only a review can be lost by it.
    if seen == version_of(db, item) or (seen is None and not item.is_reviewed):
        return None
    execute_core(db, update(Task).filter_by(id=task_id).values(draft=answer, is_held_back=True))
    return ConflictError(
        "This item changed while you were editing it. Open it under Review to compare and choose.",
        "overtaken",
    )


def is_held_back_for(user_id: int) -> ColumnElement[bool]:
    """Of a task and its item: it has an edit for which that manager has yet to choose."""
    is_theirs = (Task.user_id == user_id) & (Task.kind == "review")
    return IS_CURRENT_TASK & is_theirs & Task.is_held_back & Task.draft.is_not(None)


def dismiss_held_back_edit(db: Session, item_id: int, user_id: int) -> None:
    held = update(Task).filter_by(item_id=item_id, user_id=user_id, is_held_back=True)
    execute_core(db, held.values(is_held_back=False))
