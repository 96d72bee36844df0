"""What is left for one person, and what is left for nobody."""

from collections import Counter
from datetime import timedelta

from sqlalchemy import (
    ColumnElement,
    bindparam,
    case,
    exists,
    func,
    or_,
    select,
    true,
)
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import ALL_MEMBERSHIPS, Membership
from midrib.server.core.items import counters
from midrib.server.core.items.status import IS_BY_MEMBER, IS_CURRENT_TASK, LACKS_VOTES
from midrib.server.core.members import participation
from midrib.server.core.schemas import Obstacle, Workload
from midrib.server.core.tasks import qualifying
from midrib.server.core.tasks.leases import free_expired_slots
from midrib.server.core.tasks.past_work import count_done, deleted_answers
from midrib.server.store.database import execute_core, inline_integer, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import (
    PLACED,
    WORK,
    Dataset,
    Item,
    Member,
    ParticipantOutcome,
    Task,
    User,
)

_MANAGERS_BREAK = timedelta(hours=1)  # after which a manager is taken to have stopped pruning

# A subquery, so that the work grows with the person's tasks and not with the dataset. A second for
# the team would double that, so it gives the team plus 1: positive if offered, negative if held.
_ITEMS_NEED = select(
    case(
        (Item.offer.is_not(None), Item.team + inline_integer(1)),
        (LACKS_VOTES | (Item.state == "outlining"), inline_integer(-1) - Item.team),
        else_=inline_integer(0),
    )
).where(IS_CURRENT_TASK)
_OWN_TASKS = (
    select(Task.kind, Task.state, Task.holds_place, _ITEMS_NEED.scalar_subquery().label("need"))
    .add_columns(Task.is_carried)
    .where(Task.dataset_id == bindparam("dataset_id"), Task.user_id == bindparam("user_id"))
    .where(Task.kind != "review")
    .subquery()
)
_COUNTS = select(_OWN_TASKS, func.count().label("tasks")).group_by(*_OWN_TASKS.c).subquery()
_TOTALS = counters.select_sums("offered", "wanting", "preparing").filter_by(team=0).subquery()
_DELETED = deleted_answers(bindparam("dataset_id"), bindparam("user_id")).label("deleted")
_COUNTED = Prepared(
    select(_COUNTS, _TOTALS, _DELETED).select_from(_TOTALS.outerjoin(_COUNTS, true()))
)


def obstacle_of(db: Session, membership: Membership) -> Obstacle | None:
    if membership.is_excluded:
        return "excluded"
    if membership.is_paused:
        return "paused"
    if qualifying.has_failed(membership):
        return "untrained"
    return "capped" if _is_capped(db, membership, counting_leases=True) else None


def count_workload(db: Session, membership: Membership) -> Workload:
    """It records a participant's outcome, so the transaction must be one that writes."""
    workload = _count(db, membership)
    if membership.is_participant:
        membership = participation.record(db, membership, _reached(db, membership, workload))
        workload.outcome, workload.completion = (
            membership.outcome,
            participation.completion_of(db, membership),
        )
        if membership.has_ended:
            workload.remaining = workload.held_by_others = workload.preparing = workload.skipped = 0
    return workload


def record_outcome(db: Session, membership: Membership) -> Membership:
    """After anything that may have ended a participant's part. It costs others nothing."""
    if not membership.is_participant:
        return membership
    free_expired_slots(db)
    return participation.record(db, membership, _reached(db, membership, _count(db, membership)))


def record_outcome_of(db: Session, member: Member) -> None:
    """Likewise, for a locked member who need not be there to see it.

    That nothing is left ends the part only of someone who came and found it so.
    """
    db.flush()
    membership = Membership(*execute_core(db, ALL_MEMBERSHIPS.where(Member.id == member.id)).one())
    if membership.is_participant and not membership.has_lost_place:
        has_done_share = (
            _is_capped(db, membership) and _count(db, membership).done > member.done_before
        )
        kept = membership.outcome if membership.outcome == "nothing_left" else None
        participation.record(db, membership, "finished" if has_done_share else kept)


def _reached(db: Session, membership: Membership, workload: Workload) -> ParticipantOutcome | None:
    if membership.is_study:
        return participation.reached_in_study(db, membership)
    is_at_cap = membership.cap is not None and workload.done >= membership.cap
    training = workload.training
    # Items that others hold now may be free by the time that a newcomer has trained.
    is_busy = (
        training and training.state == "due" and (training.answered or workload.held_by_others)
    )
    has_more = workload.obstacle or workload.remaining or workload.preparing or workload.skipped
    if not is_at_cap and (has_more or is_busy):
        return None
    return "finished" if workload.done > (membership.done_before or 0) else "nothing_left"


