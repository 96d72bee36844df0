"""Deletes items and tasks for good, and queues the sweep that deletes their unused files."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.gold import SCORING
from midrib.server.core.ridge_maps import delete_maps
from midrib.server.jobs.kinds import LONGEST, JobKind, Subject
from midrib.server.store.database import execute_core
from midrib.server.store.tables import (
    Attachment,
    CachedRidgeMap,
    Decision,
    Fingerprint,
    FinishedRegion,
    FixProposal,
    Item,
    Job,
    ManagerOverrides,
    Pick,
    RenderedItem,
    Review,
    Submission,
    Target,
    Task,
    Upload,
    UploadBatch,
)

_LONGEST_WAIT = timedelta(minutes=10)
_LOG_ONLY = -1  # the id of a sweep that deletes no files
_LOG_RETRY = timedelta(seconds=3)


class SweepOrder(Subject, frozen=True):
    """A sweep is about no row. Its `id` counts the sweeps before it that had to leave files."""

    among: list[str] | None = None  # the files that the last sweep left, or None for all files


SWEEP = JobKind(
    "sweep",
    SweepOrder,
    handler="midrib.server.core.item_jobs.sweep_job:sweep_files",
    queue="export",
    time_limit=LONGEST,
    attempts=10,
)


def sweep_soon(db: Session) -> None:
    """Queues a sweep. It replaces a queued one, which could begin before this transaction ends."""
    waiting = select(Job.id).where(SWEEP.is_about([0]), Job.state != "running")
    db.execute(delete(Job).where(Job.id.in_(waiting.with_for_update(skip_locked=True))))
    SWEEP.add(db, [SweepOrder(id=0)])


def empty_log_later(db: Session) -> None:
    """Queues a sweep that only empties SQLite's log, unless one is queued already."""
    waiting = select(Job.id).where(SWEEP.is_about([_LOG_ONLY]), Job.state == "queued")
    if db.scalar(waiting.limit(1)) is None:
        SWEEP.add(db, [SweepOrder(id=_LOG_ONLY, among=[])], delay=_LOG_RETRY)


def sweep_later(db: Session, last: SweepOrder, among: Collection[str] | None) -> None:
    """Queues a sweep for the files that `last` had to leave. Each waits longer than the last."""
    again = SweepOrder(id=last.id + 1, among=None if among is None else sorted(among))
    SWEEP.add(db, [again], delay=min(timedelta(seconds=5 * again.id), _LONGEST_WAIT))


def delete_items(db: Session, item_ids: Collection[int]) -> None:
    """Deletes locked items. Their uploads lose their files too, since a zip may contain them."""
    lifecycle.about_to_be_deleted(db, item_ids)
    uploads = select(Item.upload_id).where(Item.id.in_(item_ids))
    ended = select(Upload.id).where(Upload.id.in_(uploads), Upload.state.in_(["done", "failed"]))
    execute_core(db, delete(UploadBatch).where(UploadBatch.upload_id.in_(ended)))
    targets = select(Target.id).where(Target.item_id.in_(item_ids))
    execute_core(db, delete(Pick).where(Pick.target_id.in_(targets)))
    execute_core(db, delete(Decision).where(Decision.target_id.in_(targets)))
    delete_tasks(db, Task.item_id.in_(item_ids))
    delete_maps(db, CachedRidgeMap.item_id.in_(item_ids))
    of_item = Attachment, FixProposal, ManagerOverrides, Review, RenderedItem, Fingerprint, Target
    for table in of_item:
        execute_core(db, delete(table).where(table.item_id.in_(item_ids)))
    execute_core(db, delete(Item).where(Item.id.in_(item_ids)))


def delete_tasks(db: Session, which: ColumnElement[bool]) -> None:
    tasks = select(Task.id).where(which)
    execute_core(db, delete(Job).where(Job.kind == SCORING.name, Job.subject_id.in_(tasks)))
    execute_core(db, delete(FinishedRegion).where(FinishedRegion.task_id.in_(tasks)))
    execute_core(db, delete(Submission).where(Submission.task_id.in_(tasks)))
    execute_core(db, delete(Task).where(which))
