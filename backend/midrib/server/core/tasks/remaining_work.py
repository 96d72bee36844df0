"""Counts the tasks that one person has done, and those that are left for them.

Going through a large dataset's items would be too slow for every request. So the count starts from
the dataset's counters, and takes off the items that the person's own tasks rule out.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, select, true
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.items import counters
from midrib.server.core.items.status import IS_CURRENT_TASK, LACKS_VOTES
from midrib.server.core.schemas import Workload
from midrib.server.core.tasks import qualifying
from midrib.server.core.tasks.kind_spec import MemberProgress
from midrib.server.core.tasks.kinds import KINDS
from midrib.server.core.tasks.past_work import deleted_answers
from midrib.server.core.tasks.queue import obstacle_of
from midrib.server.core.tasks.turns import count_new_items
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import OUTLINE, Item, Task

_TASKS = (
    select(Task.kind, Task.state, Task.is_carried, Task.holds_slot.label("holds_slot"))
    .add_columns(Item.team)  # null, like the item's other columns, unless the task is current
    .add_columns(Item.offer.is_not(None).label("is_offered"))
    .add_columns((LACKS_VOTES | (Item.state == "outlining")).label("needs_work"))
    .outerjoin_from(Task, Item, IS_CURRENT_TASK)
    .where(Task.dataset_id == bindparam("dataset_id"), Task.user_id == bindparam("user_id"))
    .subquery()
)
_GROUPS = select(_TASKS, func.count().label("size")).group_by(*_TASKS.c).subquery()
_TOTALS = counters.select_sums("offered", "wanting", "preparing").filter_by(team=0).subquery()
_DELETED = deleted_answers(bindparam("dataset_id"), bindparam("user_id")).label("deleted")
# One statement reads the groups and the totals, so that both are from the same moment.
_GROUPS_WITH_TOTALS = Prepared(
    select(_GROUPS, _TOTALS, _DELETED).select_from(_TOTALS.outerjoin(_GROUPS, true()))
)


@dataclass
class _Slots:
    available: int  # items on which the person holds a slot, or could take one now
    held_by_others: int  # items that they could take if someone's lease expired


def count_work(db: Session, membership: Membership) -> Workload:
    """The workload without a participant's outcome, which `members.workload` adds."""
    rows = _GROUPS_WITH_TOTALS.run(db, dataset_id=membership.dataset_id, user_id=membership.user_id)
    groups = [row for row in rows if row.size]  # of the person's tasks that are alike
    totals = [rows[0], *counters.totals_by_team(db, membership.dataset_id, membership.all_teams)]
    slots = _count_slots(membership, totals, groups)

    answered = Counter[str]()
    for group in groups:
        if group.state == "submitted" and not group.is_carried and KINDS[group.kind].counts_as_work:
            answered[group.kind] += group.size
    done = rows[0].deleted + answered.total()

    remaining = slots.available
    for kind in KINDS.values():
        if not (kind.handout and kind.counts_as_work):
            continue
        progress = MemberProgress(done, answered[kind.name], slots.available)
        most = kind.handout.most_left(membership, progress)
        if most is None or most > 0:
            left = count_new_items(db, membership, kind, kind.handout.items)
            left += sum(
                group.size for group in groups if group.kind == kind.name and _is_open(group)
            )
            remaining += left if most is None else min(left, most)
    if membership.cap is not None:
        remaining = max(min(remaining, membership.cap - done), 0)

    obstacle = obstacle_of(db, membership)
    return Workload(
        done=done,
        outlined=answered[OUTLINE],
        remaining=remaining if obstacle in (None, "capped", "paused") else 0,
        held_by_others=slots.held_by_others,
        skipped=sum(group.size for group in groups if _can_be_unskipped(membership, group)),
        preparing=sum(row.preparing for row in totals),
        obstacle=None if obstacle == "capped" and remaining else obstacle,
        training=qualifying.view_round(db, membership),
        outcome=None,
        completion=None,
    )


def _count_slots(membership: Membership, totals: list[Any], groups: list[Any]) -> _Slots:
    available = sum(row.offered for row in totals)
    held = sum(row.wanting for row in totals) - available
    for group in groups:
        kind = KINDS[group.kind]
        if not (kind.uses_turn and (group.is_offered or group.needs_work)):
            continue
        has_had_turn = group.state != "open" or kind.slot is None
        if not membership.is_in_team(group.team):
            # The totals leave these items out, but the person keeps a slot that they hold.
            available += group.size if group.holds_slot else 0
        elif group.is_offered:
            available -= group.size if has_had_turn else 0
        elif group.holds_slot:
            available, held = available + group.size, held - group.size
        elif has_had_turn:
            held -= group.size
    return _Slots(max(available, 0), max(held, 0))


def _is_current(group: Any) -> bool:
    return group.team is not None


def _is_open(group: Any) -> bool:
    return group.state == "open" and _is_current(group)


def _can_be_unskipped(membership: Membership, group: Any) -> bool:
    """Whether these are skipped tasks that the person would be given if they asked for them."""
    kind = KINDS[group.kind]
    if not (group.state == "skipped" and kind.counts_as_work and _is_current(group)):
        return False
    is_wanted = (group.is_offered or group.needs_work) and membership.is_in_team(group.team)
    return kind.slot is None or bool(is_wanted)
