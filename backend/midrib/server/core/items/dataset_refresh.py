"""Refreshes the status of all of a dataset's items, when a rule that they share has changed."""

from sqlalchemy import Select, exists, func, select
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.status import IS_CURRENT_TASK
from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject
from midrib.server.store.tables import Dataset, Item, Task


class RefreshRange(Subject, frozen=True):
    """The items of the dataset `id` that are still to be refreshed."""

    user_id: int | None = None  # if it is set, only the items that this person has a task on
    after: int = 0  # only the items that have a higher id


SETTLING = JobKind(
    "settling",
    RefreshRange,
    handler="midrib.server.core.item_jobs.settling_job:refresh_items",
    about=Dataset,
    rank=Rank.URGENT,
    time_limit=LONGEST,
    attempts=10,
)


def rules_changed(db: Session, dataset_id: int, *, voter_id: int | None = None) -> None:
    """Call it when the dataset's settings change, or one person's votes start or stop counting.

    It refreshes one chunk at once, and leaves the rest of a large dataset to a job.
    """
    if rest := refresh_chunk(db, RefreshRange(id=dataset_id, user_id=voter_id)):
        SETTLING.add(db, [rest], total=count_to_refresh(db, rest))


def count_to_refresh(db: Session, items: RefreshRange) -> int:
    return db.scalar(select(func.count()).select_from(_ids_in(items).subquery())) or 0


def refresh_chunk(db: Session, items: RefreshRange) -> RefreshRange | None:
    """Refreshes the first chunk of the items, and returns the rest if there are more."""
    db.flush()
    item_ids = db.scalars(_ids_in(items).order_by(Item.id).limit(lifecycle.CHUNK + 1)).all()
    chunk = item_ids[: lifecycle.CHUNK]
    lifecycle.lock_items(db, chunk)
    lifecycle.refresh_status(db, chunk)
    return items.model_copy(update={"after": chunk[-1]}) if len(item_ids) > len(chunk) else None


def _ids_in(items: RefreshRange) -> Select[int]:
    ids = select(Item.id).where(Item.dataset_id == items.id, Item.id > items.after)
    if items.user_id is None:
        return ids
    # Open tasks count too. Locking their items puts an answer that is on its way either wholly
    # before the refresh or wholly after it.
    return ids.where(exists().where(IS_CURRENT_TASK, Task.user_id == items.user_id))
