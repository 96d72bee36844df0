"""Declares the jobs of a dataset's model. Each is about a dataset.

Whatever may bear on the model queues a check. The check looks at the dataset as it is then, and
starts the other two jobs if they have something to do.
"""

from collections.abc import Collection, Sequence
from datetime import timedelta

from pydantic import Field
from sqlalchemy import ColumnElement, exists, select, update
from sqlalchemy.orm import Session

from midrib.server.core.items import counters
from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject, subjects
from midrib.server.store.tables import Dataset, DatasetModel, Item, Job

_HANDLERS = "midrib.server.features.dataset_model"
# A check reads a row for each finished item. So it waits, and gathers changes, if they are many.
_ITEMS_PER_SECOND_OF_WAIT, _LONGEST_WAIT = 200, 60

_HAS_MODEL = exists().where(DatasetModel.dataset_id == Dataset.id, DatasetModel.file.is_not(None))


class TrainingOrder(Subject, frozen=True):
    model_id: int
    item_ids: list[int]
    start_id: int | None  # the model whose weights it starts from


class ProposingOrder(Subject, frozen=True):
    # By each model's id, the items to score it on, with the key of each one's truth.
    unseen: dict[int, dict[str, str]] = Field(default_factory=dict)


def check_soon(db: Session, which: ColumnElement[bool], *, is_patient: bool = False) -> None:
    """Queues a check for each of these datasets that learns, or that has a model."""
    db.flush()
    found = select(Dataset.id).where(which, Dataset.trains_model | _HAS_MODEL)
    for dataset_id in db.scalars(found).all():
        # The lock keeps a check that is waiting already from starting before this transaction ends.
        waiting = select(Job.id).where(MODEL_CHECK.is_about([dataset_id]), Job.state == "queued")
        if db.scalar(waiting.limit(1).with_for_update(read=True, skip_locked=True)) is None:
            wait = _seconds_to_wait(db, dataset_id) if is_patient else 0
            MODEL_CHECK.add(db, subjects([dataset_id]), delay=timedelta(seconds=wait))


def check_after_change(db: Session, item_ids: Collection[int]) -> None:
    if item_ids:
        datasets = select(Item.dataset_id).where(Item.id.in_(item_ids))
        check_soon(db, Dataset.id.in_(datasets), is_patient=True)


def jobs_of(db: Session, dataset_id: int) -> Sequence[Job]:
    kinds = [kind.name for kind in (MODEL_CHECK, MODEL_TRAINING, MODEL_PROPOSALS)]
    return db.scalars(select(Job).where(Job.kind.in_(kinds), Job.subject_id == dataset_id)).all()


def is_model_busy(db: Session, dataset_id: int) -> bool:
    return any(job.state != "failed" for job in jobs_of(db, dataset_id))


def _seconds_to_wait(db: Session, dataset_id: int) -> int:
    totals = counters.totals(db, dataset_id)
    return min((totals["open"] + totals["final"]) // _ITEMS_PER_SECOND_OF_WAIT, _LONGEST_WAIT)


def _fail_training(db: Session, order: TrainingOrder, reason: str) -> None:
    training = update(DatasetModel).filter_by(id=order.model_id, state="training")
    db.execute(training.values(state="failed", failure=reason, picture_keys=None))
    check_soon(db, Dataset.id == order.id)  # more may have been finished meanwhile


MODEL_CHECK = JobKind(
    "model_check",
    Subject,
    handler=f"{_HANDLERS}.model_check_job:check_model",
    about=Dataset,
    gathers=True,
)
MODEL_TRAINING = JobKind(
    "model_training",
    TrainingOrder,
    handler=f"{_HANDLERS}.model_training_job:train_candidate",
    about=Dataset,
    queue="gpu",
    rank=Rank.ISOLATED,
    time_limit=LONGEST,
    on_failure=_fail_training,
)
MODEL_PROPOSALS = JobKind(
    "model_proposals",
    ProposingOrder,
    handler=f"{_HANDLERS}.model_proposals_job:judge_and_propose",
    about=Dataset,
    queue="gpu",
    time_limit=LONGEST,
)
