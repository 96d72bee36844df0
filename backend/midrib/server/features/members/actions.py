"""Adds, changes and removes a dataset's members."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity, find_user
from midrib.server.core.access.link_revocation import revoke_links_of
from midrib.server.core.access.permissions import add_member, find_member, lock_dataset
from midrib.server.core.access.teams import refresh_open_teams
from midrib.server.core.errors import ConflictError, InvalidError, NotFoundError
from midrib.server.core.items import dataset_refresh
from midrib.server.core.members import invite_places, participation
from midrib.server.core.members.workload import record_outcome_of
from midrib.server.core.tasks.check_record import set_moved
from midrib.server.core.tasks.leases import end_leases
from midrib.server.core.tasks.past_work import count_done
from midrib.server.features.members.schemas import MemberChange, NewMember
from midrib.server.store.database import for_update, now
from midrib.server.store.tables import Dataset, Member, User


def add_member_by_name(db: Session, dataset: Dataset, new: NewMember) -> None:
    if (user := find_user(db, new.username)) is None:
        raise NotFoundError(f"Nobody here is called {new.username!r}. Send them an invite link.")
    add_member(db, dataset.id, user.id, new.role)
    member = find_member(db, dataset.id, user.id)
    if member and member.role != new.role and "role" in new.model_fields_set:
        raise ConflictError(
            f"{user.username!r} is a member already, as {member.role}. "
            "Change their role under People."
        )
    refresh_open_teams(db, dataset.id)
    if member and member.outcome is None:
        invite_places.restore_place(db, member)


def get_member(db: Session, dataset: Dataset, member_id: int, *, locks: bool = False) -> Member:
    found = select(Member).filter_by(id=member_id)
    member = db.scalar(for_update(found) if locks else found)
    if member is None or member.dataset_id != dataset.id:
        raise NotFoundError("The dataset has no such member.")
    if db.get_one(User, member.user_id).has_deleted_votes:  # their votes must never count again
        raise NotFoundError("That person has deleted their account and their votes.")
    return member


def lock_member(db: Session, dataset: Dataset, member_id: int) -> Member:
    """Locks the member and then the dataset, whose teams may change with them."""
    member = get_member(db, dataset, member_id, locks=True)
    lock_dataset(db, dataset.id)
    return member


def change_member(
    db: Session, manager: Identity, dataset: Dataset, member: Member, change: MemberChange
) -> None:
    record_outcome_of(db, member)  # so that a code that they have earned stays
    if change.role and change.role != member.role:
        _refuse_own(manager, member)
        was_manager, member.role = member.role == "manager", change.role
        if was_manager:
            revoke_links_of(db, db.get_one(User, member.user_id), dataset.id)
    if "cap" in change.model_fields_set and change.cap != member.cap:
        done = count_done(db, dataset.id, member.user_id)
        if (
            member.cap is not None
            and member.cap <= done
            and (change.cap is None or change.cap > done)
        ):
            participation.resume(db, member)
        member.cap, member.is_cap_from_invite = change.cap, False
    if change.resume:
        participation.resume(db, member)
    if change.study_group:
        if change.study_group > dataset.study_groups:
            raise InvalidError(f"The study's last group is {dataset.study_groups}.")
        member.study_group = change.study_group
    if change.is_moved is not None:
        set_moved(member, change.is_moved)
    if change.waive_training and member.training != "passed":
        member.training = "waived"
        invite_places.restore_place(db, member)
    if change.is_excluded is not None and change.is_excluded != member.is_excluded:
        member.is_excluded = change.is_excluded
        if not member.is_excluded:
            invite_places.restore_place(db, member)
        dataset_refresh.rules_changed(db, dataset.id, voter_id=member.user_id)
    if member.is_excluded or member.role == "viewer":
        end_leases(db, member)
    record_outcome_of(db, member)
    refresh_open_teams(db, dataset.id)


def remove_member(db: Session, manager: Identity, member: Member) -> None:
    _refuse_own(manager, member)
    record_outcome_of(db, member)
    was_manager, member.removed_at = member.role == "manager" and not member.removed_at, now()
    end_leases(db, member)
    if was_manager:
        revoke_links_of(db, db.get_one(User, member.user_id), member.dataset_id)
    refresh_open_teams(db, member.dataset_id)


def _refuse_own(manager: Identity, member: Member) -> None:
    if member.user_id == manager.id:
        raise ConflictError("You cannot change your own role or remove yourself.")
