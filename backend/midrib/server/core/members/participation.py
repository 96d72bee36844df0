"""Records how a participant's part in a dataset ended, so that their completion code is stable."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.access.completion_codes import completion_for
from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import BusyError
from midrib.server.core.items import counters
from midrib.server.core.members import invite_places
from midrib.server.core.schemas import Completion, GivenCode
from midrib.server.core.tasks import qualifying
from midrib.server.store.database import for_update, now
from midrib.server.store.tables import (
    Dataset,
    Item,
    Member,
    ParticipantOutcome,
    Pick,
    StudySession,
    Target,
)


def record(db: Session, membership: Membership, reached: ParticipantOutcome | None) -> Membership:
    """Stores the outcome. `reached` is the outcome that the amount of work alone would give."""
    outcome = _outcome_of(membership, reached)
    if outcome == membership.outcome:
        return membership
    member = _lock_unchanged(db, membership)
    if outcome == "timed_out" and invite_places.take_place(db, member.invite_id):
        member.has_lost_place, member.place_taken_at, outcome = False, now(), reached
    member.outcome, member.outcome_at = outcome, now() if outcome else None
    if outcome and (completion := completion_for(member, outcome)):
        given = GivenCode(**completion.model_dump(), outcome=outcome, at=now())
        if given.key not in {GivenCode(**earlier).key for earlier in member.given_codes}:
            member.given_codes = [*member.given_codes, given.model_dump(mode="json")]
    db.flush()
    return membership._replace(outcome=outcome, has_lost_place=member.has_lost_place)


def resume(db: Session, member: Member) -> None:
    """A manager lets the member go on. The codes that they were given stay on record."""
    member.outcome = member.outcome_at = None
    invite_places.restore_place(db, member)


def completion_of(db: Session, membership: Membership) -> Completion | None:
    if membership.outcome is None:
        return None
    return completion_for(db.get_one(Member, membership.member_id), membership.outcome)


def earlier_codes(member: Member) -> list[GivenCode]:
    """Every code that the member was given, except their current one, oldest first."""
    current = completion_for(member, member.outcome)
    key = current and (member.outcome, current.code, current.url)
    return [code for stored in member.given_codes if (code := GivenCode(**stored)).key != key]


def count_picks(db: Session, member_id: int | None) -> int:
    picks = (
        select(func.count())
        .join_from(Pick, StudySession)
        .where(StudySession.member_id == member_id)
    )
    return db.scalar(picks) or 0


def reached_in_study(db: Session, membership: Membership) -> ParticipantOutcome | None:
    study_round = select(Dataset.study_round).filter_by(id=membership.dataset_id).scalar_subquery()
    picked = select(Pick.target_id).join(StudySession)
    picked = picked.where(
        StudySession.member_id == membership.member_id, StudySession.round == study_round
    )
    unpicked = select(Target.id).join(Item).where(Target.id.not_in(picked), ~Item.is_set_aside)
    unpicked = unpicked.where(
        Item.dataset_id == membership.dataset_id, Item.revision == Target.revision
    )
    if db.scalar(unpicked.limit(1)) is not None:
        return None
    if count_picks(db, membership.member_id) > (membership.done_before or 0):
        return "finished"
    return None if counters.totals(db, membership.dataset_id)["preparing"] else "nothing_left"


def _outcome_of(
    membership: Membership, reached: ParticipantOutcome | None
) -> ParticipantOutcome | None:
    if membership.outcome == "finished" or (
        membership.outcome == "nothing_left" and membership.has_ended
    ):
        return membership.outcome
    if membership.is_excluded:
        return "excluded"
    if qualifying.has_failed(membership):
        return "failed_training"
    return "timed_out" if membership.has_lost_place and reached != "finished" else reached


def _lock_unchanged(db: Session, membership: Membership) -> Member:
    """Locks the member without waiting, because the caller may hold items' locks already."""
    found = for_update(select(Member).filter_by(id=membership.member_id), skip_locked=True)
    member = db.scalar(found, execution_options={"populate_existing": True})
    names = ("outcome", "has_lost_place", "done_before", "cap", "completion_code", "is_excluded")
    if member is None or any(getattr(member, name) != getattr(membership, name) for name in names):
        raise BusyError
    return member
