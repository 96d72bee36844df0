"""The routes for a manager's decisions on items."""

from typing import Annotated

from fastapi import APIRouter, Query

from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.fields import Count
from midrib.server.core.item_access import lock_managed_item
from midrib.server.core.items import overrides
from midrib.server.core.items.version import dismiss_held_back_edit
from midrib.server.features.review import accepting, actions
from midrib.server.features.review.schemas import (
    Acceptances,
    DecidedCount,
    DecidedItems,
    DecidedQuery,
    MoreVotes,
    NewReview,
    ReviewTask,
    SeenItems,
)
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId, VersionSeen

router = APIRouter(tags=["reviews"])


@router.post("/items/{item_id}/reviews", status_code=204)
def review_item(
    item_id: PathId, body: NewReview, caller: Caller, version: VersionSeen = None
) -> None:
    """Makes these tips the item's decision. No vote replaces it, unless a manager asks for more."""
    with caller.writing() as (db, user):
        actions.review(db, user, lock_managed_item(db, user, item_id, version), body)


@router.get("/datasets/{dataset_id}/review/decided")
def list_decided_items(
    dataset_id: PathId, caller: Caller, query: Annotated[DecidedQuery, Query()]
) -> DecidedItems:
    """Lists the decided items that await a review and have no flag, with their decisions."""
    with caller.reading() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        return accepting.list_decided(db, caller.site.storage, dataset, query)


@router.post("/datasets/{dataset_id}/reviews")
def accept_items(dataset_id: PathId, body: SeenItems, caller: Caller) -> Acceptances:
    """Accepts the decisions of many items. One that has changed since it was read is left."""
    with caller.writing() as (db, user):
        managed_dataset(db, user, dataset_id)
        results = accepting.accept(db, dataset_id, user.id, body.items)
    return Acceptances(results=results)


@router.post("/items/{item_id}/review-task")
def open_review_task(item_id: PathId, caller: Caller, version: VersionSeen = None) -> ReviewTask:
    """Makes a task that opens with the item's decision. Submitting it is a review."""
    with caller.writing() as (db, user):
        task_id = actions.open_review_task(db, user, lock_managed_item(db, user, item_id, version))
    return ReviewTask(id=task_id)


@router.delete("/items/{item_id}/held-edit", status_code=204)
def give_up_held_edit(item_id: PathId, caller: Caller) -> None:
    """Discards the caller's `held_edit`. To apply it instead, send it as a review."""
    with caller.writing() as (db, user):
        dismiss_held_back_edit(db, lock_managed_item(db, user, item_id).id, user.id)


@router.post("/items/{item_id}/more-votes", status_code=204)
def ask_for_votes(
    item_id: PathId, body: MoreVotes, caller: Caller, version: VersionSeen = None
) -> None:
    """Asks for more votes. A review stands until they are in, and a gold item's review for good."""
    with caller.writing() as (db, user):
        actions.ask_for_votes(db, lock_managed_item(db, user, item_id, version), body.count)


@router.post("/items/{item_id}/decide", status_code=204)
def decide_item(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    """Stops waiting for more votes. A review stays, and without one the votes so far decide."""
    with caller.writing() as (db, user):
        actions.decide_now(db, lock_managed_item(db, user, item_id, version))


@router.delete("/items/{item_id}/decide", status_code=204)
def undo_early_decision(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    """Undoes an early decision, so that the item needs as many votes as any other."""
    with caller.writing() as (db, user):
        overrides.early_decision_undone(db, lock_managed_item(db, user, item_id, version).id)


@router.post("/datasets/{dataset_id}/decide")
def decide_stuck_items(
    dataset_id: PathId,
    caller: Caller,
    stuck: Annotated[
        Count | None,
        Query(description="The dashboard's count. If it has grown, the answer is 409."),
    ] = None,
) -> DecidedCount:
    """Decides each item that nobody is left to vote on, if it has a vote or a review."""
    with caller.reading() as (db, user):
        managed_dataset(db, user, dataset_id)
    return DecidedCount(count=actions.decide_stuck_items(caller.site, dataset_id, stuck))


@router.put("/items/{item_id}/gold", status_code=204)
def mark_as_gold(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    with caller.writing() as (db, user):
        actions.mark_as_gold(db, lock_managed_item(db, user, item_id, version))


@router.delete("/items/{item_id}/gold", status_code=204)
def unmark_as_gold(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    with caller.writing() as (db, user):
        overrides.gold_marked(db, lock_managed_item(db, user, item_id, version).id, is_gold=False)


@router.delete("/items/{item_id}/flags", status_code=204)
def dismiss_flags(item_id: PathId, caller: Caller, version: VersionSeen = None) -> None:
    with caller.writing() as (db, user):
        overrides.flags_dismissed(db, lock_managed_item(db, user, item_id, version).id)
