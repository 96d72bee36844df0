from collections.abc import Sequence

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.database import now
from midrib.server.datasets.tables import Dataset
from midrib.server.decisions.tables import Review
from midrib.server.items.states import lock_items, settle, settle_many
from midrib.server.items.tables import Item
from midrib.server.problems import ConflictError
from midrib.server.tasks.schemas import Choice
from midrib.server.tasks.tables import Task
from midrib.server.tasks.workload import is_stuck

AWAITS_REVIEW: ColumnElement[bool] = Item.is_flagged | (
    (Item.state == "final") & Item.review_id.is_(None) & (Item.target_count > 0)
)


def require_axis(item: Item) -> None:
    if item.state in ("preparing", "outlining") or not item.target_count:
        raise ConflictError("The item has no skeleton to decide on just now.", "changed")


def add_review(
    db: Session, reviewer: User, item: Item, dataset: Dataset, choices: Sequence[Choice]
) -> None:
    """The choices are checked ones. Integration then only makes their pixels."""
    review = Review(item_id=item.id, user_id=reviewer.id, tips=[choice.tips for choice in choices])
    db.add(review)
    db.flush()
    item.review_id, item.is_flagged = review.id, False
    settle(db, item, dataset)


def ask_for_votes(db: Session, item: Item, dataset: Dataset, count: int) -> None:
    """Takes back a review, or the votes could change nothing."""
    require_axis(item)
    item.extra_votes = max(item.votes + count - dataset.votes_needed, 0)
    item.review_id, item.is_gold, item.is_hurried, item.is_flagged = None, False, False, False
    settle(db, item, dataset)


def decide_now(db: Session, item: Item, dataset: Dataset) -> None:
    require_axis(item)
    if not item.votes:
        raise ConflictError("It has no vote yet. Prune it yourself, or edit its decision.")
    item.is_hurried = True
    settle(db, item, dataset)


def decide_stuck_items(db: Session, dataset: Dataset) -> int:
    stuck = (Item.dataset_id == dataset.id) & is_stuck(db, dataset) & (Item.votes > 0)
    lock_items(db, stuck)
    hurried = db.scalars(update(Item).where(stuck).values(is_hurried=True).returning(Item.id)).all()
    settle_many(db, dataset, stuck & Item.is_hurried)
    return len(hurried)


def open_review_task(db: Session, reviewer: User, item: Item) -> Task:
    """A draft that they left is kept. An answer that they gave is a review by now."""
    require_axis(item)
    own = {"item_id": item.id, "revision": item.revision, "user_id": reviewer.id, "kind": "review"}
    task = db.scalar(select(Task).filter_by(**own))
    if task is None:
        db.add(task := Task(**own, dataset_id=item.dataset_id, leased_until=now()))
        db.flush()
    elif task.state != "open":
        task.state, task.draft, task.submission_id = "open", None, None
    return task
