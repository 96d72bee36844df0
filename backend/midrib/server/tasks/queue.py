"""Hands each item to as many different people as it needs votes, and to no more."""

import random
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, exists, func, select, update
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.datasets.access import Seat
from midrib.server.datasets.tables import Dataset
from midrib.server.items.states import lock_item
from midrib.server.items.tables import Item
from midrib.server.members.actions import lock_own_member
from midrib.server.members.tables import Member
from midrib.server.tasks import places
from midrib.server.tasks.tables import WORK, Task, TaskKind
from midrib.server.tasks.workload import obstacle_of
from midrib.server.training import actions as training

_FRONT = 200  # open items that are searched before those past a person's bookmark
_LAST = 2**31 - 1


def next_task(db: Session, seat: Seat, lease: timedelta, after: int | None = None) -> Task | None:
    """The person's open task or a new one, other than the task `after`."""
    # Two requests of one person take turns, or each would be given a task.
    member, dataset = lock_own_member(db, seat), seat.dataset
    obstacle = obstacle_of(db, seat)
    if obstacle in ("paused", "excluded"):
        return None
    if task := training.next_training_task(db, seat, lease):
        return None if task.id == after else task
    if training.is_untrained(db, seat):
        return None
    task = _resume(db, member, dataset, lease, after)
    if task or obstacle == "capped":
        return task
    is_tested = seat.role == "annotator" and random.random() < dataset.gold_share
    # Never as the last task, which would be too easy to tell.
    if is_tested and _first_wanted(db, _wanted(member, dataset, "prune"), member, dataset):
        task = training.new_gold_task(db, member, "gold", lease)
    return task or _lease_next(db, member, dataset, lease)


def last_outline_task(db: Session, item: Item) -> Task | None:
    answered = select(Task).filter_by(item_id=item.id, kind="outline", state="submitted")
    return db.scalar(answered.order_by(Task.revision.desc()).limit(1))


def reserve_for_outliner(db: Session, item: Item, lease: timedelta) -> None:
    """Hold a place on a locked item that has just opened, before anyone else can take it."""
    outline_task = last_outline_task(db, item)
    if outline_task and outline_task.revision == item.revision - 1:
        db.add(places.new_task(item, outline_task.user_id, "prune", lease))


def reopen_skipped(db: Session, user: User, dataset: Dataset) -> None:
    """Their leases have ended, so they hold no place until they are taken up."""
    skipped = update(Task).filter_by(dataset_id=dataset.id, user_id=user.id, state="skipped")
    db.execute(skipped.where(Task.kind.in_(WORK)).values(state="open"))


def answered_tasks(user: User, dataset: Dataset) -> Select[Task]:
    """Those that can still be corrected."""
    is_unvoted_outline = (Task.kind == "outline") & (Item.votes == 0) & (Item.state != "outlining")
    return (
        select(Task)
        .join(Item, Item.id == Task.item_id)
        .where(Task.dataset_id == dataset.id, Task.user_id == user.id, Task.state == "submitted")
        .where(Task.kind.in_(WORK), (Item.revision == Task.revision) | is_unvoted_outline)
        .order_by(Task.id.desc())
    )


def _resume(
    db: Session, member: Member, dataset: Dataset, lease: timedelta, after: int | None
) -> Task | None:
    own = (
        select(Task)
        .filter_by(dataset_id=dataset.id, user_id=member.user_id, state="open")
        .join(Item, places.IS_CURRENT)
        .where(Task.kind.in_(WORK), Item.state.in_(places.WORKABLE) | (Task.kind == "gold"))
        .where(Task.id != after)
        # Pruning first, which is where someone who has just outlined goes on.
        .order_by(Task.kind == "outline", Task.id)
    )
    for task in db.scalars(own).all():
        attempt = db.begin_nested()
        item = lock_item(db, task.item_id)
        db.refresh(task)
        if places.renew_lease(db, task, item, dataset, lease):
            attempt.commit()
            return task
        attempt.rollback()
    return None


def _lease_next(db: Session, member: Member, dataset: Dataset, lease: timedelta) -> Task | None:
    pruning = _wanted(member, dataset, "prune")
    choices: list[tuple[TaskKind, Select[int]]] = [
        ("prune", pruning),
        ("outline", _wanted(member, dataset, "outline")),
    ]
    if dataset.shows_photographs:
        # Others' outlines are pruned before one's own, so that a fresh pair of eyes sees each.
        has_outlined = exists().where(
            Task.item_id == Item.id, Task.user_id == member.user_id, Task.kind == "outline"
        )
        choices = [("prune", pruning.where(~has_outlined)), choices[1], choices[0]]
    tasks = (_lease(db, member, dataset, lease, kind, wanted) for kind, wanted in choices)
    return next(filter(None, tasks), None)


def _lease(
    db: Session,
    member: Member,
    dataset: Dataset,
    lease: timedelta,
    kind: TaskKind,
    wanted: Select[int],
) -> Task | None:
    while True:
        # Rolling back frees the lock on an item that turns out full. Holding it while waiting
        # for another could deadlock.
        attempt = db.begin_nested()
        if (item_id := _first_wanted(db, wanted, member, dataset, kind)) is None:
            attempt.rollback()
            return None
        item = lock_item(db, item_id)
        task = places.new_task(item, member.user_id, kind, lease)
        # The search's count may predate the lock, so count again.
        if item.state == _state_for(kind) and places.has_room(db, item, task, dataset):
            db.add(task)
            attempt.commit()
            return task
        attempt.rollback()


def _first_wanted(
    db: Session, wanted: Select[int], member: Member, dataset: Dataset, kind: TaskKind = "prune"
) -> int | None:
    """Someone who is far ahead of the others would otherwise pass all their own votes each time."""
    # Among items in order, a gold one would stand out by its name.
    turn = Item.lot if dataset.gold_share else Item.id
    waiting = select(turn).filter_by(dataset_id=dataset.id, state=_state_for(kind)).order_by(turn)
    end_of_front = waiting.offset(_FRONT).limit(1).correlate(None)

    def first(*conditions: ColumnElement[bool]) -> int | None:
        return db.scalar(wanted.where(*conditions).order_by(turn).limit(1))

    if found := first(turn <= func.coalesce(end_of_front.scalar_subquery(), _LAST)):
        return found
    if db.scalar(end_of_front) is None:
        return None
    if found := first(turn > member.bookmark) or first(turn <= member.bookmark):
        member.bookmark = db.scalars(select(turn).where(Item.id == found)).one()
    return found


def _wanted(member: Member, dataset: Dataset, kind: TaskKind) -> Select[int]:
    waiting = select(Item.id).filter_by(dataset_id=dataset.id, state=_state_for(kind))
    return waiting.where(
        ~places.has_task(member.user_id), places.leaves_room(member.user_id, dataset)
    )


def _state_for(kind: TaskKind) -> str:
    return "outlining" if kind == "outline" else "open"
