"""A task is its holder's alone, for as long as they may work on its dataset."""

from dataclasses import dataclass
from functools import cache

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.database import has_rivals, locking
from midrib.server.datasets.access import Seat, visible_to, working
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.members.tables import Member
from midrib.server.problems import ForbiddenError, NotFoundError
from midrib.server.tasks.tables import Task

_IS_OWN = (Task.id == bindparam("task_id")) & (Task.user_id == bindparam("user_id"))
_ITEM_ID = select(Task.item_id).where(_IS_OWN).scalar_subquery()
_LOCK = locking(select(Item.id).where(Item.id == _ITEM_ID))


@dataclass(frozen=True)
class Held:
    """A task, with its item and its holder's seat."""

    task: Task
    item: Item
    seat: Seat

    @property
    def dataset(self) -> Dataset:
        return self.seat.dataset

    @property
    def is_excluded(self) -> bool:
        member = self.seat.member
        return member is not None and member.is_excluded and self.task.kind != "review"


def own_task(db: Session, user: User, task_id: int) -> Held:
    row = db.execute(_own(user.is_admin), {"task_id": task_id, "user_id": user.id}).first()
    if row is None:
        raise NotFoundError("You have no such task.")
    dataset, member, task, item = row
    seat = working(Seat(user, dataset, member))
    if task.kind == "review" and seat.role != "manager":
        raise ForbiddenError("Only a manager of this dataset may review.")
    return Held(task, item, seat)


def hold_task(db: Session, user: User, task_id: int) -> Held:
    """Locks the item first, so that all that is read after it is still true."""
    if has_rivals(db):
        db.connection().execute(_LOCK, {"task_id": task_id, "user_id": user.id}).close()
    return own_task(db, user, task_id)


@cache
def _own(is_admin: bool) -> Select[Dataset, Member, Task, Item]:
    found = visible_to(is_admin, deleted=False).with_only_columns(Dataset, Member, Task, Item)
    found = found.join_from(Dataset, Task, Task.dataset_id == Dataset.id)
    return found.join_from(Task, Item, Item.id == Task.item_id).where(_IS_OWN)
