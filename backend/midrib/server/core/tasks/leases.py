"""Makes tasks and keeps their leases.

An item has a slot for each vote that it wants, or one slot for its outline. A task holds its slot
for as long as its lease lasts.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from types import MappingProxyType
from typing import Any, NamedTuple

from sqlalchemy import bindparam, insert, select, true, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import BusyError
from midrib.server.core.items import lifecycle
from midrib.server.core.tasks.kind_spec import KindSpec
from midrib.server.core.tasks.kinds import KINDS, Answer, review
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.database import (
    NOW,
    execute_core,
    for_update,
    has_concurrent_writers,
    inline_integer,
    now,
)
from midrib.server.store.prepared import Prepared, is_among
from midrib.server.store.tables import Item, Member, Task

_EXPIRED = select(Task.item_id).where(Task.holds_slot == true(), Task.leased_until <= NOW)
_LOCK_ITEMS_WITH_EXPIRED = for_update(
    select(Item.id).where(Item.id.in_(_EXPIRED.limit(inline_integer(lifecycle.CHUNK)))),
    skip_locked=True,
)
_LOCK_FREE_ITEMS = for_update(select(Item.id).where(is_among(Item.id, "ids")), skip_locked=True)
_INSERT = Prepared(insert(Task).values(holds_slot=bindparam("holds_slot")).returning(Task.id))
_UPDATE_OPEN = update(Task).where(Task.id == bindparam("task_id"), Task.state == "open")
_UPDATE_IF_HOLDING = Prepared(_UPDATE_OPEN.where(Task.holds_slot).returning(Task.id))
_IS_THEIRS = (Task.dataset_id == bindparam("dataset")) & (Task.user_id == bindparam("holder"))
_IS_NAMED = is_among(Task.id, "ids")
_EXTEND = (
    update(Task)
    .where(_IS_THEIRS, Task.state == "open", Task.holds_slot, Task.leased_until > NOW)
    .returning(Task.id)
)
_EXTEND_ONE = Prepared(_EXTEND.where(Task.id == bindparam("task_id")))
_EXTEND_SEVERAL = Prepared(_EXTEND.where(_IS_NAMED))
_LOCK_THEIR_ITEMS = for_update(
    select(Item.id)
    .where(Item.id.in_(select(Task.item_id).where(_IS_THEIRS, _IS_NAMED)))
    .order_by(Item.id)
)
_END_THEIR_LEASES = (
    update(Task)
    .where(_IS_THEIRS, _IS_NAMED, (Task.state == "open") | Task.holds_slot)
    .values(leased_until=NOW, holds_slot=False)
    .returning(Task.item_id)
)

# A task that the browser has only loaded ahead must not keep its slot from others for long.
_AHEAD_LEASE = timedelta(seconds=30)


class NewTask(NamedTuple):
    item_id: int
    revision: int
    kind: KindSpec[Answer]
    target_count: int = 1  # the tiles that it takes in a grid
    label: str = ""  # a batch is sorted by it
    columns: Mapping[str, Any] = MappingProxyType({})  # any that only its kind has


def ahead_lease(lease: timedelta) -> timedelta:
    return min(_AHEAD_LEASE, lease)


def new_task(
    db: Session,
    dataset_id: int,
    item_id: int,
    revision: int,
    user_id: int,
    kind: KindSpec[Answer],
    until: datetime,
) -> int:
    return new_tasks(db, dataset_id, user_id, [NewTask(item_id, revision, kind)], until)[0]


def new_tasks(
    db: Session, dataset_id: int, user_id: int, tasks: Sequence[NewTask], until: datetime
) -> list[int]:
    """If a kind takes a slot, the caller has locked the item and seen that one is free."""
    shared = {"dataset_id": dataset_id, "user_id": user_id, "leased_until": until}
    rows = [
        {"item_id": task.item_id, "revision": task.revision, "kind": task.kind.name}
        | {"holds_slot": task.kind.slot is not None, **shared, **task.columns}
        for task in tasks
    ]
    ids = [inserted.id for inserted in _INSERT.run_each(db, rows)]
    lifecycle.refresh_status(db, [task.item_id for task in tasks if task.kind.slot])
    return ids


def lock_or_retry(db: Session, item_ids: set[int]) -> None:
    """Locks items without waiting, for a transaction that may hold others already."""
    if item_ids and len(execute_core(db, _LOCK_FREE_ITEMS, ids=[*item_ids]).all()) < len(item_ids):
        raise BusyError


def lock_items_of(db: Session, membership: Membership, task_ids: Collection[int]) -> None:
    """Locks the items of those among the tasks that are the person's."""
    if has_concurrent_writers(db):
        execute_core(db, _LOCK_THEIR_ITEMS, **_ids_of(membership), ids=[*task_ids]).close()


