"""Erases an account. Its row stays, because work refers to it, but no longer identifies anyone."""

import secrets

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access import erased_ids
from midrib.server.core.access.accounts import ADMIN
from midrib.server.core.access.link_revocation import revoke_links_of
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.access.teams import refresh_open_teams
from midrib.server.core.errors import ConflictError
from midrib.server.core.members import invite_places
from midrib.server.core.members.erasure import ERASURE, ErasureOrder
from midrib.server.core.tasks import qualifying
from midrib.server.core.tasks.leases import end_leases
from midrib.server.store.database import for_update, now
from midrib.server.store.tables import Dataset, Member, Token, User

_BLANK_MEMBER: dict[str, object] = {
    **dict.fromkeys(["participant", "participant_key", "consented_at", "cap", "place_taken_at"]),
    **dict.fromkeys(["completion_code", "completion_url", "outcome", "outcome_at"]),
    **dict.fromkeys(["is_cap_from_invite", "has_lost_place"], False),
    **{"consent": "", "invite_id": 0, "done_before": 0},
    **{"outcome_codes": {}, "taken_invites": [], "given_codes": []},
}


def erase_account(
    db: Session, user_id: int, *, deletes_votes: bool, is_by_themselves: bool
) -> None:
    """Removes who they were at once. A job then anonymizes or deletes their work."""
    user = db.get_one(User, user_id, with_for_update={"key_share": True}, populate_existing=True)
    memberships = select(Member).filter_by(user_id=user.id).order_by(Member.dataset_id)
    members = db.scalars(for_update(memberships)).all()
    # Lock first, so that two managers who leave at once cannot each count on the other.
    datasets = [lock_dataset(db, member.dataset_id) for member in members]
    if is_by_themselves:
        _refuse_if_needed(db, user)
    if user.username_key == ADMIN or user.is_simulated:
        raise ConflictError(
            f"The account {user.username!r} belongs to the site and cannot be deleted."
        )
    user.username = user.username_key = f"erased-{secrets.token_hex(4)}"
    user.password_hash, user.created_at = None, now()
    user.is_admin, user.is_disabled, user.is_erased = False, True, True
    user.has_deleted_votes = deletes_votes
    db.execute(delete(Token).filter_by(user_id=user.id))
    # The IDs are barred in every dataset of theirs, even one that they joined without an ID.
    ids = {member.participant_key for member in members if member.participant_key}
    for member, dataset in zip(members, datasets, strict=True):
        if not deletes_votes or _restart_would_evade_rules(db, member):
            erased_ids.record_erased_ids(dataset, ids)
        if member.participant and (deletes_votes or member.outcome != "finished"):
            invite_places.give_up_place(db, member)
        end_leases(db, member)
    revoke_links_of(db, user)
    # They are excluded, so that no release includes the votes before the job has deleted them.
    blank = _BLANK_MEMBER | ({"is_excluded": True} if deletes_votes else {})
    theirs = update(Member).filter_by(user_id=user.id)
    db.execute(theirs.values(**blank, created_at=now(), removed_at=now()))
    for member in members:
        refresh_open_teams(db, member.dataset_id)
    ERASURE.add(db, [ErasureOrder(id=user.id, deletes_votes=deletes_votes)])


def _refuse_if_needed(db: Session, user: User) -> None:
    """Refuses to leave the site without an admin, or a dataset without a manager."""
    others = select(User.id).where(User.id != user.id, ~User.is_disabled, ~User.is_simulated)
    if user.is_admin and not db.scalar(others.where(User.is_admin).limit(1)):
        raise ConflictError("You are the only admin. Make someone else one first.", "needed")
    managed = select(Member.dataset_id).filter_by(role="manager", removed_at=None)
    alone = select(Dataset.name).filter_by(deleted_at=None).order_by(Dataset.id)
    alone = alone.where(Dataset.id.in_(managed.filter_by(user_id=user.id)))
    alone = alone.where(Dataset.id.not_in(managed.where(Member.user_id.in_(others))))
    if names := ", ".join(map(repr, db.scalars(alone))):
        raise ConflictError(
            f"You are the only manager of {names}. "
            "Make someone else a manager, or delete the dataset, and then try again.",
            "needed",
        )


def _restart_would_evade_rules(db: Session, member: Member) -> bool:
    """Whether a fresh start would undo a manager's decision, or repeat a test with its answers."""
    if member.is_excluded or member.removed_at or member.training == "failed":
        return True
    return member.training == "due" and qualifying.has_answered_training(db, member)
