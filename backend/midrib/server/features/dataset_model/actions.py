"""What a manager can do to a dataset's model."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_model import models
from midrib.server.core.dataset_model.jobs import (
    MODEL_CHECK,
    MODEL_PROPOSALS,
    MODEL_TRAINING,
    check_soon,
    queue_once,
)
from midrib.server.store.tables import Dataset, DatasetModel


def cancel_training(db: Session, dataset_id: int) -> None:
    lock_dataset(db, dataset_id)
    for model in models.models_in(db, dataset_id, "training"):
        MODEL_TRAINING.cancel(db, dataset_id)
        model.state = "cancelled"


def retry(db: Session, dataset_id: int) -> None:
    lock_dataset(db, dataset_id)
    for kind in (MODEL_CHECK, MODEL_TRAINING, MODEL_PROPOSALS):
        kind.forget_failures(db, [dataset_id])
    stopped = DatasetModel.state.in_(["failed", "cancelled"])
    db.execute(delete(DatasetModel).filter_by(dataset_id=dataset_id).where(stopped))
    check_soon(db, Dataset.id == dataset_id)


def discard_models(db: Session, dataset_id: int) -> None:
    lock_dataset(db, dataset_id)
    models.withdraw(db, dataset_id, models.models_with_files(db, dataset_id))
    queue_once(db, MODEL_CHECK, dataset_id)
