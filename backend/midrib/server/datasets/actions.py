from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.accounts import actions as accounts
from midrib.server.accounts.tables import User
from midrib.server.database import now
from midrib.server.datasets.access import can_create_datasets
from midrib.server.datasets.schemas import (
    DatasetChange,
    DatasetView,
    MemberView,
    NewDataset,
    Progress,
)
from midrib.server.datasets.tables import Dataset, Invite, Member, Role
from midrib.server.items.tables import Item
from midrib.server.outlines.actions import reconsider_proposals
from midrib.server.problems import ConflictError, ForbiddenError, NotFoundError
from midrib.server.site import Site
from midrib.server.tasks.tables import Submission, Task

INVITE_LIFE = timedelta(days=14)


def create_dataset(db: Session, user: User, settings: NewDataset) -> Dataset:
    if not can_create_datasets(db, user):
        raise ForbiddenError("Only the admin and managers may create a dataset.")
    dataset = Dataset(**settings.model_dump())
    db.add(dataset)
    db.flush()
    add_member(db, dataset.id, user, "manager")
    return dataset


def change_dataset(db: Session, dataset: Dataset, change: DatasetChange) -> None:
    score = dataset.accept_score
    for name, value in change.model_dump(exclude_unset=True).items():
        if value is not None or name == "accept_score":
            setattr(dataset, name, value)
    if dataset.accept_score not in (None, score):
        reconsider_proposals(db, dataset)


def view_dataset(db: Session, dataset: Dataset, role: Role) -> DatasetView:
    settings = NewDataset.model_validate(dataset).model_dump()
    return DatasetView(**settings, id=dataset.id, role=role, progress=count_progress(db, dataset))


def count_progress(db: Session, dataset: Dataset) -> Progress:
    row = db.execute(
        select(
            func.count().label("items"),
            func.coalesce(func.sum(Item.target_count), 0).label("targets"),
            func.count(Item.decided_at).filter(Item.target_count == 0).label("without_targets"),
            func.count().filter(Item.state == "outlining").label("outlining"),
            func.count().filter(Item.state == "preparing").label("preparing"),
            func.count().filter(Item.state == "failed").label("failed"),
            func.count().filter(Item.state == "deciding").label("deciding"),
            func.count(Item.decided_at).label("final"),
            func.coalesce(func.sum(Item.votes), 0).label("submissions"),
        ).where(Item.dataset_id == dataset.id)
    ).one()
    return Progress(**row._asdict())


def add_member(db: Session, dataset_id: int, user: User, role: Role) -> None:
    """Adding someone again changes nothing, except that it can make them a manager."""
    db.get_one(User, user.id, with_for_update={"key_share": True})
    member = db.scalar(select(Member).filter_by(dataset_id=dataset_id, user_id=user.id))
    if member is None:
        db.add(Member(dataset_id=dataset_id, user_id=user.id, role=role))
    elif role == "manager":
        member.role = role


def add_member_by_name(db: Session, dataset: Dataset, username: str, role: Role) -> None:
    user = accounts.find_user(db, username)
    if user is None:
        raise NotFoundError(f"Nobody here is called {username!r}. Send them an invite link.")
    add_member(db, dataset.id, user, role)


def list_members(db: Session, dataset: Dataset) -> list[MemberView]:
    votes = (
        select(func.count())
        .select_from(Task)
        .join(Submission)
        .where(Task.dataset_id == dataset.id, Task.user_id == User.id, Submission.counts)
        .scalar_subquery()
    )
    members = (
        select(User.username, Member.role, User.is_simulated, votes.label("submissions"))
        .join(Member)
        .where(Member.dataset_id == dataset.id)
        .order_by(Member.id)
    )
    return [MemberView.model_validate(row) for row in db.execute(members)]


def create_invite(db: Session, dataset: Dataset, role: Role) -> tuple[str, Invite]:
    code, expiry = accounts.new_secret(), now() + INVITE_LIFE
    digest = accounts.digest_of(code)
    invite = Invite(dataset_id=dataset.id, digest=digest, role=role, expires_at=expiry)
    db.add(invite)
    return code, invite


def live_invite(db: Session, code: str) -> Invite:
    invite = db.scalar(select(Invite).where(Invite.digest == accounts.digest_of(code)))
    if invite is None or invite.expires_at <= now():
        raise NotFoundError("This invite has expired or is not known. Ask for a new link.")
    return invite


def accept_invite(site: Site, code: str, username: str, password: str) -> str:
    """Join with a new account, or with an existing one and its password. Returns a token."""
    with site.read() as db:
        invite, user = live_invite(db, code), accounts.find_user(db, username)
    if user and not accounts.password_matches(user, password):
        raise ConflictError(
            f"The name {username!r} is taken. Choose another, or give its password."
        )
    password_hash = None if user else accounts.hash_new_password(password)
    with site.write() as db:
        user = user or accounts.add_user(db, username, password_hash)
        add_member(db, invite.dataset_id, user, invite.role)
        return accounts.issue_token(db, user, "api")
