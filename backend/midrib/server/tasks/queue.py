"""Hands each item to as many different people as it needs votes, and to no more."""

from datetime import timedelta

from sqlalchemy import ColumnElement, ScalarSelect, Select, case, exists, func, select, update
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.database import now
from midrib.server.datasets.tables import Dataset
from midrib.server.items.actions import lock_item
from midrib.server.items.tables import Item
from midrib.server.tasks.schemas import Workload
from midrib.server.tasks.tables import Task, TaskKind

_WORKABLE = ("open", "outlining")


def next_task(
    db: Session, user: User, dataset: Dataset, lease: timedelta, after: int | None = None
) -> Task | None:
    """The user's open task or a new one, other than the task `after`."""
    # Two requests of one person take turns, or each would be given a task.
    db.get_one(User, user.id, with_for_update={"key_share": True}, populate_existing=True)
    own = _own_tasks(user, dataset).where(Task.state == "open", Item.state.in_(_WORKABLE))
    # Pruning first, which is where someone who has just outlined goes on.
    for task in db.scalars(own.where(Task.id != after).order_by(Task.kind.desc(), Task.id)).all():
        attempt = db.begin_nested()
        if renew_lease(db, task, lock_item(db, task.item_id), dataset, lease):
            attempt.commit()
            return task
        attempt.rollback()

    # Others' outlines are pruned before one's own, so that a fresh pair of eyes sees each.
    has_outlined = exists().where(
        Task.item_id == Item.id, Task.user_id == user.id, Task.kind == "outline"
    )
    return (
        _lease_new(db, user, dataset, lease, "prune", ~has_outlined)
        or _lease_new(db, user, dataset, lease, "outline")
        or _lease_new(db, user, dataset, lease, "prune")
    )


def _lease_new(
    db: Session,
    user: User,
    dataset: Dataset,
    lease: timedelta,
    kind: TaskKind,
    *conditions: ColumnElement[bool],
) -> Task | None:
    state = "outlining" if kind == "outline" else "open"
    wanted = (
        select(Item.id)
        .filter_by(dataset_id=dataset.id, state=state)
        .where(~_has_task(user), _has_room(user.id, dataset), *conditions)
        .order_by(Item.id)
        .limit(1)
    )
    while True:
        # Rolling back frees the lock on an item that turns out full. Holding it while waiting
        # for another could deadlock.
        attempt = db.begin_nested()
        item_id = db.scalar(wanted.with_for_update(key_share=True, skip_locked=True))
        # No row may only mean that others have the last ones locked for a moment.
        item_id = item_id or db.scalar(wanted)
        if item_id is None:
            attempt.rollback()
            return None
        item = lock_item(db, item_id)
        task = _new_task(item, user.id, kind, lease)
        # The count above may predate the lock, so count again.
        if item.state == state and has_room(db, item, task, dataset):
            db.add(task)
            attempt.commit()
            return task
        attempt.rollback()


def _new_task(item: Item, user_id: int, kind: TaskKind, lease: timedelta) -> Task:
    return Task(
        dataset_id=item.dataset_id,
        item_id=item.id,
        revision=item.revision,
        user_id=user_id,
        kind=kind,
        leased_until=now() + lease,
    )


def last_outline_task(db: Session, item: Item) -> Task | None:
    answered = select(Task).filter_by(item_id=item.id, kind="outline", state="submitted")
    return db.scalar(answered.order_by(Task.revision.desc()).limit(1))


def reserve_for_outliner(db: Session, item: Item, lease: timedelta) -> None:
    """Hold a place on a locked item that has just opened, before anyone else can take it."""
    outline_task = last_outline_task(db, item)
    if outline_task and outline_task.revision == item.revision - 1:
        db.add(_new_task(item, outline_task.user_id, "prune", lease))


def has_room(db: Session, item: Item, task: Task, dataset: Dataset) -> bool:
    """Whether others leave the task a place on its locked item."""
    if task.kind == "outline" and item.state != "outlining":
        return False
    return bool(db.scalar(select(_has_room(task.user_id, dataset)).where(Item.id == item.id)))


def renew_lease(db: Session, task: Task, item: Item, dataset: Dataset, lease: timedelta) -> bool:
    """A lease that has ended can be taken up again while the locked item has room."""
    db.refresh(task)
    if task.state != "open" or task.revision != item.revision:
        return False
    if not has_room(db, item, task, dataset):
        return False
    task.leased_until = max(task.leased_until, now() + lease)
    return True


def reopen_skipped(db: Session, user: User, dataset: Dataset) -> None:
    """Their leases have ended, so they hold no place until they are taken up."""
    skipped = update(Task).filter_by(dataset_id=dataset.id, user_id=user.id, state="skipped")
    db.execute(skipped.values(state="open"))


def count_workload(db: Session, user: User, dataset: Dataset) -> Workload:
    undone = ~_has_task(user, Task.state != "open")
    room = _has_room(user.id, dataset)
    items = select(func.count().filter(room), func.count().filter(~room)).select_from(Item)
    remaining, held = db.execute(items.where(*_open_items(dataset), undone)).one()
    own = _own_tasks(user, dataset).with_only_columns(
        func.count().filter(Task.state == "submitted", Task.kind == "prune"),
        func.count().filter(Task.state == "skipped", Item.state.in_(_WORKABLE)),
        maintain_column_froms=True,
    )
    done, skipped = db.execute(own).one()
    outlines = select(func.count()).where(Task.dataset_id == dataset.id, Task.user_id == user.id)
    outlined = db.scalar(outlines.where(Task.state == "submitted", Task.kind == "outline")) or 0
    preparing = select(func.count()).where(Item.dataset_id == dataset.id, Item.state == "preparing")
    return Workload(
        done=done + outlined,
        outlined=outlined,
        remaining=remaining,
        held_by_others=held,
        skipped=skipped,
        preparing=db.scalar(preparing) or 0,
    )


def answered_tasks(user: User, dataset: Dataset) -> Select[Task]:
    """Those that can still be corrected."""
    is_unvoted_outline = (Task.kind == "outline") & (Item.votes == 0) & (Item.state != "outlining")
    return (
        select(Task)
        .join(Item)
        .where(Task.dataset_id == dataset.id, Task.user_id == user.id, Task.state == "submitted")
        .where((Item.revision == Task.revision) | is_unvoted_outline)
        .order_by(Task.id.desc())
    )


def _own_tasks(user: User, dataset: Dataset) -> Select[Task]:
    return (
        select(Task)
        .join(Item, (Item.id == Task.item_id) & (Item.revision == Task.revision))
        .where(Task.dataset_id == dataset.id, Task.user_id == user.id)
    )


def _open_items(dataset: Dataset) -> tuple[ColumnElement[bool], ...]:
    return Item.dataset_id == dataset.id, Item.state.in_(_WORKABLE)


def _has_task(user: User, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(
        Task.item_id == Item.id,
        Task.revision == Item.revision,
        Task.user_id == user.id,
        *conditions,
    )


def _has_room(user_id: int, dataset: Dataset) -> ColumnElement[bool]:
    places = case((Item.state == "outlining", 1), else_=dataset.votes_needed)
    return Item.votes + _leases_of_others(user_id) < places


def _leases_of_others(user_id: int) -> ScalarSelect[int]:
    return (
        select(func.count())
        .where(Task.item_id == Item.id, Task.revision == Item.revision, Task.user_id != user_id)
        .where(Task.state == "open", Task.leased_until > now())
        .correlate(Item)
        .scalar_subquery()
    )
