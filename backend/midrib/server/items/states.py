"""An item's state follows from its stored votes. Whatever changes those holds its lock."""

from sqlalchemy import ColumnElement, bindparam, func, select, update
from sqlalchemy.orm import Session

from midrib.server.database import locking
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.jobs.tables import add_backlog, add_job
from midrib.server.tasks.tables import Submission, Task

_UNDECIDED = dict.fromkeys(
    ["truth", "decided_at", "reconstruction_error", "simplicity", "agreement"]
)
_UNSYNCHRONIZED = {"synchronize_session": False}
_LOCKED = locking(select(Item).where(Item.id == bindparam("id")))
_VOTES = select(func.count()).select_from(Submission).join(Task).where(Submission.counts)
_VOTES_OF_ITEM = _VOTES.where(Task.item_id == bindparam("id"))


def lock_item(db: Session, item_id: int) -> Item:
    return db.scalars(_LOCKED, {"id": item_id}).one()


def lock_items(db: Session, which: ColumnElement[bool]) -> None:
    """In order, so that two of these cannot deadlock."""
    locked = select(Item.id).where(which).order_by(Item.id).with_for_update(key_share=True)
    db.execute(select(func.count()).select_from(locked.subquery()))


def settle(db: Session, item: Item, dataset: Dataset) -> None:
    """The dataset must have been read after the item was locked."""
    item.votes = db.scalar(_VOTES_OF_ITEM, {"id": item.id}) or 0
    if item.state in ("preparing", "outlining"):
        return  # the axis job settles it
    item.failure = None
    if item.can_be_decided(dataset.votes_needed + item.extra_votes):
        item.state = "deciding"
        add_job(db, "integration", item.id)
    else:
        item.state = "open"
        # While only further votes are missing, the decision so far stands.
        if item.decided_at and not item.can_be_decided(dataset.votes_needed):
            withdraw_decision(item)


def settle_many(
    db: Session, dataset: Dataset, which: ColumnElement[bool], *, decide_again: bool = False
) -> None:
    """What `settle` does, for locked items whose votes are counted."""
    items = update(Item).where(which).execution_options(**_UNSYNCHRONIZED)
    is_complete = Item.can_be_decided(dataset.votes_needed + Item.extra_votes)
    is_closed = Item.state.in_(["deciding", "final"])
    db.execute(items.where(is_closed, ~is_complete).values(state="open"))
    too_few = Item.decided_at.is_not(None) & ~Item.can_be_decided(dataset.votes_needed)
    db.execute(items.where(too_few).values(_UNDECIDED))
    is_due = (Item.state == "open") | is_closed if decide_again else Item.state == "open"
    due = items.where(is_due, is_complete).values(state="deciding").returning(Item.id)
    add_backlog(db, "integration", db.scalars(due).all())


def recount_votes(db: Session, which: ColumnElement[bool]) -> None:
    votes = _VOTES.where(Task.item_id == Item.id).scalar_subquery()
    counted = update(Item).where(which).values(votes=votes)
    db.execute(counted.values(is_hurried=False), execution_options=_UNSYNCHRONIZED)


def withdraw_decision(item: Item) -> None:
    for name, value in _UNDECIDED.items():
        setattr(item, name, value)


def start_revision(db: Session, item: Item) -> None:
    """Earlier submissions, reviews and flags stay stored and stop counting."""
    tasks = select(Task.id).filter_by(item_id=item.id)
    db.execute(update(Submission).where(Submission.task_id.in_(tasks)).values(counts=False))
    item.revision += 1
    item.review_id, item.extra_votes = None, 0
    item.is_gold = item.is_flagged = item.is_hurried = False
    withdraw_decision(item)