def _count(db: Session, membership: Membership) -> Workload:
    """The dataset's totals, less the items that the person's own tasks account for."""
    rows = _COUNTED.run(db, dataset_id=membership.dataset_id, user_id=membership.user_id)
    totals = [rows[0], *counters.totals_by_team(db, membership.dataset_id, membership.all_teams)]
    remaining, preparing = sum(own.offered for own in totals), sum(own.preparing for own in totals)
    held = sum(own.wanting for own in totals) - remaining
    answered, skipped, open_gold = Counter[str](), 0, 0
    for kind, state, holds_place, need, is_carried, count, *_ in rows if rows[0].tasks else ():
        is_current, need = need is not None, need or 0
        is_closed = state != "open" or kind not in PLACED
        if need and not membership.is_in_team(abs(need) - 1):
            need, remaining = 0, remaining + count * holds_place
        elif need > 0 and is_closed:
            remaining -= count
        elif need < 0 and (is_closed or holds_place):
            held, remaining = held - count, remaining + count * holds_place
        answered[kind] += count * (state == "submitted" and not is_carried)
        skipped += count * (state == "skipped" and is_current and (need != 0 or kind == "gold"))
        open_gold += count * (state == "open" and is_current and kind == "gold")
    done, remaining = rows[0].deleted + sum(answered[kind] for kind in WORK), max(remaining, 0)

    if membership.role == "annotator" and membership.gold_share and remaining:
        # The hidden gold to come is counted in, so that this falls after one of those too.
        gold = answered["gold"]
        in_all = round(
            (done - gold + remaining) * membership.gold_share / (1 - membership.gold_share)
        )
        remaining += max(
            min(in_all - gold, qualifying.count_unseen_gold(db, membership) + open_gold), 0
        )
    if membership.cap is not None:
        remaining = max(min(remaining, membership.cap - done), 0)
    obstacle = obstacle_of(db, membership)
    return Workload(
        done=done,
        outlined=answered["outline"],
        remaining=remaining if obstacle in (None, "capped", "paused") else 0,
        held_by_others=max(held, 0),
        skipped=skipped,
        preparing=preparing,
        obstacle=None if obstacle == "capped" and remaining else obstacle,
        training=qualifying.view_round(db, membership),
        outcome=None,
        completion=None,
    )


def is_stuck(db: Session, dataset_id: int) -> ColumnElement[bool]:
    """An item that lacks votes, and that everyone who is still to vote has had."""
    memberships = _remaining_voters(db, dataset_id)
    teams = sorted({0} | counters.teams_with_work(db, dataset_id))
    by_team = (
        (Item.team == team)
        & _all_have_had(dataset_id, [s.user_id for s in memberships if s.is_in_team(team)])
        for team in teams
    )
    return LACKS_VOTES & or_(*by_team)


def _all_have_had(dataset_id: int, voters: list[int]) -> ColumnElement[bool]:
    if not voters:
        return true()
    is_closed = (Task.kind != "review") & ((Task.state != "open") | Task.kind.not_in(PLACED))
    closed = select(func.count()).where(IS_CURRENT_TASK, is_closed, Task.user_id.in_(voters))
    # One voter's tasks narrow it down cheaply, and a manager's, who comes first, do so best.
    first = select(Task.item_id).filter_by(dataset_id=dataset_id, user_id=voters[0])
    return Item.id.in_(first) & (closed.correlate(Item).scalar_subquery() == len(voters))


def _remaining_voters(db: Session, dataset_id: int) -> list[Membership]:
    """Managers first. Where there are annotators, nobody waits for one who is not pruning."""
    people = ALL_MEMBERSHIPS.join(User, User.id == Member.user_id)
    people = people.where(Dataset.id == dataset_id, ~User.is_simulated)
    able = (
        people.where(Member.role != "viewer", Member.removed_at.is_(None))
        .where(~Member.is_excluded, ~User.is_disabled)
        .order_by(Member.role.desc(), Member.id.desc())
    )
    if execute_core(db, people.where(Member.role == "annotator").limit(1)).first():
        is_pruning = exists().where(IS_BY_MEMBER, Task.voted_at > now() - _MANAGERS_BREAK)
        able = able.where((Member.role == "annotator") | is_pruning)
    memberships = [Membership(*row) for row in execute_core(db, able)]
    return [
        s for s in memberships if not (s.has_ended or qualifying.has_failed(s) or _is_capped(db, s))
    ]


def _is_capped(db: Session, membership: Membership, *, counting_leases: bool = False) -> bool:
    return membership.cap is not None and membership.cap <= count_done(
        db, membership.dataset_id, membership.user_id, counting_leases=counting_leases
    )
