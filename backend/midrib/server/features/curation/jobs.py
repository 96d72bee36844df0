"""The jobs that change many items at once, and that find duplicates."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from midrib.server.core.reports import ReportKind
from midrib.server.features.curation.schemas import DuplicatesReport
from midrib.server.jobs.kinds import LONGEST, JobKind, Subject
from midrib.server.store.tables import Curation


def _fail(db: Session, curation: Subject, reason: str) -> None:
    row = update(Curation).filter_by(id=curation.id)
    db.execute(row.values(state="failed", failure=reason, sheet=None))


CURATION = JobKind(
    "curation",
    Subject,
    handler="midrib.server.features.curation.curation_job:curate",
    about=Curation,
    queue="export",
    time_limit=LONGEST,
    attempts=10,
    on_failure=_fail,
)
DUPLICATES = ReportKind(
    "duplicates",
    DuplicatesReport,
    handler="midrib.server.features.curation.duplicates_job:find_duplicates",
)
