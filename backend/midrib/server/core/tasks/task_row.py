"""A task is its holder's alone, for as long as they may work on its dataset."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import (
    Membership,
    lost_access_error,
    require_can_work,
    visible_memberships,
)
from midrib.server.core.errors import ForbiddenError, NotFoundError
from midrib.server.core.items.targets import TargetRow
from midrib.server.store.database import for_update
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import (
    Dataset,
    Item,
    ItemState,
    Member,
    Target,
    Task,
    TaskKind,
    TaskState,
)


class TaskRow(NamedTuple):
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
    has_seen_outcome: bool
    item_revision: int
    item_state: ItemState
    name: str
    width: int
    height: int
    pixel_size: float | None
    unit: str
    team: int
    targets: list[TargetRow]  # of its revision

    @property
    def is_current(self) -> bool:
        return self.revision == self.item_revision


_COLUMNS = (
    *(getattr(Task, name) for name in TaskRow._fields[: TaskRow._fields.index("item_revision")]),
    *(Item.revision, Item.state, Item.name, Item.width, Item.height, Item.pixel_size, Item.unit),
    Item.team,
)
_TARGETS = [getattr(Target, name) for name in TargetRow._fields]


def with_task_columns(tasks: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Adds the columns that `held_in` reads, with a row for each target."""
    is_its = (Target.item_id == Task.item_id) & (Target.revision == Task.revision)
    with_items = tasks.add_columns(*_COLUMNS, *_TARGETS).join(Item, Item.id == Task.item_id)
    return with_items.outerjoin(Target, is_its).order_by(Target.position)


def read_task_rows(rows: Iterable[Sequence[Any]]) -> list[TaskRow]:
    tasks: dict[int, TaskRow] = {}
    for row in rows:
        task, target = row[-len(_COLUMNS) - len(_TARGETS) : -len(_TARGETS)], row[-len(_TARGETS) :]
        held = tasks.setdefault(task[0], TaskRow._make([*task, []]))
        if target[0] is not None:
            held.targets.append(TargetRow._make(target))
    return list(tasks.values())


MEMBERS_TASKS = (
    select()
    .select_from(Task)
    .where(Task.dataset_id == bindparam("dataset_id"), Task.user_id == bindparam("user_id"))
)
_ONE = Prepared(with_task_columns(MEMBERS_TASKS.where(Task.id == bindparam("id"))))


def callers_task(
    db: Session, user: Identity, task_id: int, *, locks: bool = False
) -> tuple[Membership, TaskRow]:
    """`locks` takes the member, the item and the task, so that what is read stays true."""
    rows = _with_seat(user.is_admin, locks, locks).run(db, user_id=user.id, id=task_id)
    if locks and user.is_admin and not rows:  # who need not be a member
        rows = _with_seat(True, False, True).run(db, user_id=user.id, id=task_id)
    if not rows:
        dataset_id = db.scalar(select(Task.dataset_id).filter_by(id=task_id, user_id=user.id))
        raise lost_access_error(db, user, dataset_id) or NotFoundError("You have no such task.")
    membership = Membership._make(rows[0][: len(Membership._fields)])
    return membership, _allowed(membership, *read_task_rows(rows))


def task_of(db: Session, membership: Membership, task_id: int) -> TaskRow:
    if not (
        rows := _ONE.run(
            db, dataset_id=membership.dataset_id, user_id=membership.user_id, id=task_id
        )
    ):
        raise NotFoundError("You have no such task.")
    return _allowed(membership, *read_task_rows(rows))


def _allowed(membership: Membership, task: TaskRow) -> TaskRow:
    if require_can_work(membership).role != "manager" and task.kind == "review":
        raise ForbiddenError("Only a manager of this dataset may review.")
    return task


@cache
def _with_seat(is_admin: bool, locks_member: bool, locks: bool) -> Prepared:
    memberships = visible_memberships(is_admin, False, locks_member).join(
        Task, Task.dataset_id == Dataset.id
    )
    own = with_task_columns(
        memberships.where(Task.id == bindparam("id"), Task.user_id == bindparam("user_id"))
    )
    return Prepared(for_update(own, *[Member] * locks_member, Item, Task) if locks else own)
