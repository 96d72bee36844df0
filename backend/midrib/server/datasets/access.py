"""Who may do what. To someone who is no member, a dataset does not exist."""

from sqlalchemy import Select, and_, exists, select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.datasets.tables import Dataset, Member, Role
from midrib.server.problems import ForbiddenError, NotFoundError


def visible_datasets(user: User) -> Select[Dataset, Role]:
    own = and_(Member.dataset_id == Dataset.id, Member.user_id == user.id)
    return select(Dataset, Member.role).join(Member, own, isouter=user.is_admin)


def role_of(user: User, membership: Role | None) -> Role:
    return "manager" if user.is_admin or membership == "manager" else "annotator"


def dataset_with_role(db: Session, user: User, dataset_id: int | None) -> tuple[Dataset, Role]:
    row = db.execute(visible_datasets(user).where(Dataset.id == dataset_id)).first()
    if row is None:
        raise NotFoundError("It does not exist, or you are not a member of its dataset.")
    return row[0], role_of(user, row[1])


def member_dataset(db: Session, user: User, dataset_id: int | None) -> Dataset:
    return dataset_with_role(db, user, dataset_id)[0]


def managed_dataset(db: Session, user: User, dataset_id: int | None) -> Dataset:
    dataset, role = dataset_with_role(db, user, dataset_id)
    if role != "manager":
        raise ForbiddenError("Only a manager of this dataset may do that.")
    return dataset


def can_create_datasets(db: Session, user: User) -> bool:
    """Anyone with an invite link has an account, so an account alone is not enough."""
    manages = exists().where(Member.user_id == user.id, Member.role == "manager")
    return user.is_admin or bool(db.scalar(select(manages)))
