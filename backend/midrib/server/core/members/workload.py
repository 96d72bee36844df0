"""A member's workload, the outcome that it leads to, and the items that have no voter left."""

from datetime import timedelta

from sqlalchemy import ColumnElement, exists, func, or_, select, true
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import ALL_MEMBERSHIPS, Membership, read_membership
from midrib.server.core.items import counters
from midrib.server.core.items.status import IS_BY_MEMBER, IS_CURRENT_TASK, LACKS_VOTES
from midrib.server.core.members import participation
from midrib.server.core.schemas import Workload
from midrib.server.core.tasks import qualifying
from midrib.server.core.tasks.kinds import TAKES_SLOT, USES_TURN
from midrib.server.core.tasks.leases import free_expired_slots
from midrib.server.core.tasks.past_work import is_capped
from midrib.server.core.tasks.remaining_work import count_work
from midrib.server.store.database import execute_core, now
from midrib.server.store.tables import Dataset, Item, Member, ParticipantOutcome, Task, User

# A manager who has not voted for this long is taken to have stopped pruning.
_MANAGERS_BREAK = timedelta(hours=1)


def count_workload(db: Session, membership: Membership) -> Workload:
    """It records a participant's outcome, so the transaction must be one that writes."""
    workload = count_work(db, membership)
    if membership.is_participant:
        reached = _outcome_by_work(db, membership, workload)
        membership = participation.record(db, membership, reached)
        workload.outcome = membership.outcome
        workload.completion = participation.completion_of(db, membership)
        if membership.has_ended:
            workload.remaining = workload.held_by_others = workload.preparing = workload.skipped = 0
    return workload


def record_outcome(db: Session, membership: Membership) -> Membership:
    """Call it after anything that may have ended the caller's part as a participant."""
    if not membership.is_participant:
        return membership
    free_expired_slots(db)
    reached = _outcome_by_work(db, membership, count_work(db, membership))
    return participation.record(db, membership, reached)


def record_outcome_of(db: Session, member: Member) -> None:
    """Like `record_outcome`, for a locked member who is not the caller.

    It never records "nothing_left", which is only for someone who came and found no work.
    """
    db.flush()
    row = execute_core(db, ALL_MEMBERSHIPS.where(Member.id == member.id)).one()
    membership = read_membership(row)
    if not membership.is_participant or membership.has_lost_place:
        return
    has_finished = (
        is_capped(db, membership) and count_work(db, membership).done > member.done_before
    )
    kept = membership.outcome if membership.outcome == "nothing_left" else None
    participation.record(db, membership, "finished" if has_finished else kept)


def is_stuck(db: Session, dataset_id: int) -> ColumnElement[bool]:
    """A condition on an item: it lacks votes, and everyone who could still vote has had it."""
    voters = _remaining_voters(db, dataset_id)
    by_team = (
        (Item.team == team)
        & _all_have_had(dataset_id, [voter.user_id for voter in voters if voter.is_in_team(team)])
        for team in sorted({0} | counters.teams_with_work(db, dataset_id))
    )
    return LACKS_VOTES & or_(*by_team)


def _outcome_by_work(
    db: Session, membership: Membership, workload: Workload
) -> ParticipantOutcome | None:
    """The outcome that follows from the amount of work alone, or None if the person goes on."""
    if membership.is_study:
        return participation.reached_in_study(db, membership)
    is_at_cap = membership.cap is not None and workload.done >= membership.cap
    training = workload.training
    # Items that others hold now may be free by the time that a newcomer has qualified.
    is_qualifying = (
        training and training.state == "due" and (training.answered or workload.held_by_others)
    )
    has_more = workload.obstacle or workload.remaining or workload.preparing or workload.skipped
    if not is_at_cap and (has_more or is_qualifying):
        return None
    return "finished" if workload.done > (membership.done_before or 0) else "nothing_left"


def _all_have_had(dataset_id: int, user_ids: list[int]) -> ColumnElement[bool]:
    if not user_ids:
        return true()
    is_past_turn = USES_TURN & ((Task.state != "open") | ~TAKES_SLOT) & ~Task.is_asked_again
    turns = select(func.count()).where(IS_CURRENT_TASK, is_past_turn, Task.user_id.in_(user_ids))
    # The first person's tasks narrow the items down cheaply. A manager's, being few, do so best.
    of_first = select(Task.item_id).filter_by(dataset_id=dataset_id, user_id=user_ids[0])
    return Item.id.in_(of_first) & (turns.correlate(Item).scalar_subquery() == len(user_ids))


def _remaining_voters(db: Session, dataset_id: int) -> list[Membership]:
    """Managers come first. If there are annotators, a manager counts only while pruning."""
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
    return [
        voter
        for voter in map(read_membership, execute_core(db, able).all())
        if not (voter.has_ended or qualifying.has_failed(voter) or is_capped(db, voter))
    ]
