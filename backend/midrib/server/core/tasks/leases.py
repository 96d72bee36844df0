"""An item has a place for each vote that it wants, or one for its outline. A lease holds one."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, insert, select, true, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import BusyError
from midrib.server.core.items import lifecycle
from midrib.server.core.items.outlines import last_outline_task
from midrib.server.core.items.status import has_task
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.database import NOW, execute_core, for_update, inline_integer, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import PLACED, Item, Member, Task, TaskKind

_LAPSED = select(Task.item_id).where(Task.holds_place == true(), Task.leased_until <= NOW)
_WITH_LAPSED = for_update(
    select(Item.id).where(Item.id.in_(_LAPSED.limit(inline_integer(lifecycle.CHUNK)))),
    skip_locked=True,
)
_IF_FREE = for_update(select(Item.id).where(Item.id == bindparam("id")), skip_locked=True)
_NEW = Prepared(insert(Task).returning(Task.id))
_OPEN = update(Task).where(Task.id == bindparam("task_id"), Task.state == "open")
_HOLDING = Prepared(_OPEN.where(Task.holds_place).returning(Task.id))
_UNENDED = Prepared(
    _OPEN.where(Task.dataset_id == bindparam("own_dataset"), Task.user_id == bindparam("own_user"))
    .where(Task.holds_place, Task.leased_until > NOW)
    .returning(Task.id)
)


def new_task(
    db: Session,
    dataset_id: int,
    item_id: int,
    revision: int,
    user_id: int,
    kind: TaskKind,
    until: datetime,
) -> int:
    """If its kind takes a place, the item is locked and has one free."""
    own = {"dataset_id": dataset_id, "item_id": item_id, "revision": revision, "user_id": user_id}
    inserted = _NEW.first(db, **own, kind=kind, leased_until=until, holds_place=kind in PLACED)
    task_id: int = inserted.id
    if kind in PLACED:
        lifecycle.refresh_status(db, [item_id])
    return task_id


def review_task(db: Session, item: Item, reviewer_id: int) -> Task:
    """The manager's review task on a locked item. It is made if they have none yet."""
    turn = {"item_id": item.id, "revision": item.revision, "user_id": reviewer_id}
    return db.scalar(select(Task).filter_by(**turn, kind="review")) or db.get_one(
        Task, new_task(db, item.dataset_id, item.id, item.revision, reviewer_id, "review", now())
    )


def free_expired_slots(db: Session) -> bool:
    """Done on a timer, and at once for whoever finds no free place. False if there were none."""
    return bool(lifecycle.refresh_status(db, execute_core(db, _WITH_LAPSED).scalars().all()))


def has_room(db: Session, task: TaskRow) -> bool:
    """Whether an open task can be answered. Its item is locked, unless the task holds its place."""
    if task.holds_place or task.kind not in PLACED:
        return True
    (facts,) = lifecycle.refresh_status(db, [task.item_id])
    if task.kind == "outline":
        return facts.stored.offer == "outline" and facts.case.revision == task.revision
    places = max(facts.stored.votes_wanted, facts.case.votes_needed)
    return facts.case.revision == task.revision and facts.stored.votes + len(facts.holders) < places


def extend(db: Session, membership: Membership, task_id: int, lease: timedelta) -> bool:
    """False unless it is the person's, and holds a place on a lease that has not ended."""
    own = {"task_id": task_id, "own_dataset": membership.dataset_id, "own_user": membership.user_id}
    return bool(_UNENDED.run(db, **own, leased_until=now() + lease))


def renew(db: Session, task: TaskRow, lease: timedelta) -> TaskRow | None:
    """A lease that has ended takes a place anew, if there is one. Only that locks the item."""
    if task.state != "open" or not task.is_current:
        return None
    renewed = task._replace(leased_until=max(task.leased_until, now() + lease))
    own = {"task_id": task.id, "leased_until": renewed.leased_until}
    if task.kind not in PLACED:
        execute_core(db, _OPEN, **own)
    elif task.leased_until <= now() or not _HOLDING.run(db, **own):
        if not execute_core(db, _IF_FREE, id=task.item_id).first():
            raise BusyError
        if not has_room(db, task._replace(holds_place=False)):
            return None
        execute_core(db, _OPEN, **own, holds_place=True)
        lifecycle.refresh_status(db, [task.item_id])
    return renewed


def reserve_for_outliner(db: Session, item_id: int, outlined: int, lease: timedelta) -> None:
    """Holds a place on a locked item that has just come from its revision `outlined`."""
    outline_task, item = last_outline_task(db, item_id), lifecycle.lock_item(db, item_id)
    if outline_task and outline_task.revision == outlined and item.offer == "prune":
        user_id, until = outline_task.user_id, now() + lease
        if not db.scalar(select(has_task(user_id)).where(Item.id == item_id)):
            new_task(db, item.dataset_id, item_id, item.revision, user_id, "prune", until)


def end_leases(db: Session, member: Member) -> None:
    """Their drafts stay, and an answer is still taken while its item has room."""
    held = update(Task).filter_by(dataset_id=member.dataset_id, user_id=member.user_id)
    execute_core(db, held.filter_by(state="open").values(leased_until=now()))
