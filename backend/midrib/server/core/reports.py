"""Reports are results that a job works out on request, such as a dataset's duplicates.

Only the latest of each kind is kept. `ReportKind.latest` is the only reader, so a report from an
earlier version is brought up to date there, by the defaults of its schema.
"""

from datetime import datetime
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field
from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from midrib.server.core.errors import BusyError
from midrib.server.core.fields import Schema
from midrib.server.jobs.kinds import LONGEST, JobKind, Subject
from midrib.server.store.tables import Job, Report, ReportState

WHOLE_SITE = 0

_ReportResult = TypeVar("_ReportResult", bound=BaseModel)


class ReportView(Schema, Generic[_ReportResult]):
    state: ReportState
    failure: str | None
    created_at: datetime
    progress: float = Field(default=0, description="From 0 to 1, while it is running.")
    result: _ReportResult | None


_View = TypeVar("_View", bound=ReportView[Any])


class ReportKind(Generic[_View]):
    """Making one declares its job, whose handler calls `store_result`."""

    def __init__(
        self, name: str, view: type[_View], *, handler: str, payload: type[Subject] = Subject
    ) -> None:
        self.name, self.view = name, view
        self.job = JobKind(
            name, payload, handler=handler, queue="export", time_limit=LONGEST, on_failure=_fail
        )

    def request(self, db: Session, dataset_id: int, **details: object) -> _View:
        """Starts a new report. It replaces the earlier one, even if that is still running."""
        earlier = delete(Report).filter_by(kind=self.name, dataset_id=dataset_id)
        self.job.cancel(db, *db.scalars(earlier.returning(Report.id)))
        db.add(report := Report(kind=self.name, dataset_id=dataset_id))
        try:
            db.flush()
        except IntegrityError as error:
            raise BusyError from error
        self.job.add(db, [self.job.payload(id=report.id, **details)])
        return self.view.model_validate(report)

    def latest(self, db: Session, dataset_id: int) -> _View | None:
        report = db.scalar(select(Report).filter_by(kind=self.name, dataset_id=dataset_id))
        if report is None:
            return None
        view, (done, total) = self.view.model_validate(report), self.job.progress(db, report.id)
        view.progress = done / max(total, 1)
        return view

    def store_result(self, db: Session, report_id: int, result: BaseModel) -> None:
        this_report = update(Report).filter_by(id=report_id)
        db.execute(this_report.values(state="done", result=result.model_dump(mode="json")))


def delete_reports(db: Session, dataset_id: int) -> None:
    """Deletes a dataset's reports, after something that they name or count has been deleted."""
    gone = delete(Report).filter_by(dataset_id=dataset_id).returning(Report.kind, Report.id)
    for kind, report_id in db.execute(gone).all():
        db.execute(delete(Job).filter_by(kind=kind, subject_id=report_id))


def _fail(db: Session, report: Subject, reason: str) -> None:
    db.execute(update(Report).filter_by(id=report.id).values(state="failed", failure=reason))
