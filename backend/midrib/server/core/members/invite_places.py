"""The places of an invite that admits only so many people.

A platform sends a replacement for a participant who leaves, and does not tell us that they left.
So once an invite is full, a newcomer takes the place of a participant who has gone.
"""

from datetime import timedelta

from sqlalchemy import ColumnElement, Select, exists, func, select, update
from sqlalchemy.orm import Session

from midrib.server.core.items.status import IS_BY_MEMBER
from midrib.server.store.database import for_update, now
from midrib.server.store.tables import Dataset, Invite, Member, Pick, StudySession, Task

IDLE_TIME = timedelta(minutes=5)  # as long as a lease lasts by default

_IS_PAID = Member.completion_code.is_not(None) | Member.completion_url.is_not(None)
_HAS_GONE = (
    Member.removed_at.is_not(None)
    | Member.is_excluded
    | (Member.outcome.is_not(None) & (Member.outcome != "finished"))
)


def take_place(db: Session, invite_id: int) -> bool:
    """Returns False if the invite has no place to give. A revoked invite no longer has a limit."""
    found = for_update(select(Invite).filter_by(id=invite_id))
    if (invite := db.scalar(found, execution_options={"populate_existing": True})) is None:
        return True
    if invite.max_uses is None or invite.uses < invite.max_uses:
        invite.uses += 1
    elif holder := db.scalar(for_update(_replaceable(invite), Member, skip_locked=True)):
        holder.has_lost_place = True
    else:
        return False
    db.flush()
    return True


def is_full(db: Session, invite: Invite) -> bool:
    is_used_up = invite.max_uses is not None and invite.uses >= invite.max_uses
    return is_used_up and db.scalar(_replaceable(invite)) is None


def count_taken(db: Session, invite: Invite) -> int:
    gone = _holders(invite).where(_HAS_GONE).with_only_columns(func.count(Member.id))
    return invite.uses - (db.scalar(gone) or 0)


def give_up_place(db: Session, member: Member) -> None:
    if not member.has_lost_place:
        member.has_lost_place = True
        db.execute(update(Invite).filter_by(id=member.invite_id).values(uses=Invite.uses - 1))


def restore_place(db: Session, member: Member) -> None:
    """A manager gives the place back, even if that goes over the invite's limit."""
    if member.has_lost_place:
        member.has_lost_place, member.place_taken_at = False, now()
        db.execute(update(Invite).filter_by(id=member.invite_id).values(uses=Invite.uses + 1))


def is_idle() -> ColumnElement[bool]:
    """A condition on a member: they hold no lease, and have not just joined or made a pick."""
    start = now() - IDLE_TIME
    has_lease = exists().where(IS_BY_MEMBER, Task.leased_until > now())
    has_picked = _has_picked(Pick.created_at > start)
    return (Member.place_taken_at < start) & ~has_lease & ~has_picked


def _has_picked(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    is_theirs = (Pick.sitting_id == StudySession.id) & (StudySession.member_id == Member.id)
    return exists().where(is_theirs, *conditions)


def _holders(invite: Invite) -> Select[Member]:
    """The members who can lose their place. An unpaid person with a password never does."""
    return select(Member).where(
        Member.dataset_id == invite.dataset_id,
        Member.invite_id == invite.id,
        Member.role == "annotator",
        Member.participant.is_not(None) | _IS_PAID,
        ~Member.has_lost_place,
    )


def _replaceable(invite: Invite) -> Select[Member]:
    """The holder who is surest to have left. Unpaid people who have worked are spared, since
    they work on and off.
    """
    has_worked = exists().where(IS_BY_MEMBER, Task.state == "submitted") | _has_picked()
    is_paused = exists().where(Dataset.id == invite.dataset_id, Dataset.is_paused)
    has_left = Member.outcome.is_(None) & is_idle() & (_IS_PAID | ~has_worked) & ~is_paused
    last_lease = select(func.max(Task.leased_until)).where(IS_BY_MEMBER).scalar_subquery()
    order = _HAS_GONE.desc(), func.coalesce(last_lease, Member.place_taken_at)
    return _holders(invite).where(_HAS_GONE | has_left).order_by(*order).limit(1)
