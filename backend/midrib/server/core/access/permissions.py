"""Decides who may do what. To someone who never was a member, a dataset seems not to exist."""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    Select,
    SQLColumnExpression,
    bindparam,
    exists,
    literal,
    select,
)
from sqlalchemy.orm import Session

from midrib.choices import Source, Structure, Workspace
from midrib.server.core.access.completion_codes import (
    completion_sentence,
    is_paid,
    outcome_after_lost_access,
)
from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ForbiddenError, NotFoundError
from midrib.server.store.database import execute_core, for_update
from midrib.server.store.prepared import Prepared
from midrib.server.store.row_reader import RowReader
from midrib.server.store.tables import (
    Dataset,
    Member,
    MemberRole,
    MovedBy,
    ParticipantOutcome,
    TrainingState,
    User,
)


class Membership(NamedTuple):
    """Someone's part in a dataset, with those of the dataset's settings that the queue needs.

    An admin has one without being a member, and the member's fields are then None.
    """

    user_id: int
    role: MemberRole
    dataset_id: int
    source: Source
    structure: Structure
    labels: list[str]
    removed_labels: list[str]
    strands_cross: bool
    pixel_size: float | None
    pixel_height: float | None
    unit: str
    is_paused: bool
    is_study: bool
    allows_fixes: bool
    gold_share: float
    workspace: Workspace
    check_share: float
    training_items: int
    pass_agreement: float
    puts_some_first: bool
    trains_model: bool
    outliner_prunes: bool
    open_teams: list[int] | None
    member_id: int | None
    is_excluded: bool | None
    moved_by: MovedBy | None
    checks_owed: float | None  # None until their first batch that may have a check
    cap: int | None
    training: TrainingState | None
    round_after: int | None
    bookmark: int | None
    teams: list[int] | None
    participant: str | None
    completion_code: str | None
    completion_url: str | None
    done_before: int | None
    has_lost_place: bool | None
    outcome: ParticipantOutcome | None

    @property
    def all_teams(self) -> list[int]:
        """The teams whose items they may get, besides the items that are given to nobody."""
        return [*(self.teams or ()), *(self.open_teams or ())]

    def is_in_team(self, team: int) -> bool:
        return team == 0 or team in self.all_teams

    @property
    def gets_hidden_gold(self) -> bool:
        """Whether hidden gold is mixed into their work."""
        return self.role == "annotator" and self.gold_share > 0

    @property
    def gets_checks(self) -> bool:
        """Whether attention checks are mixed into their batches."""
        has_grid = self.workspace != "editor" and self.structure == "shape"
        return self.role == "annotator" and has_grid and self.check_share > 0

    @property
    def is_paid(self) -> bool:
        return is_paid(self)

    @property
    def is_participant(self) -> bool:
        """Whether they came from a platform or are paid, so that their outcome is recorded."""
        return self.role == "annotator" and (self.is_paid or self.participant is not None)

    @property
    def has_ended(self) -> bool:
        """Whether they get no more work, because nobody would pay for it.

        A study has further rounds.
        """
        has_code = self.is_paid and self.outcome in ("finished", "nothing_left")
        return self.is_participant and bool(self.has_lost_place or (has_code and not self.is_study))


def _reader(**columns: SQLColumnExpression[Any]) -> RowReader[Membership]:
    settings = {name: getattr(Dataset, name) for name in _DATASET_FIELDS}
    ids = {"dataset_id": Dataset.id, "member_id": Member.id}
    return RowReader(Membership, Member, **ids, **settings, **columns)


_DATASET_FIELDS = (
    "source",
    "structure",
    "labels",
    "removed_labels",
    "strands_cross",
    "pixel_size",
    "pixel_height",
    "unit",
    "is_paused",
    "is_study",
    "allows_fixes",
    "gold_share",
    "workspace",
    "check_share",
    "training_items",
    "pass_agreement",
    "puts_some_first",
    "trains_model",
    "outliner_prunes",
    "open_teams",
)
_MEMBERS = _reader()
ALL_MEMBERSHIPS = select(*_MEMBERS.columns).select_from(Dataset).join(Member)


def read_membership(row: object) -> Membership:
    """Reads a row of `ALL_MEMBERSHIPS` or `visible_memberships`, which may have more columns."""
    return _MEMBERS.read(row)


@cache
def visible_memberships(
    is_admin: bool, deleted: bool, as_member: bool = False
) -> Select[*tuple[Any, ...]]:
    """Selects the memberships of the person in the parameter `user_id`."""
    user_id = bindparam("user_id", type_=Member.user_id.type)
    is_member = (Member.dataset_id == Dataset.id) & (Member.user_id == user_id)
    reader = _reader(user_id=user_id, role=literal("manager") if is_admin else Member.role)
    found = select(*reader.columns).select_from(Dataset)
    found = found.join(Member, is_member, isouter=is_admin and not as_member)
    found = found if is_admin else found.where(Member.removed_at.is_(None))
    is_in_bin = Dataset.deleted_at.is_not(None) & ~Dataset.is_purged
    return found.where(is_in_bin if deleted else Dataset.deleted_at.is_(None))


