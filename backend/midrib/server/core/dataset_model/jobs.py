"""Declares the jobs of a dataset's model. Each is about a dataset.

Whatever may bear on the model calls `check_soon`. The check looks at the dataset as it is then, and
starts the other two jobs if they have something to do.
"""

from collections.abc import Collection, Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, exists, select, update
from sqlalchemy.orm import Session

from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject, subjects
from midrib.server.store.tables import Dataset, DatasetModel, Item, Job

_HANDLERS = "midrib.server.features.dataset_model"

_HAS_MODEL = exists().where(DatasetModel.dataset_id == Dataset.id, DatasetModel.file.is_not(None))


def check_soon(db: Session, which: ColumnElement[bool]) -> None:
    """Queues a check for each of these datasets that learns, or that has a model."""
    db.flush()
    for dataset_id in db.scalars(
        select(Dataset.id).where(which, Dataset.trains_model | _HAS_MODEL)
    ):
        queue_once(db, MODEL_CHECK, dataset_id)


def check_after_change(db: Session, item_ids: Collection[int]) -> None:
    if item_ids:
        check_soon(db, Dataset.id.in_(select(Item.dataset_id).where(Item.id.in_(item_ids))))


def queue_once(db: Session, kind: JobKind[Subject], dataset_id: int) -> None:
    """A job that is waiting already is locked, so that it starts only after this transaction."""
    waiting = select(Job.id).where(kind.is_about([dataset_id]), Job.state == "queued")
    if db.scalar(waiting.limit(1).with_for_update(read=True, skip_locked=True)) is None:
        kind.add(db, subjects([dataset_id]))


def jobs_of(db: Session, dataset_id: int) -> Sequence[Job]:
    kinds = [kind.name for kind in (MODEL_CHECK, MODEL_TRAINING, MODEL_PROPOSALS)]
    return db.scalars(select(Job).where(Job.kind.in_(kinds), Job.subject_id == dataset_id)).all()


def is_model_busy(db: Session, dataset_id: int) -> bool:
    return any(job.state != "failed" for job in jobs_of(db, dataset_id))


def _fail_training(db: Session, dataset: Subject, reason: str) -> None:
    training = update(DatasetModel).filter_by(dataset_id=dataset.id, state="training")
    db.execute(training.values(state="failed", failure=reason))


MODEL_CHECK = JobKind(
    "model_check",
    Subject,
    handler=f"{_HANDLERS}.model_check_job:check_model",
    about=Dataset,
    rank=Rank.BACKLOG,
    gathers=True,
)
MODEL_TRAINING = JobKind(
    "model_training",
    Subject,
    handler=f"{_HANDLERS}.model_training_job:train_candidate",
    about=Dataset,
    queue="gpu",
    rank=Rank.ISOLATED,
    time_limit=LONGEST,
    on_failure=_fail_training,
)
MODEL_PROPOSALS = JobKind(
    "model_proposals",
    Subject,
    handler=f"{_HANDLERS}.model_proposals_job:judge_and_propose",
    about=Dataset,
    queue="gpu",
    time_limit=timedelta(hours=2),
)
