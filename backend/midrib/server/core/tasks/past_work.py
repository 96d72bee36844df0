"""Counts the work that a person has done, including their work on items that have been deleted."""

from sqlalchemy import ColumnElement, ScalarSelect, func, insert, select
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.tasks.kinds import IS_WORK, kind_where
from midrib.server.store.database import execute_core, now
from midrib.server.store.tables import DeletedWork, Task


def keep_work_totals(db: Session, which: ColumnElement[bool]) -> None:
    """Call it before deleting the tasks, so that people keep their count, time and gold score."""
    keys = Task.dataset_id, Task.user_id, Task.kind
    sums = select(*keys, func.count().label("answers"), func.count(Task.agreement).label("scores"))
    sums = sums.add_columns(func.coalesce(func.sum(Task.active_ms), 0).label("active_ms"))
    sums = sums.add_columns(func.coalesce(func.sum(Task.agreement), 0.0).label("score_sum"))
    sums = sums.where(which, Task.state == "submitted", ~Task.is_carried)
    if rows := [row._asdict() for row in execute_core(db, sums.group_by(*keys))]:
        db.execute(insert(DeletedWork), rows)


def deleted_answers(
    dataset_id: int | ColumnElement[int], user_id: int | ColumnElement[int]
) -> ScalarSelect[int]:
    """The number of the person's answers to deleted items that count as work."""
    answers = select(func.coalesce(func.sum(DeletedWork.answers), 0))
    answers = answers.where(DeletedWork.dataset_id == dataset_id, DeletedWork.user_id == user_id)
    is_work = kind_where(lambda kind: kind.counts_as_work, DeletedWork.kind)
    return answers.where(is_work).scalar_subquery()


def count_done(db: Session, dataset_id: int, user_id: int, *, counting_leases: bool = False) -> int:
    """The number of tasks that count towards the person's cap."""
    is_counted = (Task.state == "submitted") & ~Task.is_carried
    if counting_leases:
        is_counted |= (Task.state == "open") & (Task.leased_until > now())
    count = select(func.count(Task.id) + deleted_answers(dataset_id, user_id))
    count = count.where(Task.dataset_id == dataset_id, Task.user_id == user_id)
    return db.scalar(count.where(IS_WORK, is_counted)) or 0


def is_capped(db: Session, membership: Membership, *, counting_leases: bool = False) -> bool:
    return membership.cap is not None and membership.cap <= count_done(
        db, membership.dataset_id, membership.user_id, counting_leases=counting_leases
    )
