"""Hands each item to as many different people as it wants votes, and to no more."""

import random
from collections.abc import Collection
from datetime import timedelta
from itertools import product

from sqlalchemy import exists, func, update
from sqlalchemy.orm import Session, aliased

from midrib.server.core.access.permissions import Seat
from midrib.server.core.errors import BusyError
from midrib.server.core.items.status import LACKS_VOTES, TAKES_CORRECTED_OUTLINE
from midrib.server.core.members import qualifying
from midrib.server.core.tasks import leases
from midrib.server.core.tasks.ownership import SEATS_TASKS, Held, held_in, holding, task_of
from midrib.server.core.tasks.search import Pile, Search, first_offered, piles_of
from midrib.server.core.tasks.workload import obstacle_of
from midrib.server.store.database import has_concurrent_writers, now, run
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import PHOTOGRAPHS, WORK, Item, Task, TaskKind

_OPEN_TASKS = Prepared(
    # Pruning first, which is where someone who has just outlined goes on.
    holding(SEATS_TASKS.order_by(Task.kind == "outline", Task.id))
    .where(Task.state == "open", Task.revision == Item.revision, ~Item.is_set_aside)
    .where(
        (Task.kind == "gold")
        | (Task.kind == Item.offer)
        | Task.holds_place & ((Task.kind == "outline") | LACKS_VOTES)
    )
)
# Others' outlines are pruned before one's own, so that a fresh pair of eyes sees each.
_FOR_PHOTOGRAPHS = (Search("prune", skips_own_outlines=True), Search("outline"), Search("prune"))
_FOR_SHAPES = (Search("prune"), Search("outline"))


def next_task(
    db: Session, seat: Seat, lease: timedelta, without: Collection[int] = ()
) -> Held | None:
    """The person's open task or a new one, other than the tasks `without`.

    The seat is locked, or two requests of one person would each be given a task.
    """
    obstacle = obstacle_of(db, seat)
    if seat.is_study or seat.has_ended or obstacle in ("paused", "excluded"):
        return None
    seat = qualifying.conclude(db, seat)
    if qualifying.is_unqualified(db, seat):
        task = _training_task(db, seat, lease)
        return None if task and task.id in without else task
    task = _work(db, seat, lease, without, is_capped=obstacle == "capped")
    if task is None and leases.free_lapsed_places(db):
        return _work(db, seat, lease, without, is_capped=obstacle == "capped")
    return task


def _work(
    db: Session, seat: Seat, lease: timedelta, without: Collection[int], *, is_capped: bool
) -> Held | None:
    if (task := _resume(db, seat, lease, without)) or is_capped:
        return task
    is_tested = seat.role == "annotator" and random.random() < seat.gold_share
    # Never as the last task, which would be too easy to tell.
    piles = piles_of(db, seat)
    if is_tested and any(first_offered(db, seat, p, Search("prune"), locks=False) for p in piles):
        task = _gold_task(db, seat, "gold", lease)
    return task or _lease_next(db, seat, piles, lease)


def reopen_skipped(db: Session, seat: Seat) -> None:
    """They hold no place until they are taken up."""
    own = update(Task).filter_by(dataset_id=seat.dataset_id, user_id=seat.user_id, state="skipped")
    db.execute(own.where(Task.kind.in_(WORK)).values(state="open"))


def answered_tasks(db: Session, seat: Seat, offset: int, limit: int) -> list[Held]:
    """Those that can still be corrected, latest first."""
    later = aliased(Task)
    outlined_again = exists().where(later.item_id == Task.item_id, later.revision > Task.revision)
    outlined_again = outlined_again.where(later.kind == "outline", later.state == "submitted")
    is_correctable_outline = (Task.kind == "outline") & TAKES_CORRECTED_OUTLINE & ~outlined_again
    page = SEATS_TASKS.add_columns(Task.id).join(Item, Item.id == Task.item_id)
    page = page.where(Task.state == "submitted", Task.kind.in_(WORK))
    page = page.where((Item.revision == Task.revision) | is_correctable_outline)
    page = page.order_by(Task.submission_id.desc()).offset(offset).limit(limit).correlate(None)
    own = holding(SEATS_TASKS.where(Task.id.in_(page)).order_by(Task.submission_id.desc()))
    return held_in(run(db, own, dataset_id=seat.dataset_id, user_id=seat.user_id))


def _resume(db: Session, seat: Seat, lease: timedelta, without: Collection[int]) -> Held | None:
    own = held_in(_OPEN_TASKS.run(db, dataset_id=seat.dataset_id, user_id=seat.user_id))
    own = [task for task in own if task.holds_place or task.kind == "gold" or seat.is_in(task.team)]
    renewed = (leases.renew(db, task, lease) for task in own if task.id not in without)
    return next(filter(None, renewed), None)


def _training_task(db: Session, seat: Seat, lease: timedelta) -> Held | None:
    if qualifying.has_failed(seat):
        return None
    tasks = qualifying.round_of(db, seat)
    if unanswered := next((task for task in tasks if task.state == "open"), None):
        return task_of(db, seat, unanswered.id)
    return _gold_task(db, seat, "training", lease) if len(tasks) < seat.training_items else None


def _gold_task(db: Session, seat: Seat, kind: TaskKind, lease: timedelta) -> Held | None:
    gold = run(db, qualifying.unseen_gold(seat).order_by(func.random()).limit(1)).first()
    return _lease(db, seat, gold.id, gold.revision, kind, lease) if gold else None


def _lease_next(db: Session, seat: Seat, piles: list[Pile], lease: timedelta) -> Held | None:
    searches = _FOR_PHOTOGRAPHS if seat.source in PHOTOGRAPHS else _FOR_SHAPES
    for pile, search in product(piles, searches):
        if found := first_offered(db, seat, pile, search, locks=True):
            return _lease(db, seat, found.item_id, found.revision, search.offer, lease)
    # Finding none may only mean that all are locked.
    if has_concurrent_writers(db) and any(
        first_offered(db, seat, *own, locks=False) for own in product(piles, searches)
    ):
        raise BusyError
    return None


def _lease(
    db: Session, seat: Seat, item_id: int, revision: int, kind: TaskKind, lease: timedelta
) -> Held:
    until = now() + lease
    task_id = leases.new_task(db, seat.dataset_id, item_id, revision, seat.user_id, kind, until)
    return task_of(db, seat, task_id)
