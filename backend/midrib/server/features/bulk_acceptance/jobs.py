"""Declares the job that accepts a model's proposals in bulk, or undoes that."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from midrib.server.jobs.kinds import LONGEST, JobKind, Subject
from midrib.server.store.tables import BulkAcceptance


class BulkAcceptanceOrder(Subject, frozen=True):
    user_id: int  # the manager's, which the row does not keep
    accepts_empty: bool = False
    accepts_own: bool = False


def _fail(db: Session, order: BulkAcceptanceOrder, reason: str) -> None:
    db.execute(update(BulkAcceptance).filter_by(id=order.id).values(state="failed", failure=reason))


BULK_ACCEPTANCE = JobKind(
    "bulk_acceptance",
    BulkAcceptanceOrder,
    handler="midrib.server.features.bulk_acceptance.bulk_acceptance_job:accept_or_undo",
    about=BulkAcceptance,
    queue="export",
    time_limit=LONGEST,
    attempts=10,
    on_failure=_fail,
)
