"""A dataset's two ways out of the bin."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from midrib.server.core.errors import NotFoundError
from midrib.server.features.datasets.jobs import PURGE
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import Dataset


def restore(db: Session, dataset: Dataset) -> None:
    unpurged = update(Dataset).filter_by(id=dataset.id, is_purged=False).values(deleted_at=None)
    if not db.scalar(unpurged.returning(Dataset.id)):
        raise NotFoundError("It has just been purged.")


def start_purge(db: Session, dataset: Dataset) -> None:
    dataset.is_purged = True
    PURGE.add(db, subjects([dataset.id]))
