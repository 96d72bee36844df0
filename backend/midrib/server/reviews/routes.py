from fastapi import APIRouter
from sqlalchemy import func, select

from midrib.server.caller import Caller
from midrib.server.datasets.access import managed_dataset, watched_dataset
from midrib.server.fields import Count, PageSize, PathId
from midrib.server.items.access import hold_managed_item
from midrib.server.items.actions import targets_of
from midrib.server.items.tables import Item
from midrib.server.items.views import summarize_items
from midrib.server.problems import ConflictError
from midrib.server.reviews import actions
from midrib.server.reviews.schemas import Hurried, MoreVotes, NewReview, ReviewQueue, ReviewTask
from midrib.server.tasks.checks import checked_choices

router = APIRouter(tags=["reviews"])


@router.get("/datasets/{dataset_id}/review")
def read_review_queue(
    dataset_id: PathId, caller: Caller, offset: Count = 0, limit: PageSize = 24
) -> ReviewQueue:
    """Flagged items, then the decided ones that nobody has reviewed, least agreement first."""
    with caller.reading() as (db, user):
        waiting = Item.dataset_id == watched_dataset(db, user, dataset_id).id, actions.AWAITS_REVIEW
        order = Item.is_flagged.desc(), Item.agreement.asc().nulls_last(), Item.id
        items = db.scalars(
            select(Item).where(*waiting).order_by(*order).offset(offset).limit(limit)
        )
        return ReviewQueue(
            items=summarize_items(db, items.all()),
            count=db.scalar(select(func.count()).where(*waiting)) or 0,
        )


@router.post("/items/{item_id}/reviews", status_code=204)
def review_item(item_id: PathId, body: NewReview, caller: Caller) -> None:
    """Makes these tips the decision. No later vote replaces it."""
    with caller.writing() as (db, user):
        item, dataset = hold_managed_item(db, user, item_id)
        actions.require_axis(item)
        choices = checked_choices(targets_of(db, item.id, item.revision), body.targets)
        actions.add_review(db, user, item, dataset, choices)
        item.is_gold = item.is_gold if body.is_gold is None else body.is_gold


@router.post("/items/{item_id}/review-task")
def open_review_task(item_id: PathId, caller: Caller) -> ReviewTask:
    """A task that opens with the decision, and whose submission is a review."""
    with caller.writing() as (db, user):
        task = actions.open_review_task(db, user, hold_managed_item(db, user, item_id)[0])
    return ReviewTask(id=task.id)


@router.post("/items/{item_id}/more-votes", status_code=204)
def ask_for_votes(item_id: PathId, body: MoreVotes, caller: Caller) -> None:
    """Its decision stands until they are in."""
    with caller.writing() as (db, user):
        actions.ask_for_votes(db, *hold_managed_item(db, user, item_id), body.count)


@router.post("/items/{item_id}/decide", status_code=204)
def decide_item(item_id: PathId, caller: Caller) -> None:
    """Integrates the votes that it has."""
    with caller.writing() as (db, user):
        actions.decide_now(db, *hold_managed_item(db, user, item_id))


@router.post("/datasets/{dataset_id}/decide")
def decide_stuck_items(dataset_id: PathId, caller: Caller) -> Hurried:
    """Does so for each item that has a vote, and that no remaining member can vote on."""
    with caller.writing() as (db, user):
        return Hurried(count=actions.decide_stuck_items(db, managed_dataset(db, user, dataset_id)))


@router.put("/items/{item_id}/gold", status_code=204)
def mark_as_gold(item_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        item, _ = hold_managed_item(db, user, item_id)
        if not item.is_reviewed:
            raise ConflictError("Review it first. Only a reviewed item can be gold.")
        item.is_gold = True


@router.delete("/items/{item_id}/gold", status_code=204)
def unmark_as_gold(item_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        hold_managed_item(db, user, item_id)[0].is_gold = False


@router.delete("/items/{item_id}/flags", status_code=204)
def dismiss_flags(item_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        hold_managed_item(db, user, item_id)[0].is_flagged = False
