"""An item has a place for each vote that it needs. Votes and live leases fill them."""

from datetime import timedelta

from sqlalchemy import ColumnElement, case, exists, func, select
from sqlalchemy.orm import Session

from midrib.server.database import now
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.tasks.tables import PLACED, Task, TaskKind

WORKABLE = ("open", "outlining")
IS_CURRENT = (Item.id == Task.item_id) & (Item.revision == Task.revision)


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
    return bool(db.scalar(select(leaves_room(task.user_id, dataset)).where(Item.id == item.id)))


def renew_lease(db: Session, task: Task, item: Item, dataset: Dataset, lease: timedelta) -> bool:
    """A lease that has ended can be taken up again while the locked item has room."""
    if task.state != "open" or task.revision != item.revision:
        return False
    if not has_room(db, item, task, dataset):
        return False
    task.leased_until = max(task.leased_until, now() + lease)
    return True


def has_task(user_id: int, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(IS_CURRENT, Task.user_id == user_id, *conditions).correlate(Item)


def is_live_lease() -> ColumnElement[bool]:
    return (Task.state == "open") & (Task.leased_until > now()) & Task.kind.in_(PLACED)


def leaves_room(user_id: int, dataset: Dataset) -> ColumnElement[bool]:
    others = select(func.count()).where(IS_CURRENT, Task.user_id != user_id, is_live_lease())
    places = case((Item.state == "outlining", 1), else_=dataset.votes_needed + Item.extra_votes)
    return Item.votes + others.correlate(Item).scalar_subquery() < places
