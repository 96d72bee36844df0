"""A task is its holder's alone, for as long as they may work on its dataset."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from midrib.server.store.database import locking
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Item, ItemState, Task, TaskKind, TaskState
from midrib.server.work.access import Seat, find_seat, working
from midrib.server.work.identity import Identity
from midrib.server.work.refusals import ForbiddenError, NotFoundError


class Held(NamedTuple):
    """A task, with what its holder's requests need of its item."""

    id: int
    item_id: int
    revision: int
    kind: TaskKind
    state: TaskState
    leased_until: datetime
    holds_place: bool
    submission_id: int | None
    draft: dict[str, Any] | None
    version: int
    voted_at: datetime | None
    item_revision: int
    item_state: ItemState
    name: str
    width: int
    height: int

    @property
    def is_current(self) -> bool:
        return self.revision == self.item_revision


HELD = select(
    *(getattr(Task, name) for name in Held._fields[:-5]),
    *(Item.revision, Item.state, Item.name, Item.width, Item.height),
).join_from(Item, Task, Task.item_id == Item.id)
_OWN = HELD.where(Task.id == bindparam("id"), Task.user_id == bindparam("user_id"))
_READ, _LOCK = Prepared(_OWN), Prepared(locking(_OWN, Item, Task))


def own_task(
    db: Session, user: Identity, task_id: int, *, locks: bool = False
) -> tuple[Seat, Held]:
    """`locks` takes the member, the item and the task, so that what is read stays true."""
    if (seat := find_seat(db, user, "task", task_id, locks=locks)) is None:
        raise NotFoundError("You have no such task.")
    return seat, task_of(db, seat, task_id, locks=locks)


def task_of(db: Session, seat: Seat, task_id: int, *, locks: bool = False) -> Held:
    row = (_LOCK if locks else _READ).first(db, id=task_id, user_id=seat.user_id)
    if row is None:
        raise NotFoundError("You have no such task.")
    task = Held(*row)
    if working(seat).role != "manager" and task.kind == "review":
        raise ForbiddenError("Only a manager of this dataset may review.")
    return task
