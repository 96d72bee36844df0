"""Counts the tasks that one person has done, and those that are left for them.

Going through a large dataset's items would be too slow for every request. So the count starts from
the dataset's counters, and takes off the items that the person's own tasks rule out.
"""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from sqlalchemy import bindparam, case, func, or_, select, true
from sqlalchemy.orm import Session, aliased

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
from midrib.server.store.tables import OUTLINE, PRUNE, Item, Task


class _Need(StrEnum):
    """What a task's item needs now. A task that is not current has None."""

    NOTHING = "nothing"
    OFFERED = "offered"  # it needs work, and has a free slot
    HELD = "held"  # it needs work, but all its slots are held
    OTHER_TEAM = "other team"  # it needs work from a team that the person is not in


@dataclass
class _Slots:
    available: int  # items on which the person holds a slot, or could take one now
    held_by_others: int  # items that they could take if someone's lease expired


def count_work(db: Session, membership: Membership) -> Workload:
    """The workload without a participant's outcome, which `members.workload` adds."""
    teams = {f"their_team_{index}": team for index, team in enumerate([0, *membership.all_teams])}
    ids = {"dataset_id": membership.dataset_id, "user_id": membership.user_id}
    rows = _groups_with_totals(tuple(teams)).run(db, **ids, **teams)
    groups = [row for row in rows if row.size]  # of the person's tasks that are alike
    totals = [rows[0], *counters.totals_by_team(db, membership.dataset_id, membership.all_teams)]
    slots = _count_slots(totals, groups)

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

    goes_on = membership.outliner_prunes and answered[OUTLINE]
    obstacle = obstacle_of(db, membership)
    return Workload(
        done=done,
        outlined=answered[OUTLINE],
        items_done=done - (_count_first_steps(db, membership) if goes_on else 0),
        remaining=remaining if obstacle in (None, "capped", "paused") else 0,
        held_by_others=slots.held_by_others,
        skipped=sum(group.size for group in groups if _can_be_unskipped(group)),
        preparing=sum(row.preparing for row in totals),
        obstacle=None if obstacle == "capped" and remaining else obstacle,
        training=qualifying.view_round(db, membership),
        outcome=None,
        completion=None,
    )


@cache
def _groups_with_totals(team_parameters: tuple[str, ...]) -> Prepared:
    """One statement reads the groups and the totals, so that both are from the same moment."""
    is_for_them = or_(*(Item.team == bindparam(name) for name in team_parameters))
    needs_work = Item.offer.is_not(None) | LACKS_VOTES | (Item.state == "outlining")
    need = case(
        (~needs_work, _Need.NOTHING.value),
        (~is_for_them, _Need.OTHER_TEAM.value),
        (Item.offer.is_not(None), _Need.OFFERED.value),
        else_=_Need.HELD.value,
    )
    tasks = (
        select(Task.kind, Task.state, Task.is_carried, Task.holds_slot.label("holds_slot"))
        .add_columns(Task.is_asked_again)
        # With a join in place of this subquery, PostgreSQL may read all of the dataset's items.
        .add_columns(select(need).where(IS_CURRENT_TASK).scalar_subquery().label("need"))
        .where(Task.dataset_id == bindparam("dataset_id"), Task.user_id == bindparam("user_id"))
        .subquery()
    )
    groups = select(tasks, func.count().label("size")).group_by(*tasks.c).subquery()
    totals = counters.select_sums("offered", "wanting", "preparing").filter_by(team=0).subquery()
    deleted = deleted_answers(bindparam("dataset_id"), bindparam("user_id")).label("deleted")
    return Prepared(select(groups, totals, deleted).select_from(totals.outerjoin(groups, true())))


def _count_first_steps(db: Session, membership: Membership) -> int:
    """How many items the person has outlined, and then pruned or begun to prune."""
    pruned = aliased(Task)
    user_id = membership.user_id
    pruning = select(pruned.id).filter_by(user_id=user_id, item_id=Task.item_id, kind=PRUNE)
    went_on = pruning.where(pruned.state.in_(["open", "submitted"])).exists()
    outlines = select(func.count(Task.item_id.distinct())).filter_by(
        dataset_id=membership.dataset_id, user_id=user_id, state="submitted", kind=OUTLINE
    )
    return db.scalar(outlines.where(went_on)) or 0


def _count_slots(totals: list[Any], groups: list[Any]) -> _Slots:
    available = sum(row.offered for row in totals)
    held = sum(row.wanting for row in totals) - available
    for group in groups:
        kind = KINDS[group.kind]
        has_had_turn = kind.uses_turn and (group.state != "open" or kind.slot is None)
        has_had_turn = has_had_turn and not group.is_asked_again
        match group.need:
            case _Need.OFFERED if has_had_turn:
                available -= group.size
            case _Need.HELD if group.holds_slot:
                available, held = available + group.size, held - group.size
            case _Need.HELD if has_had_turn:
                held -= group.size
            case _Need.OTHER_TEAM if group.holds_slot:
                # The totals leave these items out, but the person keeps a slot that they hold.
                available += group.size
    return _Slots(max(available, 0), max(held, 0))


def _is_open(group: Any) -> bool:
    return group.state == "open" and group.need is not None


def _can_be_unskipped(group: Any) -> bool:
    """Whether these are skipped tasks that the person would be given if they asked for them."""
    kind = KINDS[group.kind]
    if not (group.state == "skipped" and kind.returns_after_skip and group.need is not None):
        return False
    return kind.slot is None or group.need in (_Need.OFFERED, _Need.HELD)
