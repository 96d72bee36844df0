"""Who may do what. To someone who is no member, a dataset does not exist."""

from dataclasses import dataclass

from sqlalchemy import Select, and_, exists, select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.datasets.tables import Dataset
from midrib.server.members.tables import Member, Role
from midrib.server.problems import ForbiddenError, NotFoundError


@dataclass(frozen=True)
class Seat:
    """Someone's place in a dataset. Only an admin has one without being a member."""

    user: User
    dataset: Dataset
    member: Member | None

    @property
    def role(self) -> Role:
        return self.member.role if self.member and not self.user.is_admin else "manager"


def visible_datasets(user: User, *, deleted: bool = False) -> Select[Dataset, Member]:
    own = and_(Member.dataset_id == Dataset.id, Member.user_id == user.id)
    found = select(Dataset, Member).join(Member, own, isouter=user.is_admin)
    if not user.is_admin:
        found = found.where(Member.removed_at.is_(None))
    return found.where(Dataset.deleted_at.is_not(None) if deleted else Dataset.deleted_at.is_(None))


def seat_in(db: Session, user: User, dataset_id: int | None, *, deleted: bool = False) -> Seat:
    found = visible_datasets(user, deleted=deleted).where(Dataset.id == dataset_id)
    if (row := db.execute(found).first()) is None:
        raise NotFoundError("It does not exist, or you are not a member of its dataset.")
    return Seat(user, *row)


def working_seat(db: Session, user: User, dataset_id: int | None) -> Seat:
    seat = seat_in(db, user, dataset_id)
    if seat.role == "viewer":
        raise ForbiddenError("A viewer may look at this dataset, but not work on it.")
    return seat


def watched_dataset(db: Session, user: User, dataset_id: int | None) -> Dataset:
    """For whatever shows other people's answers."""
    seat = seat_in(db, user, dataset_id)
    if seat.role == "annotator":
        raise ForbiddenError("Only a manager or a viewer of this dataset may see that.")
    return seat.dataset


def managed_dataset(
    db: Session, user: User, dataset_id: int | None, *, deleted: bool = False
) -> Dataset:
    seat = seat_in(db, user, dataset_id, deleted=deleted)
    if seat.role != "manager":
        raise ForbiddenError("Only a manager of this dataset may do that.")
    return seat.dataset


def can_create_datasets(db: Session, user: User) -> bool:
    """Anyone with an invite link has an account, so an account alone is not enough."""
    manages = exists().where(
        Member.user_id == user.id, Member.role == "manager", Member.removed_at.is_(None)
    )
    return user.is_admin or bool(db.scalar(select(manages)))
