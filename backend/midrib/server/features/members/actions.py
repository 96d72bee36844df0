from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.features.members.schemas import MemberChange, NewMember
from midrib.server.store.database import locking, now
from midrib.server.store.tables import Dataset, Member
from midrib.server.work import life
from midrib.server.work.access import add_member, member_of
from midrib.server.work.identity import Identity, find_user
from midrib.server.work.leases import end_leases
from midrib.server.work.refusals import ConflictError, InvalidError, NotFoundError


def add_member_by_name(db: Session, dataset: Dataset, new: NewMember) -> None:
    if (user := find_user(db, new.username)) is None:
        raise NotFoundError(f"Nobody here is called {new.username!r}. Send them an invite link.")
    add_member(db, dataset.id, user.id, new.role)
    member = member_of(db, dataset.id, user.id)
    if member and member.role != new.role and "role" in new.model_fields_set:
        raise ConflictError(
            f"{user.username!r} is a member already, as {member.role}. "
            "Change their role under People."
        )


def lock_member(db: Session, dataset: Dataset, member_id: int) -> Member:
    member = db.scalar(locking(select(Member).filter_by(id=member_id)))
    if member is None or member.dataset_id != dataset.id:
        raise NotFoundError("The dataset has no such member.")
    return member


def change_member(
    db: Session, manager: Identity, dataset: Dataset, member: Member, change: MemberChange
) -> None:
    if change.role and change.role != member.role:
        _refuse_own(manager, member)
        member.role = change.role
    if "cap" in change.model_fields_set:
        member.cap = change.cap
    if change.study_group:
        if change.study_group > dataset.study_groups:
            raise InvalidError(f"The study's last group is {dataset.study_groups}.")
        member.study_group = change.study_group
    if change.waive_training and member.training != "passed":
        member.training = "waived"
    if change.is_excluded is not None and change.is_excluded != member.is_excluded:
        member.is_excluded = change.is_excluded
        life.rules_changed(db, dataset.id, voter_id=member.user_id)
    if member.is_excluded or member.role == "viewer":
        end_leases(db, member)


def remove_member(db: Session, manager: Identity, member: Member) -> None:
    _refuse_own(manager, member)
    member.removed_at = now()
    end_leases(db, member)


def _refuse_own(manager: Identity, member: Member) -> None:
    if member.user_id == manager.id:
        raise ConflictError("You cannot change your own role or remove yourself.")
