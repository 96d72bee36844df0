"""Chooses many of a person's next tasks at once, for a grid. `queue` chooses one."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.tasks import leases, qualifying, queue
from midrib.server.core.tasks.asking_again import lease_again
from midrib.server.core.tasks.batches.picking import Size, pick_items, remember_label
from midrib.server.core.tasks.checks.mixing import CheckMixer
from midrib.server.core.tasks.kind_spec import Handout, KindSpec
from midrib.server.core.tasks.kinds import KINDS, Answer
from midrib.server.core.tasks.leases import NewTask
from midrib.server.core.tasks.lookup import tasks_of
from midrib.server.core.tasks.past_work import count_done
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.core.tasks.turns import new_items
from midrib.server.store.database import execute_core, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import OUTLINE, PRUNE, Dataset, Item, Member

MAX_TASKS = 200  # in one request, and in one person's hands
MAX_TARGETS = 500  # in one reply, unless it has a single task

_UNREAD_GUIDELINES = Prepared(
    select(Dataset.guidelines)
    .join(Member)
    .where(Member.id == bindparam("member_id"), ~Member.has_read_guidelines)
)

EditorWork = Literal["training", "outline", "study", "guidelines", "moved"]


class Batch(NamedTuple):
    membership: Membership  # as it is afterwards
    tasks: list[TaskRow]
    editor_only: EditorWork | None = None


def next_batch(
    db: Session, membership: Membership, size: Size, lease: timedelta, without: Collection[int]
) -> Batch:
    """The person's open tasks and then new ones, other than `without`. The member is locked."""
    if membership.is_study:
        return Batch(membership, [], "study")
    if membership.has_ended or membership.is_excluded or membership.is_paused:
        return Batch(membership, [])
    membership = qualifying.pass_or_fail(db, membership)
    if qualifying.is_unqualified(db, membership):
        return Batch(membership, [], "training")
    if membership.moved_by:
        return Batch(membership, [], "moved")
    batch = _find_work(db, membership, replace(size), lease, without)
    if not batch.tasks and leases.free_expired_slots(db):
        batch = _find_work(db, membership, replace(size), lease, without)
    if batch.tasks and _has_unread_guidelines(db, membership):
        return batch._replace(editor_only="guidelines")
    return batch


def _find_work(
    db: Session, membership: Membership, room: Size, lease: timedelta, without: Collection[int]
) -> Batch:
    open_tasks = queue.open_tasks(db, membership)
    in_hand = [task for task in open_tasks if task.id in without]
    waiting = [t for t in open_tasks if t.id not in without and _is_for_grid(KINDS[t.kind])]
    room.tasks = min(room.tasks, MAX_TASKS - len(in_hand))
    under_cap = _room_under_cap(db, membership, in_hand)
    # Two transactions that each changed several tasks without their items' locks could deadlock.
    leases.lock_or_retry(db, {task.item_id for task in waiting})
    tasks: list[TaskRow] = []
    for task in waiting:
        if not room.fits(len(task.targets)):
            return Batch(membership, tasks)
        adds_work = _adds_work(task)
        if (under_cap > 0 or not adds_work) and (renewed := leases.renew(db, task, lease)):
            tasks.append(renewed)
            room.take(len(task.targets))
            under_cap -= adds_work
    room.tasks = min(room.tasks, under_cap)
    checks = CheckMixer(db, membership, open_tasks)
    picks, is_outline_next = pick_items(db, membership, replace(room), checks.just_checked)
    if not picks and not tasks and checks.just_checked != checks.on_screen:
        picks, is_outline_next = pick_items(db, membership, replace(room), checks.on_screen)
    picks = _with_hidden_tasks(db, membership, picks)
    planned = _by_label(checks.mixed(picks, lambda tasks: _cut_to(replace(room), tasks)))
    planned = _cut_to(room, planned)  # all of them fit, and take up the room
    remember_label(db, membership, planned)
    ids = leases.new_tasks(db, membership.dataset_id, membership.user_id, planned, now() + lease)
    tasks += tasks_of(db, membership, ids).values()
    if is_outline_next or any(task.kind == OUTLINE for task in open_tasks):
        return Batch(membership, tasks, None if tasks else "outline")
    return Batch(membership, [*tasks, *_asked_again(db, membership, room, lease, without)])


def _asked_again(
    db: Session, membership: Membership, room: Size, lease: timedelta, without: Collection[int]
) -> Iterator[TaskRow]:
    asked = lease_again(db, membership, lease, without)
    while not room.is_full and (task := next(asked, None)):
        if not room.take(len(task.targets)):
            leases.hand_back(db, membership, [task.id])
            return
        yield task


def _is_for_grid(kind: KindSpec[Answer]) -> bool:
    return (kind.shown_as or kind.name) == PRUNE


def _room_under_cap(db: Session, membership: Membership, in_hand: list[TaskRow]) -> int:
    if membership.cap is None:
        return MAX_TASKS
    done = count_done(db, membership.dataset_id, membership.user_id, counting_leases=True)
    # A task that is still on screen will be answered, even if its lease has expired.
    return membership.cap - done - sum(map(_adds_work, in_hand))


def _adds_work(task: TaskRow) -> bool:
    """Whether an open task is one that the person's cap does not count yet."""
    return KINDS[task.kind].counts_as_work and task.leased_until <= now()


def _with_hidden_tasks(db: Session, membership: Membership, picks: list[NewTask]) -> list[NewTask]:
    """Mixes in the kinds that are only shown as prune tasks, each at its share."""
    for kind in KINDS.values():
        if kind.handout and _is_for_grid(kind):
            picks = _with_handouts(db, membership, picks, kind, kind.handout)
    return picks


def _with_handouts(
    db: Session,
    membership: Membership,
    picks: list[NewTask],
    kind: KindSpec[Answer],
    handout: Handout,
) -> list[NewTask]:
    """Each place in the batch has the chance that a single task has."""
    places: list[NewTask | None] = []
    for pick in picks:
        while len(places) < MAX_TASKS and handout.is_due(membership, lambda: True):
            places.append(None)
        places.append(pick)
    if len(places) == len(picks):
        return picks
    items = new_items(membership, kind, handout.items).add_columns(
        Item.target_count, Item.sole_label
    )
    items = items.where(Item.id.not_in([pick.item_id for pick in picks]))
    found = execute_core(db, items.order_by(func.random()).limit(len(places) - len(picks)))
    extras = (NewTask(row.id, row.revision, kind, *row[2:]) for row in found.all())
    return [task for place in places if (task := place or next(extras, None))]


def _cut_to(room: Size, planned: Iterable[NewTask]) -> list[NewTask]:
    return [task for task in planned if room.take(task.target_count)]


def _by_label(tasks: list[NewTask]) -> list[NewTask]:
    """Tasks are made in this order too, so that an id gives no hidden task away."""
    labels = [task.label for task in tasks]
    return sorted(tasks, key=lambda task: labels.index(task.label))


def _has_unread_guidelines(db: Session, membership: Membership) -> bool:
    unread = _UNREAD_GUIDELINES.first(db, member_id=membership.member_id)
    return membership.role == "annotator" and bool(unread and unread.guidelines.strip())
