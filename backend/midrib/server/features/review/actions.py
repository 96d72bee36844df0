"""Applies a manager's decision to an item, which the caller has locked."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ConflictError
from midrib.server.core.item_access import change_in_chunks
from midrib.server.core.items import lifecycle, overrides
from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.version import dismiss_held_back_edit, note_version_seen
from midrib.server.core.members.workload import is_stuck
from midrib.server.core.tasks import leases
from midrib.server.core.tasks.answer_checks import checked_tips
from midrib.server.features.review.schemas import NewReview
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item


def review(db: Session, reviewer: Identity, item: Item, body: NewReview) -> None:
    _require_axis(item)
    dataset, targets = db.get_one(Dataset, item.dataset_id), targets_of(db, item.id, item.revision)
    chosen = checked_tips(dataset, targets, body.targets)
    overrides.reviewed(db, item.id, reviewer.id, chosen, body.is_gold)
    dismiss_held_back_edit(db, item.id, reviewer.id)


def mark_as_gold(db: Session, item: Item) -> None:
    if not item.is_reviewed:
        raise ConflictError("Review it first. Only a reviewed item can be gold.")
    overrides.gold_marked(db, item.id, is_gold=True)


def ask_for_votes(db: Session, item: Item, count: int) -> None:
    _require_axis(item)
    overrides.more_votes_asked(db, item, count)


def decide_now(db: Session, item: Item) -> None:
    _require_axis(item)
    if not (item.votes or item.is_reviewed):
        raise ConflictError("It has no vote yet. Prune it yourself, or edit its decision.")
    if not overrides.decided_early(db, [item.id]):
        raise ConflictError(
            "One of its targets has no vote yet. Edit the decision, or drop that target."
        )


def decide_stuck_items(site: Site, dataset_id: int, stuck_seen: int | None) -> int:
    with site.read() as db:
        stuck = (Item.dataset_id == dataset_id) & is_stuck(db, dataset_id)
        count = db.scalar(select(func.count(Item.id)).where(stuck)) or 0
    if stuck_seen is not None and count > stuck_seen:
        raise ConflictError(
            f"Nothing was decided, because the number of stuck items has grown to {count}."
            " Look at them again.",
            "stale",
        )
    decidable = stuck & ((Item.votes > 0) | Item.is_reviewed)
    decided: list[int] = []
    change_in_chunks(
        site, decidable, lambda db, ids: decided.extend(overrides.decided_early(db, ids))
    )
    return len(decided)


def open_review_task(db: Session, reviewer: Identity, item: Item) -> int:
    """Opens the manager's review task. A draft stays, but a submitted answer is cleared."""
    _require_axis(item)
    task = leases.review_task(db, item, reviewer.id)
    if task.state != "open":
        task.state, task.draft, task.submission_id = "open", None, None
        db.flush()
        lifecycle.refresh_status(db, [item.id])  # it may have been a flag
    note_version_seen(db, item.id, task.id)
    return task.id


def _require_axis(item: Item) -> None:
    if item.stage != "shaped" or not item.target_count:
        raise ConflictError("The item has no skeleton to decide on just now.", "changed")
