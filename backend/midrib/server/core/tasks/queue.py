"""Chooses a person's next task, so that each item goes to as many people as it wants votes."""

from collections.abc import Collection
from datetime import timedelta
from itertools import product

from sqlalchemy import ColumnElement, bindparam, func, or_, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import BusyError
from midrib.server.core.schemas import Obstacle
from midrib.server.core.tasks import leases, qualifying
from midrib.server.core.tasks.asking_again import lease_again
from midrib.server.core.tasks.kind_spec import KindSpec
from midrib.server.core.tasks.kinds import IS_WORK, KINDS, Answer, gold, kind_where, training
from midrib.server.core.tasks.lookup import task_of
from midrib.server.core.tasks.past_work import is_capped
from midrib.server.core.tasks.search import (
    ItemSearch,
    QueuePartition,
    expects_fixes,
    first_offered,
    partitions_of,
)
from midrib.server.core.tasks.task_row import (
    MEMBERS_TASKS,
    TaskRow,
    read_task_rows,
    with_task_columns,
)
from midrib.server.core.tasks.turns import new_items
from midrib.server.store.database import execute_core, has_concurrent_writers, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import OUTLINE, PHOTOGRAPHS, PRUNE, WITHDRAWN, Item, Task

_IS_STILL_WANTED = or_(
    kind_where(lambda kind: kind.handout or kind.is_only_in_batches),
    Task.kind == Item.offer,
    *(
        (Task.kind == kind.name) & Task.holds_slot & kind.slot.wanted_items
        for kind in KINDS.values()
        if kind.slot
    ),
)
_OPEN_TASKS = Prepared(
    # Outline tasks come last, so that someone who has just outlined an item goes on to prune it.
    with_task_columns(MEMBERS_TASKS.order_by(Task.kind == OUTLINE, Task.id))
    .where(Task.state == "open", Task.revision == Item.revision, ~Item.is_set_aside)
    .where(_IS_STILL_WANTED)
)
_WITHDRAW_FROM_BATCHES = Prepared(
    update(Task)
    .where(Task.dataset_id == bindparam("dataset"), Task.user_id == bindparam("holder"))
    .where(Task.state == "open", kind_where(lambda kind: kind.is_only_in_batches))
)
_IS_CORRECTABLE = or_(
    Item.revision == Task.revision,
    *(
        (Task.kind == kind.name) & kind.correctable_later
        for kind in KINDS.values()
        if kind.correctable_later is not None
    ),
)
_SEARCHES_FOR_SHAPES = (ItemSearch(PRUNE), ItemSearch(OUTLINE))
# People prune others' outlines before their own, so that a second person sees each outline.
_SEARCHES_FOR_PHOTOGRAPHS = (
    ItemSearch(PRUNE, skips_own_outlines=True),
    ItemSearch(OUTLINE),
    ItemSearch(PRUNE),
)
_SEARCHES_WITH_A_MODEL = (
    _SEARCHES_FOR_PHOTOGRAPHS[0],
    ItemSearch(OUTLINE, is_by_sureness=True),
    *_SEARCHES_FOR_PHOTOGRAPHS[1:],
)


def next_task(
    db: Session, membership: Membership, lease: timedelta, without: Collection[int] = ()
) -> TaskRow | None:
    """The person's open task or a new one, other than the tasks `without`.

    The caller has locked the member, or else two requests of one person would each get a new task.
    """
    if membership.checks_owed is not None:
        # They would use up a cap. A tile that is still on screen can be answered all the same.
        ids = {"dataset": membership.dataset_id, "holder": membership.user_id}
        _WITHDRAW_FROM_BATCHES.run(db, **ids, state="skipped")
    obstacle = obstacle_of(db, membership)
    if membership.is_study or membership.has_ended or obstacle in ("paused", "excluded"):
        return None
    membership = qualifying.pass_or_fail(db, membership)
    if qualifying.is_unqualified(db, membership):
        task = _training_task(db, membership, lease)
        return None if task and task.id in without else task

    def find_work() -> TaskRow | None:
        task = _resume_open_task(db, membership, lease, without)
        if task or obstacle == "capped":
            return task
        task = _lease_new_task(db, membership, lease)
        return task or next(lease_again(db, membership, lease, without), None)

    return find_work() or (find_work() if leases.free_expired_slots(db) else None)


def obstacle_of(db: Session, membership: Membership) -> Obstacle | None:
    """Why the person can be given no new task, however much work is left."""
    if membership.is_excluded:
        return "excluded"
    if membership.is_paused:
        return "paused"
    if qualifying.has_failed(membership):
        return "untrained"
    return "capped" if is_capped(db, membership, counting_leases=True) else None


