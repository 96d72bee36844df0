"""Who may do what. To someone who is no member, a dataset does not exist."""

from dataclasses import dataclass
from functools import cache

from sqlalchemy import Select, and_, bindparam, exists, select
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
    return visible_to(user.is_admin, deleted).params(user_id=user.id)


def visible_to(is_admin: bool, deleted: bool) -> Select[Dataset, Member]:
    """With the parameter `user_id`."""
    own = and_(Member.dataset_id == Dataset.id, Member.user_id == bindparam("user_id"))
    found = select(Dataset, Member).join(Member, own, isouter=is_admin)
    if not is_admin:
        found = found.where(Member.removed_at.is_(None))
    return found.where(Dataset.deleted_at.is_not(None) if deleted else Dataset.deleted_at.is_(None))


@cache
def _one_visible(is_admin: bool, deleted: bool) -> Select[Dataset, Member]:
    return visible_to(is_admin, deleted).where(Dataset.id == bindparam("dataset_id"))


def seat_in(db: Session, user: User, dataset_id: int | None, *, deleted: bool = False) -> Seat:
    ids = {"user_id": user.id, "dataset_id": dataset_id}
    if (row := db.execute(_one_visible(user.is_admin, deleted), ids).first()) is None:
        raise NotFoundError("It does not exist, or you are not a member of its dataset.")
    return Seat(user, *row)


def working_seat(db: Session, user: User, dataset_id: int | None) -> Seat:
    return working(seat_in(db, user, dataset_id))


def working(seat: Seat) -> Seat:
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