@cache
def _membership_statement(is_admin: bool, deleted: bool, locks: bool) -> Prepared:
    found = visible_memberships(is_admin, deleted, locks).where(Dataset.id == bindparam("id"))
    return Prepared(for_update(found, Member) if locks else found)


def list_memberships(db: Session, user: Identity, *, deleted: bool) -> list[Membership]:
    """The caller's memberships, newest dataset first."""
    found = visible_memberships(user.is_admin, deleted).order_by(Dataset.id.desc())
    memberships = map(read_membership, execute_core(db, found, user_id=user.id))
    return [
        membership
        for membership in memberships
        if user.only_dataset in (None, membership.dataset_id)
    ]


def get_membership(
    db: Session,
    user: Identity,
    dataset_id: int | None,
    *,
    deleted: bool = False,
    locks: bool = False,
) -> Membership:
    """Raises NotFoundError unless the caller has access to the dataset.

    With `locks`, their other requests and a manager's changes to them wait for this transaction.
    """
    if row := _membership_statement(user.is_admin, deleted, locks).first(
        db, user_id=user.id, id=dataset_id
    ):
        return read_membership(row)
    if locks and user.is_admin:
        return get_membership(db, user, dataset_id)
    unknown = NotFoundError("It does not exist, or you are not a member of its dataset.")
    raise lost_access_error(db, user, dataset_id) or unknown


def lost_access_error(db: Session, user: Identity, dataset_id: int | None) -> NotFoundError | None:
    """Tells a former member why they have no access.

    Anyone else must learn nothing, and gets None.
    """
    dataset = db.get(Dataset, dataset_id) if dataset_id else None
    member = find_member(db, dataset.id, user.id) if dataset else None
    if member and member.removed_at and not user.is_admin:
        code = completion_sentence(member, outcome_after_lost_access(member))
        return NotFoundError(f"A manager has removed you from this dataset.{code}", "removed")
    if dataset and dataset.deleted_at and not dataset.is_purged and (member or user.is_admin):
        code = completion_sentence(member, outcome_after_lost_access(member)) if member else ""
        return NotFoundError(
            f"This dataset has been deleted. A manager can restore it.{code}", "deleted"
        )
    return None


def find_member(db: Session, dataset_id: int, user_id: int) -> Member | None:
    """Finds a member, even one who was removed."""
    return db.scalar(select(Member).filter_by(dataset_id=dataset_id, user_id=user_id))


def require_can_work(membership: Membership) -> Membership:
    if membership.role == "viewer":
        raise ForbiddenError("A viewer may look at this dataset, but not work on it.", "viewer")
    return membership


def working_membership(db: Session, user: Identity, dataset_id: int) -> Membership:
    return require_can_work(get_membership(db, user, dataset_id))


def lock_working_membership(db: Session, user: Identity, dataset_id: int) -> Membership:
    """Locks the membership of someone who may work. An admin becomes a member by this."""
    membership = require_can_work(get_membership(db, user, dataset_id, locks=True))
    if membership.member_id is None:
        add_member(db, dataset_id, user.id, "manager")
        return get_membership(db, user, dataset_id, locks=True)
    return membership


def add_member(db: Session, dataset_id: int, user_id: int, role: MemberRole) -> None:
    """Adds a member, or brings a removed one back.

    An existing member stays as they are, except that this can make them a manager.
    """
    db.execute(for_update(select(User.id).filter_by(id=user_id)))
    member = find_member(db, dataset_id, user_id)
    if member is None:
        db.add(Member(dataset_id=dataset_id, user_id=user_id, role=role))
    elif role == "manager" or member.removed_at:
        member.role, member.removed_at = role, None
    db.flush()


def lock_dataset(db: Session, dataset_id: int) -> Dataset:
    """Locks the dataset's row. Lock members before it, and invites, items and tasks after it."""
    db.flush()
    return db.get_one(
        Dataset, dataset_id, with_for_update={"key_share": True}, populate_existing=True
    )


def viewable_dataset(db: Session, user: Identity, dataset_id: int | None) -> Dataset:
    """Requires a manager or a viewer. Routes that show other people's answers use this."""
    if get_membership(db, user, dataset_id).role == "annotator":
        raise ForbiddenError("Only a manager or a viewer of this dataset may see that.")
    return db.get_one(Dataset, dataset_id)


def managed_dataset(
    db: Session, user: Identity, dataset_id: int | None, *, deleted: bool = False
) -> Dataset:
    if get_membership(db, user, dataset_id, deleted=deleted).role != "manager":
        raise ForbiddenError("Only a manager of this dataset may do that.")
    return db.get_one(Dataset, dataset_id)


def can_create_datasets(db: Session, user: Identity) -> bool:
    """Only admins and managers can, since anyone with an invite link can get an account."""
    manages = exists().where(
        Member.user_id == user.id, Member.role == "manager", Member.removed_at.is_(None)
    )
    return user.is_admin or (user.only_dataset is None and bool(db.scalar(select(manages))))
