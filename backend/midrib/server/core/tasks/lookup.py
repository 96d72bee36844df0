"""Finds a task for its holder. Nobody else can reach it, nor can they once they may not work."""

from collections.abc import Collection, Mapping
from functools import cache

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import (
    Membership,
    lost_access_error,
    read_membership,
    require_can_work,
    visible_memberships,
)
from midrib.server.core.errors import ForbiddenError, NotFoundError
from midrib.server.core.tasks.kinds import KINDS
from midrib.server.core.tasks.task_row import (
    MEMBERS_TASKS,
    TaskRow,
    read_task_rows,
    with_task_columns,
)
from midrib.server.store.database import for_update
from midrib.server.store.prepared import Prepared, is_among
from midrib.server.store.tables import Dataset, Item, Member, Task

_MEMBERS_TASK = Prepared(with_task_columns(MEMBERS_TASKS.where(Task.id == bindparam("id"))))
_MEMBERS_TASKS = with_task_columns(MEMBERS_TASKS.where(is_among(Task.id, "ids")).order_by(Task.id))
_READ_MEMBERS_TASKS = Prepared(_MEMBERS_TASKS)
_LOCK_MEMBERS_TASKS = Prepared(for_update(_MEMBERS_TASKS, Task))
_NO_SUCH_TASK = "You have no such task."


def callers_task(
    db: Session, user: Identity, task_id: int, *, locks: bool = False
) -> tuple[Membership, TaskRow]:
    """With `locks`, the member, the item and the task are locked, so what is read stays true."""
    ids = {"user_id": user.id, "id": task_id}
    rows = _task_with_membership(user.is_admin, locks_member=locks, locks=locks).run(db, **ids)
    if locks and user.is_admin and not rows:  # an admin need not be a member
        rows = _task_with_membership(True, locks_member=False, locks=True).run(db, **ids)
    if not rows:
        dataset_id = db.scalar(select(Task.dataset_id).filter_by(**ids))
        raise lost_access_error(db, user, dataset_id) or NotFoundError(_NO_SUCH_TASK)
    membership = read_membership(rows[0])
    return membership, _require_allowed(membership, *read_task_rows(rows))


def task_of(db: Session, membership: Membership, task_id: int) -> TaskRow:
    ids = {"dataset_id": membership.dataset_id, "user_id": membership.user_id, "id": task_id}
    if not (rows := _MEMBERS_TASK.run(db, **ids)):
        raise NotFoundError(_NO_SUCH_TASK)
    return _require_allowed(membership, *read_task_rows(rows))


def tasks_of(
    db: Session, membership: Membership, task_ids: Collection[int], *, locks: bool = False
) -> dict[int, TaskRow]:
    """Those among the tasks that are the person's, by id. `locks` needs their items locked."""
    ids = {"dataset_id": membership.dataset_id, "user_id": membership.user_id, "ids": [*task_ids]}
    found = _LOCK_MEMBERS_TASKS if locks else _READ_MEMBERS_TASKS
    tasks = read_task_rows(found.run(db, **ids)) if task_ids else []
    return {task.id: task for task in tasks}


def allowed_task(membership: Membership, tasks: Mapping[int, TaskRow], task_id: int) -> TaskRow:
    """Takes one of `tasks_of`, or raises the error that `task_of` would."""
    if task_id not in tasks:
        raise NotFoundError(_NO_SUCH_TASK)
    return _require_allowed(membership, tasks[task_id])


def _require_allowed(membership: Membership, task: TaskRow) -> TaskRow:
    if require_can_work(membership).role != "manager" and KINDS[task.kind].is_for_managers:
        raise ForbiddenError(f"Only a manager of this dataset may have a {task.kind} task.")
    return task


@cache
def _task_with_membership(is_admin: bool, *, locks_member: bool, locks: bool) -> Prepared:
    found = with_task_columns(
        visible_memberships(is_admin, False, locks_member)
        .join(Task, Task.dataset_id == Dataset.id)
        .where(Task.id == bindparam("id"), Task.user_id == bindparam("user_id"))
    )
    locked_tables = (Member, Item, Task) if locks_member else (Item, Task)
    return Prepared(for_update(found, *locked_tables) if locks else found)
