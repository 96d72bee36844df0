"""Hands each item to as many different people as it needs votes, and to no more."""

import random
from datetime import timedelta

from sqlalchemy import Select, bindparam, select, update
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.database import has_rivals, mark_locks
from midrib.server.datasets.access import Seat
from midrib.server.datasets.tables import Dataset
from midrib.server.items.states import lock_item
from midrib.server.items.tables import Item
from midrib.server.members.actions import lock_own_member
from midrib.server.members.tables import Member
from midrib.server.tasks import places
from midrib.server.tasks.search import Wish, first_wanted
from midrib.server.tasks.tables import WORK, Task
from midrib.server.tasks.workload import obstacle_of
from midrib.server.training import actions as training

_OPEN_TASKS = (
    select(Task)
    .filter_by(dataset_id=bindparam("dataset_id"), user_id=bindparam("user_id"), state="open")
    .join(Item, places.IS_CURRENT)
    .where(
        (Task.kind == "gold")
        | (Task.kind == "prune") & (Item.state == "open")
        | (Task.kind == "outline") & (Item.state == "outlining")
    )
    # Pruning first, which is where someone who has just outlined goes on.
    .order_by(Task.kind == "outline", Task.id)
)
# Others' outlines are pruned before one's own, so that a fresh pair of eyes sees each.
_WISHES_FOR_PHOTOGRAPHS = (Wish("prune", not_own_outline=True), Wish("outline"), Wish("prune"))
_WISHES_FOR_SHAPES = (Wish("prune"), Wish("outline"))


def next_task(db: Session, seat: Seat, lease: timedelta, after: int | None = None) -> Task | None:
    """The person's open task or a new one, other than the task `after`."""
    if seat.dataset.is_study:
        return None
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
    if is_tested and first_wanted(db, member, dataset, Wish("prune"), locks=False):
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
    own = db.scalars(_OPEN_TASKS, {"dataset_id": dataset.id, "user_id": member.user_id}).all()
    for task in (task for task in own if task.id != after):
        free_lock = mark_locks(db)
        item = lock_item(db, task.item_id)
        db.refresh(task)
        if places.renew_lease(db, task, item, dataset, lease):
            return task
        free_lock()
    return None


def _lease_next(db: Session, member: Member, dataset: Dataset, lease: timedelta) -> Task | None:
    wishes = _WISHES_FOR_PHOTOGRAPHS if dataset.shows_photographs else _WISHES_FOR_SHAPES
    return next(filter(None, (_lease(db, member, dataset, lease, wish) for wish in wishes)), None)


def _lease(
    db: Session, member: Member, dataset: Dataset, lease: timedelta, wish: Wish
) -> Task | None:
    # Holding the lock on an item that turns out full, while waiting for another, could deadlock.
    free_lock = mark_locks(db)
    while item := _lock_wanted(db, member, dataset, wish):
        task = places.new_task(item, member.user_id, wish.kind, lease)
        # The search's count may predate the lock, so count again.
        if not has_rivals(db) or (
            item.state == wish.state and places.has_room(db, item, task, dataset)
        ):
            db.add(task)
            db.flush()
            return task
        free_lock()
    return None


def _lock_wanted(db: Session, member: Member, dataset: Dataset, wish: Wish) -> Item | None:
    item = first_wanted(db, member, dataset, wish, locks=True)
    # Finding none may only mean that all are locked, and then one is worth waiting for.
    if item is None and has_rivals(db):
        item = first_wanted(db, member, dataset, wish, locks=False)
        return item and lock_item(db, item.id)
    return item
