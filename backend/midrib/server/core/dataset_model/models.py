"""Finds, adds and retires a dataset's models. To change one, lock its dataset first."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.items.model_jobs import MODEL_PROPOSALS, MODEL_TRAINING, check_soon
from midrib.server.store.tables import Dataset, DatasetModel, ModelState

_FEWEST_SCORED = 3


def models_in(db: Session, dataset_id: int, *states: ModelState) -> Sequence[DatasetModel]:
    """The oldest comes first."""
    found = select(DatasetModel).filter_by(dataset_id=dataset_id).order_by(DatasetModel.id)
    return db.scalars(found.where(DatasetModel.state.in_(states))).all()


def current_model(db: Session, dataset_id: int) -> DatasetModel | None:
    return next(iter(models_in(db, dataset_id, "current")), None)


def models_with_files(db: Session, dataset_id: int) -> Sequence[DatasetModel]:
    """The oldest comes first."""
    found = select(DatasetModel).filter_by(dataset_id=dataset_id).order_by(DatasetModel.id)
    return db.scalars(found.where(DatasetModel.file.is_not(None))).all()


def is_in_use(dataset: Dataset, model: DatasetModel) -> bool:
    """A model that the dataset was given needs no switch."""
    return dataset.deleted_at is None and (dataset.trains_model or model.is_given)


def has_proved_itself(model: DatasetModel, accept_score: float | None) -> bool:
    """Whether its confident proposals may be accepted with no person."""
    has_record = model.state == "current" and model.scored_pictures >= _FEWEST_SCORED
    return accept_score is not None and has_record and (model.score or 0) >= accept_score


def give_model(
    db: Session, dataset_id: int, *, file: str, size: int, picture_keys: Sequence[str]
) -> DatasetModel:
    """Adds a candidate. `file` is the digest of its zip, and the keys are those on its card."""
    lock_dataset(db, dataset_id)
    keys = sorted(set(picture_keys))
    model = DatasetModel(dataset_id=dataset_id, state="candidate", is_given=True, file=file)
    model.size, model.pictures, model.picture_keys = size, len(keys), keys
    db.add(model)
    check_soon(db, Dataset.id == dataset_id)
    return model


def discard_unused_files(db: Session, dataset_id: int) -> None:
    """Keeps those of the current model and the candidates.

    The latest model that was trained here keeps its file even if it was rejected, because the next
    training goes on from it.
    """
    db.flush()
    models = models_with_files(db, dataset_id)
    for model in models:
        is_start = model is models[-1] and model.state == "rejected" and not model.is_given
        if model.state not in ("current", "candidate") and not is_start:
            model.file = model.picture_keys = None
            model.picture_scores = {}
            sweep_soon(db)


def switch_changed(db: Session, dataset_id: int) -> None:
    """Call it when the switch is turned, and when the dataset goes into the bin or comes back."""
    dataset = lock_dataset(db, dataset_id)
    if dataset.deleted_at or not dataset.trains_model:
        stop_model_jobs(db, dataset_id)
        forget_stopped(db, dataset_id)
    check_soon(db, Dataset.id == dataset_id)


def stop_model_jobs(db: Session, dataset_id: int) -> None:
    """An unfinished training leaves no trace, so a later check can start it again."""
    MODEL_TRAINING.cancel(db, dataset_id)
    MODEL_PROPOSALS.cancel(db, dataset_id)
    db.execute(delete(DatasetModel).filter_by(dataset_id=dataset_id, state="training"))


def forget_stopped(db: Session, dataset_id: int) -> None:
    """Forgets the trainings that failed or were cancelled, so that their pictures count as new."""
    MODEL_TRAINING.forget_failures(db, [dataset_id])
    stopped = DatasetModel.state.in_(["failed", "cancelled"])
    db.execute(delete(DatasetModel).filter_by(dataset_id=dataset_id).where(stopped))


def withdraw(db: Session, dataset_id: int, models: Sequence[DatasetModel]) -> None:
    """The next check takes back their proposals, and trains without them."""
    for model in models:
        if model.file:
            model.state = "withdrawn"
    stop_model_jobs(db, dataset_id)  # a training may have started from one of them
    db.execute(update(DatasetModel).filter_by(dataset_id=dataset_id).values(truth_keys=None))
    discard_unused_files(db, dataset_id)
