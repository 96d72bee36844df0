"""What a manager can do to a dataset's model."""

from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_model import models
from midrib.server.core.items.model_jobs import (
    MODEL_CHECK,
    MODEL_TRAINING,
    check_soon,
)
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import Dataset


def cancel_training(db: Session, dataset_id: int) -> None:
    lock_dataset(db, dataset_id)
    for model in models.models_in(db, dataset_id, "training"):
        MODEL_TRAINING.cancel(db, dataset_id)
        model.state, model.picture_keys = "cancelled", None


def retry(db: Session, dataset_id: int) -> None:
    lock_dataset(db, dataset_id)
    models.forget_stopped(db, dataset_id)
    check_soon(db, Dataset.id == dataset_id)


def discard_models(db: Session, dataset_id: int) -> None:
    lock_dataset(db, dataset_id)
    models.withdraw(db, dataset_id, models.models_with_files(db, dataset_id))
    MODEL_CHECK.add(db, subjects([dataset_id]))
