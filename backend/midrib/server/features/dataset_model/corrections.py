"""Sums up how many corrections a dataset's outlines have needed."""

from datetime import datetime

from pydantic import Field
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from midrib.server.core.fields import Schema
from midrib.server.core.items.status import IS_BY_MEMBER
from midrib.server.store.tables import Member, StartedFrom, Submission, Task

_MOST_POINTS = 60
_RECENT = 5


class CorrectionsMean(Schema):
    pictures: int
    corrections: float = Field(description="The mean for one of these pictures.")


class CorrectionsPoint(CorrectionsMean):
    at: datetime = Field(description="When the last of these pictures was submitted.")


class Corrections(Schema):
    """An outline that was sent back, or whose sender counted no corrections, is left out."""

    timeline: list[CorrectionsPoint] = Field(
        description=f"Oldest first. Pictures share a point once there are over {_MOST_POINTS}."
    )
    recent: CorrectionsMean | None = Field(
        description=f"The last {_RECENT} pictures that began as the dataset's model proposed them."
    )
    by_start: dict[StartedFrom, CorrectionsMean]


def count_corrections(db: Session, dataset_id: int) -> Corrections:
    part = func.ntile(_MOST_POINTS).over(order_by=Submission.id).label("part")
    counted = (
        select(Task.corrections, Task.started_from, Submission.created_at, Submission.id)
        .join_from(Task, Submission, Submission.id == Task.submission_id)
        .join(Member, IS_BY_MEMBER)
        .where(Task.dataset_id == dataset_id, Task.corrections.is_not(None), ~Member.is_excluded)
        .where(Task.started_from != "earlier")
    )
    rows = counted.add_columns(part).subquery()
    latest = counted.where(Task.started_from == "model").order_by(Submission.id.desc())
    recent = db.execute(select(*_mean_of(latest.limit(_RECENT).subquery().c.corrections))).one()
    means = select(*_mean_of(rows.c.corrections))
    points = means.add_columns(func.max(rows.c.created_at).label("at")).group_by(rows.c.part)
    starts = means.add_columns(rows.c.started_from).group_by(rows.c.started_from)
    return Corrections(
        timeline=[*map(CorrectionsPoint.model_validate, db.execute(points.order_by(rows.c.part)))],
        recent=CorrectionsMean.model_validate(recent) if recent.pictures else None,
        by_start={
            row.started_from: CorrectionsMean.model_validate(row) for row in db.execute(starts)
        },
    )


def _mean_of(column: ColumnElement[int]) -> tuple[ColumnElement[int], ColumnElement[float]]:
    return func.count().label("pictures"), func.avg(column).label("corrections")