def reopen_skipped(db: Session, membership: Membership) -> None:
    """The reopened tasks hold no slot until they are taken up."""
    tasks = update(Task).filter_by(dataset_id=membership.dataset_id, user_id=membership.user_id)
    returns = kind_where(lambda kind: kind.returns_after_skip)
    db.execute(tasks.where(Task.state == "skipped", returns).values(state="open"))


def answered_tasks(db: Session, membership: Membership, offset: int, limit: int) -> list[TaskRow]:
    """The answered tasks that can still be corrected, latest first."""
    latest_first = Task.submission_id.desc()
    page = MEMBERS_TASKS.add_columns(Task.id).join(Item, Item.id == Task.item_id)
    page = page.where(Task.state == "submitted", IS_WORK, _IS_CORRECTABLE)
    page = page.where(Task.kind != WITHDRAWN)
    page = page.order_by(latest_first).offset(offset).limit(limit).correlate(None)
    tasks = with_task_columns(MEMBERS_TASKS.where(Task.id.in_(page)).order_by(latest_first))
    ids = {"dataset_id": membership.dataset_id, "user_id": membership.user_id}
    return read_task_rows(execute_core(db, tasks, **ids))


def open_tasks(db: Session, membership: Membership) -> list[TaskRow]:
    """The person's open tasks that are still wanted, in the order in which they are resumed."""
    rows = _OPEN_TASKS.run(db, dataset_id=membership.dataset_id, user_id=membership.user_id)
    return [
        task
        for task in read_task_rows(rows)
        if task.holds_slot or KINDS[task.kind].handout or membership.is_in_team(task.team)
    ]


def searches_of(membership: Membership) -> tuple[ItemSearch, ...]:
    if membership.trains_model:
        return _SEARCHES_WITH_A_MODEL
    return _SEARCHES_FOR_PHOTOGRAPHS if membership.source in PHOTOGRAPHS else _SEARCHES_FOR_SHAPES


def _resume_open_task(
    db: Session, membership: Membership, lease: timedelta, without: Collection[int]
) -> TaskRow | None:
    for task in open_tasks(db, membership):
        if task.id not in without and (renewed := leases.renew(db, task, lease)):
            return renewed
    return None


def _training_task(db: Session, membership: Membership, lease: timedelta) -> TaskRow | None:
    if qualifying.has_failed(membership):
        return None
    tasks = qualifying.round_of(db, membership)
    if unanswered := next((task for task in tasks if task.state == "open"), None):
        return task_of(db, membership, unanswered.id)
    if len(tasks) >= membership.training_items:
        return None
    return _lease_random_item(db, membership, training.KIND, gold.IS_GOLD_ITEM, lease)


def _lease_new_task(db: Session, membership: Membership, lease: timedelta) -> TaskRow | None:
    partitions = partitions_of(db, membership)

    def can_prune() -> bool:
        search = ItemSearch(PRUNE)
        return any(first_offered(db, membership, part, search, locks=False) for part in partitions)

    for kind in KINDS.values():
        if not (kind.handout and kind.handout.is_due(membership, can_prune)):
            continue
        if task := _lease_random_item(db, membership, kind, kind.handout.items, lease):
            return task
    return _lease_slot(db, membership, partitions, lease)


def _lease_random_item(
    db: Session,
    membership: Membership,
    kind: KindSpec[Answer],
    among: ColumnElement[bool],
    lease: timedelta,
) -> TaskRow | None:
    at_random = new_items(membership, kind, among).order_by(func.random()).limit(1)
    item = execute_core(db, at_random).first()
    return _lease(db, membership, item.id, item.revision, kind, lease) if item else None


def _lease_slot(
    db: Session, membership: Membership, partitions: list[QueuePartition], lease: timedelta
) -> TaskRow | None:
    searches = searches_of(membership)
    keeps_apart = expects_fixes(membership)
    passes = [each for search in searches for each in search.passes(keeps_apart=keeps_apart)]
    for partition, search in product(partitions, passes):
        if item := first_offered(db, membership, partition, search, locks=True):
            return _lease(db, membership, item.item_id, item.revision, KINDS[search.offer], lease)
    # Finding no item may only mean that other transactions have locked them all.
    if has_concurrent_writers(db) and any(
        first_offered(db, membership, partition, search, locks=False)
        for partition, search in product(partitions, searches)
    ):
        raise BusyError
    return None


def _lease(
    db: Session,
    membership: Membership,
    item_id: int,
    revision: int,
    kind: KindSpec[Answer],
    lease: timedelta,
) -> TaskRow:
    dataset_id, user_id = membership.dataset_id, membership.user_id
    task_id = leases.new_task(db, dataset_id, item_id, revision, user_id, kind, now() + lease)
    return task_of(db, membership, task_id)
