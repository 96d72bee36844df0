"""Deleting an item takes nothing from what people have done: their share, time and gold score."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, ScalarSelect, func, insert, or_, select
from sqlalchemy.orm import Session

from midrib.server.store.database import execute_core, now
from midrib.server.store.tables import WORK, DeletedWork, Task


def keep_work_totals(db: Session, item_ids: Collection[int]) -> None:
    keys = Task.dataset_id, Task.user_id, Task.kind
    sums = select(*keys, func.count().label("answers"), func.count(Task.agreement).label("scores"))
    sums = sums.add_columns(func.coalesce(func.sum(Task.active_ms), 0).label("active_ms"))
    sums = sums.add_columns(func.coalesce(func.sum(Task.agreement), 0.0).label("score_sum"))
    sums = sums.where(Task.item_id.in_(item_ids), Task.state == "submitted", ~Task.is_carried)
    if rows := [row._asdict() for row in execute_core(db, sums.group_by(*keys))]:
        db.execute(insert(DeletedWork), rows)


def deleted_answers(
    dataset_id: int | ColumnElement[int], user_id: int | ColumnElement[int]
) -> ScalarSelect[int]:
    """Those that count as work."""
    own = select(func.coalesce(func.sum(DeletedWork.answers), 0))
    own = own.where(DeletedWork.dataset_id == dataset_id, DeletedWork.user_id == user_id)
    return own.where(or_(*(DeletedWork.kind == kind for kind in WORK))).scalar_subquery()


def count_done(db: Session, dataset_id: int, user_id: int, *, counting_leases: bool = False) -> int:
    """What counts towards a cap."""
    is_taken = (Task.state == "submitted") & ~Task.is_carried
    if counting_leases:
        is_taken |= (Task.state == "open") & (Task.leased_until > now())
    own = select(func.count(Task.id) + deleted_answers(dataset_id, user_id))
    own = own.where(Task.dataset_id == dataset_id, Task.user_id == user_id)
    return db.scalar(own.where(Task.kind.in_(WORK), is_taken)) or 0
