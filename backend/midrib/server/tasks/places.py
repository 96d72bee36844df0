"""An item has a place for each vote that it needs. Votes and live leases fill them."""

from datetime import timedelta

from sqlalchemy import BindParameter, ColumnElement, bindparam, case, exists, func, or_, select
from sqlalchemy.orm import Session

from midrib.server.database import NOW, now
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.tasks.tables import PLACED, Task, TaskKind

WORKABLE = ("open", "outlining")
IS_CURRENT = (Item.id == Task.item_id) & (Item.revision == Task.revision)
IS_LIVE_LEASE = (
    (Task.state == "open") & (Task.leased_until > NOW) & or_(*(Task.kind == k for k in PLACED))
)

Number = int | BindParameter[int]


def new_task(item: Item, user_id: int, kind: TaskKind, lease: timedelta) -> Task:
    return Task(
        dataset_id=item.dataset_id,
        item_id=item.id,
        revision=item.revision,
        user_id=user_id,
        kind=kind,
        leased_until=now() + lease,
        gold_id=item.review_id if kind in ("gold", "training") else None,
    )


def has_room(db: Session, item: Item, task: Task, dataset: Dataset) -> bool:
    """Whether others leave the task a place on its locked item."""
    if not task.takes_a_place:
        return True
    if task.kind == "outline" and item.state != "outlining":
        return False
    if task.id is not None and task.state == "open" and task.leased_until > now():
        # Its place was counted when it was leased. Only votes can have taken it since.
        return task.kind == "outline" or item.votes < dataset.votes_needed + item.extra_votes
    facts = {"item_id": item.id, "user_id": task.user_id, "votes_needed": dataset.votes_needed}
    return bool(db.scalar(_HAS_ROOM, facts))


def renew_lease(db: Session, task: Task, item: Item, dataset: Dataset, lease: timedelta) -> bool:
    """A lease that has ended can be taken up again while the locked item has room."""
    if task.state != "open" or task.revision != item.revision:
        return False
    if not has_room(db, item, task, dataset):
        return False
    task.leased_until = max(task.leased_until, now() + lease)
    return True


def has_task(user_id: Number, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(IS_CURRENT, Task.user_id == user_id, *conditions).correlate(Item)


def leaves_room(user_id: Number, votes_needed: Number) -> ColumnElement[bool]:
    others = select(func.count()).where(IS_CURRENT, Task.user_id != user_id, IS_LIVE_LEASE)
    places = case((Item.state == "outlining", 1), else_=Item.extra_votes + votes_needed)
    return Item.votes + others.correlate(Item).scalar_subquery() < places


_HAS_ROOM = select(leaves_room(bindparam("user_id"), bindparam("votes_needed"))).where(
    Item.id == bindparam("item_id")
)
