"""The jobs that preview, build and check a release, and that score detectors on it."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from midrib.server.core.reports import ReportKind
from midrib.server.features.releases.schemas import PictureMetadata, ReleaseOutlook
from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject
from midrib.server.store.tables import Evaluation, Release


def _fail_release(db: Session, release: Subject, reason: str) -> None:
    unbuilt = update(Release).filter_by(id=release.id, state="building")
    db.execute(unbuilt.values(state="failed", failure=reason))


def _fail_check(db: Session, release: Subject, reason: str) -> None:
    unread = PictureMetadata(is_checked=False, failure=reason).model_dump()
    db.execute(update(Release).filter_by(id=release.id).values(found_metadata=unread))


RELEASE = JobKind(
    "release",
    Subject,
    handler="midrib.server.features.releases.release_job:build_release",
    about=Release,
    time_limit=LONGEST,
    on_failure=_fail_release,
)
# The upgrade adds one for each release that was made while pictures kept their metadata.
RELEASE_CHECK = JobKind(
    "release_check",
    Subject,
    handler="midrib.server.features.releases.release_check_job:check_release",
    about=Release,
    rank=Rank.BACKLOG,
    time_limit=LONGEST,
    on_failure=_fail_check,
)
OUTLOOK = ReportKind(
    "outlook", ReleaseOutlook, handler="midrib.server.features.releases.outlook_job:foresee_release"
)


class BaselineJob(Subject, frozen=True):
    stream: str  # of the scratch space, where its checkpoint waits for the next attempt


def _fail_evaluation(db: Session, evaluation: Subject, reason: str) -> None:
    row = update(Evaluation).filter_by(id=evaluation.id)
    db.execute(row.values(state="failed", failure=reason))


EVALUATION = JobKind(
    "evaluation",
    Subject,
    handler="midrib.server.features.releases.results.evaluation_job:score_predictions",
    about=Evaluation,
    rank=Rank.BACKLOG,
    time_limit=LONGEST,
    on_failure=_fail_evaluation,
)
# It has more attempts, since each goes on from the last, and a restart of the worker costs one.
BASELINE = JobKind(
    "baseline",
    BaselineJob,
    handler="midrib.server.features.releases.results.baseline_job:train_baseline",
    about=Evaluation,
    queue="gpu",
    rank=Rank.ISOLATED,
    time_limit=LONGEST,
    attempts=6,
    on_failure=_fail_evaluation,
)


def cancel_result_jobs(db: Session, *evaluation_ids: int) -> None:
    for kind in (EVALUATION, BASELINE):
        kind.cancel(db, *evaluation_ids)
