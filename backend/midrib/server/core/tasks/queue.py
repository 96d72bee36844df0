"""Hands each item to as many different people as it wants votes, and to no more."""

import random
from collections.abc import Collection
from datetime import timedelta
from itertools import product

from sqlalchemy import exists, func, update
from sqlalchemy.orm import Session, aliased

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import BusyError
from midrib.server.core.items.status import LACKS_VOTES, TAKES_CORRECTED_OUTLINE
from midrib.server.core.members.workload import obstacle_of
from midrib.server.core.tasks import leases, qualifying
from midrib.server.core.tasks.search import ItemSearch, QueuePartition, first_offered, partitions_of
from midrib.server.core.tasks.task_row import (
    MEMBERS_TASKS,
    TaskRow,
    read_task_rows,
    task_of,
    with_task_columns,
)
from midrib.server.store.database import execute_core, has_concurrent_writers, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import PHOTOGRAPHS, WORK, Item, Task, TaskKind

_OPEN_TASKS = Prepared(
    # Pruning first, which is where someone who has just outlined goes on.
    with_task_columns(MEMBERS_TASKS.order_by(Task.kind == "outline", Task.id))
    .where(Task.state == "open", Task.revision == Item.revision, ~Item.is_set_aside)
    .where(
        (Task.kind == "gold")
        | (Task.kind == Item.offer)
        | Task.holds_place & ((Task.kind == "outline") | LACKS_VOTES)
    )
)
# Others' outlines are pruned before one's own, so that a fresh pair of eyes sees each.
_FOR_PHOTOGRAPHS = (
    ItemSearch("prune", skips_own_outlines=True),
    ItemSearch("outline"),
    ItemSearch("prune"),
)
_FOR_SHAPES = (ItemSearch("prune"), ItemSearch("outline"))


def next_task(
    db: Session, membership: Membership, lease: timedelta, without: Collection[int] = ()
) -> TaskRow | None:
    """The person's open task or a new one, other than the tasks `without`.

    The seat is locked, or two requests of one person would each be given a task.
    """
    obstacle = obstacle_of(db, membership)
    if membership.is_study or membership.has_ended or obstacle in ("paused", "excluded"):
        return None
    membership = qualifying.pass_or_fail(db, membership)
    if qualifying.is_unqualified(db, membership):
        task = _training_task(db, membership, lease)
        return None if task and task.id in without else task
    task = _work(db, membership, lease, without, is_capped=obstacle == "capped")
    if task is None and leases.free_expired_slots(db):
        return _work(db, membership, lease, without, is_capped=obstacle == "capped")
    return task


def _work(
    db: Session,
    membership: Membership,
    lease: timedelta,
    without: Collection[int],
    *,
    is_capped: bool,
) -> TaskRow | None:
    if (task := _resume(db, membership, lease, without)) or is_capped:
        return task
    is_tested = membership.role == "annotator" and random.random() < membership.gold_share
    # Never as the last task, which would be too easy to tell.
    piles = partitions_of(db, membership)
    if is_tested and any(
        first_offered(db, membership, p, ItemSearch("prune"), locks=False) for p in piles
    ):
        task = _gold_task(db, membership, "gold", lease)
    return task or _lease_next(db, membership, piles, lease)


def reopen_skipped(db: Session, membership: Membership) -> None:
    """They hold no place until they are taken up."""
    own = update(Task).filter_by(
        dataset_id=membership.dataset_id, user_id=membership.user_id, state="skipped"
    )
    db.execute(own.where(Task.kind.in_(WORK)).values(state="open"))


def answered_tasks(db: Session, membership: Membership, offset: int, limit: int) -> list[TaskRow]:
    """Those that can still be corrected, latest first."""
    later = aliased(Task)
    outlined_again = exists().where(later.item_id == Task.item_id, later.revision > Task.revision)
    outlined_again = outlined_again.where(later.kind == "outline", later.state == "submitted")
    is_correctable_outline = (Task.kind == "outline") & TAKES_CORRECTED_OUTLINE & ~outlined_again
    page = MEMBERS_TASKS.add_columns(Task.id).join(Item, Item.id == Task.item_id)
    page = page.where(Task.state == "submitted", Task.kind.in_(WORK))
    page = page.where((Item.revision == Task.revision) | is_correctable_outline)
    page = page.order_by(Task.submission_id.desc()).offset(offset).limit(limit).correlate(None)
    own = with_task_columns(
        MEMBERS_TASKS.where(Task.id.in_(page)).order_by(Task.submission_id.desc())
    )
    return read_task_rows(
        execute_core(db, own, dataset_id=membership.dataset_id, user_id=membership.user_id)
    )


def _resume(
    db: Session, membership: Membership, lease: timedelta, without: Collection[int]
) -> TaskRow | None:
    own = read_task_rows(
        _OPEN_TASKS.run(db, dataset_id=membership.dataset_id, user_id=membership.user_id)
    )
    own = [
        task
        for task in own
        if task.holds_place or task.kind == "gold" or membership.is_in_team(task.team)
    ]
    renewed = (leases.renew(db, task, lease) for task in own if task.id not in without)
    return next(filter(None, renewed), None)


def _training_task(db: Session, membership: Membership, lease: timedelta) -> TaskRow | None:
    if qualifying.has_failed(membership):
        return None
    tasks = qualifying.round_of(db, membership)
    if unanswered := next((task for task in tasks if task.state == "open"), None):
        return task_of(db, membership, unanswered.id)
    return (
        _gold_task(db, membership, "training", lease)
        if len(tasks) < membership.training_items
        else None
    )


def _gold_task(
    db: Session, membership: Membership, kind: TaskKind, lease: timedelta
) -> TaskRow | None:
    gold = execute_core(
        db, qualifying.unseen_gold(membership).order_by(func.random()).limit(1)
    ).first()
    return _lease(db, membership, gold.id, gold.revision, kind, lease) if gold else None


def _lease_next(
    db: Session, membership: Membership, piles: list[QueuePartition], lease: timedelta
) -> TaskRow | None:
    searches = _FOR_PHOTOGRAPHS if membership.source in PHOTOGRAPHS else _FOR_SHAPES
    for pile, search in product(piles, searches):
        if found := first_offered(db, membership, pile, search, locks=True):
            return _lease(db, membership, found.item_id, found.revision, search.offer, lease)
    # Finding none may only mean that all are locked.
    if has_concurrent_writers(db) and any(
        first_offered(db, membership, *own, locks=False) for own in product(piles, searches)
    ):
        raise BusyError
    return None


def _lease(
    db: Session,
    membership: Membership,
    item_id: int,
    revision: int,
    kind: TaskKind,
    lease: timedelta,
) -> TaskRow:
    until = now() + lease
    task_id = leases.new_task(
        db, membership.dataset_id, item_id, revision, membership.user_id, kind, until
    )
    return task_of(db, membership, task_id)
