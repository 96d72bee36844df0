from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from midrib.server.accounts.actions import find_user
from midrib.server.accounts.tables import User
from midrib.server.database import has_rivals, locking, now
from midrib.server.datasets.access import Seat
from midrib.server.datasets.tables import Dataset
from midrib.server.items.states import lock_items, recount_votes, settle_many
from midrib.server.items.tables import Item
from midrib.server.members.schemas import MemberChange
from midrib.server.members.tables import Member, Role
from midrib.server.problems import ConflictError, InvalidError, NotFoundError
from midrib.server.tasks.tables import Submission, Task

_LOCKED = locking(select(Member).where(Member.id == bindparam("id")))


def add_member(db: Session, dataset_id: int, user: User, role: Role) -> Member:
    """Adding a member again changes nothing, except that it can make them a manager."""
    db.get_one(User, user.id, with_for_update={"key_share": True})
    member = db.scalar(select(Member).filter_by(dataset_id=dataset_id, user_id=user.id))
    if member is None:
        db.add(member := Member(dataset_id=dataset_id, user_id=user.id, role=role))
        db.flush()
    elif role == "manager" or member.removed_at:
        member.role, member.removed_at = role, None
    return member


def add_member_by_name(db: Session, dataset: Dataset, username: str, role: Role) -> None:
    if (user := find_user(db, username)) is None:
        raise NotFoundError(f"Nobody here is called {username!r}. Send them an invite link.")
    add_member(db, dataset.id, user, role)


def lock_own_member(db: Session, seat: Seat) -> Member:
    """An admin becomes a member by taking a task."""
    member = seat.member or add_member(db, seat.dataset.id, seat.user, "manager")
    return lock_member(db, seat.dataset, member.id) if has_rivals(db) else member


def lock_member(db: Session, dataset: Dataset, member_id: int) -> Member:
    member = db.scalar(_LOCKED, {"id": member_id})
    if member is None or member.dataset_id != dataset.id:
        raise NotFoundError("The dataset has no such member.")
    return member


def change_member(
    db: Session, manager: User, dataset: Dataset, member: Member, change: MemberChange
) -> None:
    if change.role and change.role != member.role:
        _refuse_own(manager, member)
        member.role = change.role
        if member.role == "viewer":
            release_leases(db, member)
    if "cap" in change.model_fields_set:
        member.cap = change.cap
    if change.study_group:
        if change.study_group > dataset.study_groups:
            raise InvalidError(f"The study's last group is {dataset.study_groups}.")
        member.study_group = change.study_group
    if change.waive_training and member.training != "passed":
        member.training = "waived"
    if change.is_excluded is not None and change.is_excluded != member.is_excluded:
        _set_excluded(db, dataset, member, change.is_excluded)


def remove_member(db: Session, manager: User, member: Member) -> None:
    _refuse_own(manager, member)
    member.removed_at = now()
    release_leases(db, member)


def release_leases(db: Session, member: Member) -> None:
    """Their drafts stay, and an answer is still taken while its item has room."""
    held = update(Task).filter_by(
        dataset_id=member.dataset_id, user_id=member.user_id, state="open"
    )
    db.execute(held.values(leased_until=now()))


def _refuse_own(manager: User, member: Member) -> None:
    if member.user_id == manager.id:
        raise ConflictError("You cannot change your own role or remove yourself.")


def _set_excluded(db: Session, dataset: Dataset, member: Member, is_excluded: bool) -> None:
    member.is_excluded = is_excluded
    tasks = select(Task).filter_by(dataset_id=dataset.id, user_id=member.user_id, kind="prune")
    # Open tasks too: an answer that is on its way must come before all this, or after it.
    lock_items(db, Item.id.in_(tasks.with_only_columns(Task.item_id)))
    if is_excluded:
        release_leases(db, member)
    standing = tasks.join(Item, (Item.id == Task.item_id) & (Item.revision == Task.revision))
    standing = standing.where(Task.state == "submitted")
    votes = Submission.id.in_(standing.with_only_columns(Task.submission_id))
    db.execute(update(Submission).where(votes).values(counts=not is_excluded))
    voted = Item.id.in_(standing.with_only_columns(Task.item_id).correlate(None))
    recount_votes(db, voted)
    settle_many(db, dataset, voted, decide_again=True)
