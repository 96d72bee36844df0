"""Reports on a model's proposals for outlines, and retries those that failed."""

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from midrib.formats.stored.outlines import read_proposals
from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ConflictError
from midrib.server.core.items.lifecycle import ask_general_model
from midrib.server.core.items.model_jobs import is_model_busy
from midrib.server.core.items.outlines import PROPOSALS
from midrib.server.core.items.proposals import proposals_of_task, take_newer_proposals
from midrib.server.core.tasks.lookup import callers_task
from midrib.server.features.outlining.schemas import Assistance, NewerProposals, ProposalProgress
from midrib.server.jobs.presence import live_services
from midrib.server.store.storage import Storage
from midrib.server.store.tables import OUTLINE, Dataset, FinishedRegion, Item


def outlined_item(db: Session, user: Identity, task_id: int) -> Item:
    _, task = callers_task(db, user, task_id)
    if task.kind != OUTLINE:
        raise ConflictError("That is not an outline task.")
    return db.get_one(Item, task.item_id)


def view_assistance(db: Session, storage: Storage, item: Item, task_id: int) -> Assistance:
    alive, dataset = live_services(db), db.get_one(Dataset, item.dataset_id)
    assistance = Assistance(
        state="failed" if item.proposals_failure else "waiting" if "gpu" in alive else "no_worker",
        failure=item.proposals_failure,
        proposals=[],
        can_click="clicks" in alive and dataset.structure == "shape",
        can_preview="previews" in alive,
        trains_model=dataset.trains_model,
        can_train="gpu" in alive,
        is_model_busy="gpu" in alive and is_model_busy(db, item.dataset_id),
        region=db.scalar(select(FinishedRegion.boxes).filter_by(task_id=task_id)) or [],
    )
    if item.proposals or dataset.structure != "shape":
        assistance.state = "ready"
    if digest := proposals_of_task(db, task_id):
        shown = read_proposals(storage.read(digest))
        assistance.state, assistance.proposals_id = "ready", digest
        assistance.proposals = shown.proposals
        assistance.made_by, assistance.model_id = shown.made_by, shown.model_id
    if item.proposals and item.proposals != digest:
        newer = read_proposals(storage.read(item.proposals))
        assistance.newer = NewerProposals(
            id=item.proposals, made_by=newer.made_by, proposals=newer.proposals
        )
    return assistance


def choose_proposals(db: Session, user: Identity, task_id: int, proposals_id: str) -> None:
    callers_task(db, user, task_id, locks=True)
    if outlined_item(db, user, task_id).proposals != proposals_id:
        raise ConflictError("Those proposals have been replaced.", "stale")
    take_newer_proposals(db, task_id)


def count_proposals(db: Session, dataset: Dataset) -> ProposalProgress:
    has_worker = "gpu" in live_services(db)
    if dataset.structure != "shape":
        return ProposalProgress(waiting=0, failed=0, failure=None, has_worker=has_worker)
    failure = Item.proposals_failure
    counts = select(func.count().filter(failure.is_(None)), func.count(failure), func.max(failure))
    waiting, failed, reason = db.execute(
        counts.where(
            Item.dataset_id == dataset.id, Item.state == "outlining", Item.proposals.is_(None)
        )
    ).one()
    return ProposalProgress(waiting=waiting, failed=failed, failure=reason, has_worker=has_worker)


def retry_proposals(db: Session, which: ColumnElement[bool]) -> None:
    failed = update(Item).where(which, Item.proposals_failure.is_not(None))
    item_ids = db.scalars(failed.values(proposals_failure=None).returning(Item.id)).all()
    for item_id in sorted(item_ids):
        PROPOSALS.forget_failures(db, [item_id])
        ask_general_model(db, db.get_one(Item, item_id))
