"""Reports on a model's proposals for outlines, and retries those that failed."""

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from midrib.formats.stored.outlines import read_proposals
from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ConflictError
from midrib.server.core.items.outlines import PROPOSALS
from midrib.server.core.tasks.lookup import callers_task
from midrib.server.features.outlining.schemas import Assistance, ProposalProgress
from midrib.server.jobs.kinds import subjects
from midrib.server.jobs.presence import live_services
from midrib.server.store.storage import Storage
from midrib.server.store.tables import OUTLINE, Dataset, Item


def outlined_item(db: Session, user: Identity, task_id: int) -> Item:
    _, task = callers_task(db, user, task_id)
    if task.kind != OUTLINE:
        raise ConflictError("That is not an outline task.")
    return db.get_one(Item, task.item_id)


def view_assistance(db: Session, storage: Storage, item: Item) -> Assistance:
    alive = live_services(db)
    assistance = Assistance(
        state="failed" if item.proposals_failure else "waiting" if "gpu" in alive else "no_worker",
        failure=item.proposals_failure,
        proposals=[],
        can_click="clicks" in alive,
        can_preview="previews" in alive,
    )
    if item.proposals:
        assistance.state = "ready"
        assistance.proposals = read_proposals(storage.read(item.proposals))
    return assistance


def count_proposals(db: Session, dataset: Dataset) -> ProposalProgress:
    failure = Item.proposals_failure
    counts = select(func.count().filter(failure.is_(None)), func.count(failure), func.max(failure))
    waiting, failed, reason = db.execute(
        counts.where(
            Item.dataset_id == dataset.id, Item.state == "outlining", Item.proposals.is_(None)
        )
    ).one()
    has_worker = "gpu" in live_services(db)
    return ProposalProgress(waiting=waiting, failed=failed, failure=reason, has_worker=has_worker)


def retry_proposals(db: Session, which: ColumnElement[bool]) -> None:
    failed = update(Item).where(which, Item.proposals_failure.is_not(None))
    item_ids = db.scalars(failed.values(proposals_failure=None).returning(Item.id)).all()
    for item_id in sorted(item_ids):
        PROPOSALS.forget_failures(db, [item_id])
        PROPOSALS.add(db, subjects([item_id]))