def hand_back(db: Session, membership: Membership, task_ids: Collection[int]) -> None:
    """Ends leases. The person gets those tasks again first, if their items still have room."""
    lock_items_of(db, membership, task_ids)
    ended = execute_core(db, _END_THEIR_LEASES, **_ids_of(membership), ids=[*task_ids])
    lifecycle.refresh_status(db, ended.scalars().all())


def review_task(db: Session, item: Item, reviewer_id: int) -> Task:
    """The manager's review task on a locked item. It is made if they have none yet."""
    found = select(Task).filter_by(item_id=item.id, revision=item.revision, user_id=reviewer_id)
    if task := db.scalar(found.filter_by(kind=review.KIND.name)):
        return task
    task_id = new_task(db, item.dataset_id, item.id, item.revision, reviewer_id, review.KIND, now())
    return db.get_one(Task, task_id)


def free_expired_slots(db: Session) -> bool:
    """Returns whether there were any. It runs on a timer, and for whoever finds no free slot."""
    item_ids = execute_core(db, _LOCK_ITEMS_WITH_EXPIRED).scalars().all()
    return bool(lifecycle.refresh_status(db, item_ids))


def has_room(db: Session, task: TaskRow, *, is_answered: bool = True) -> bool:
    """Whether an open task can be answered. Its item is locked, unless the task holds a slot."""
    slot = KINDS[task.kind].slot
    if task.holds_slot or slot is None:
        return True
    (item,) = lifecycle.refresh_status(db, [task.item_id])
    # A vote that cannot change the decision is taken once it is made, but is not asked for.
    if item.decision_inputs.stop_early and not is_answered and item.stored.offer != task.kind:
        return False
    return item.decision_inputs.revision == task.revision and slot.is_free(item)


def extend(
    db: Session, membership: Membership, task_ids: Sequence[int], lease: timedelta
) -> set[int]:
    """Extends those leases that are the person's, hold a slot and have not expired."""
    change = {**_ids_of(membership), "leased_until": now() + lease}
    if len(task_ids) == 1:
        return {row.id for row in _EXTEND_ONE.run(db, task_id=task_ids[0], **change)}
    return {row.id for row in _EXTEND_SEVERAL.run(db, ids=task_ids, **change)}


def renew(db: Session, task: TaskRow, lease: timedelta) -> TaskRow | None:
    """Returns the task with its new lease, or None if it cannot have one.

    An expired lease needs a free slot again. Only in that case is the item locked.
    """
    if task.state != "open" or not task.is_current:
        return None
    renewed = task._replace(leased_until=max(task.leased_until, now() + lease))
    change = {"task_id": task.id, "leased_until": renewed.leased_until}
    if KINDS[task.kind].slot is None:
        execute_core(db, _UPDATE_OPEN, **change)
    elif task.leased_until <= now() or not _UPDATE_IF_HOLDING.run(db, **change):
        lock_or_retry(db, {task.item_id})
        if not has_room(db, task._replace(holds_slot=False), is_answered=False):
            return None
        execute_core(db, _UPDATE_OPEN.values(holds_slot=True), **change)
        lifecycle.refresh_status(db, [task.item_id])
        # The targets that it asks for depend on who else is at work by now.
        return renewed._replace(unasked=db.scalar(select(Task.unasked).filter_by(id=task.id)))
    return renewed


def end_leases(db: Session, member: Member) -> None:
    """The member's drafts stay, and an answer is still taken while its item has room."""
    tasks = update(Task).filter_by(dataset_id=member.dataset_id, user_id=member.user_id)
    execute_core(
        db, tasks.where((Task.state == "open") | Task.holds_slot).values(leased_until=now())
    )


def _ids_of(membership: Membership) -> dict[str, int]:
    return {"dataset": membership.dataset_id, "holder": membership.user_id}
