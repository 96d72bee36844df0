"""Keeps a person's record of attention checks, and moves them to the editor if they miss them."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session

from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Member, Task

# docs/managers/attention-checks.md says how often the rule catches whom.
LATEST, _MOST_MISSED = 5, 3
_FIRST = 3

_SCORE = Prepared(
    update(Task)
    .where(Task.id == bindparam("task_id"), Task.agreement.is_(None))
    .returning(Task.dataset_id, Task.user_id)
)
_RECORD = Prepared(
    select(Member.id, Member.checks_passed, Member.checks_missed)
    .add_columns(Member.latest_checks, Member.moved_by)
    .where(Member.dataset_id == bindparam("dataset"), Member.user_id == bindparam("holder"))
)
_UPDATE_MEMBER = Prepared(update(Member).where(Member.id == bindparam("member_id")))


def has_missed_too_many(results: Sequence[bool]) -> bool:
    """`results` has True for each check that was passed. The latest is last."""
    has_passed_none = len(results) >= _FIRST and not any(results)
    return has_passed_none or results[-LATEST:].count(False) > _MOST_MISSED


def record_result(db: Session, task_id: int, *, has_passed: bool) -> None:
    """Only a check's first result counts. The caller has locked the member."""
    if not (task := _SCORE.first(db, task_id=task_id, agreement=float(has_passed))):
        return
    member = _RECORD.first(db, dataset=task.dataset_id, holder=task.user_id)
    latest = [*member.latest_checks, has_passed][-LATEST:]
    _UPDATE_MEMBER.run(
        db,
        member_id=member.id,
        checks_passed=member.checks_passed + has_passed,
        checks_missed=member.checks_missed + (not has_passed),
        latest_checks=latest,
        moved_by=member.moved_by or ("checks" if has_missed_too_many(latest) else None),
    )


def set_moved(member: Member, is_moved: bool) -> None:
    """A manager's decision. Someone who is let back starts with a clean record."""
    if member.moved_by and not is_moved:
        member.latest_checks = []
    member.moved_by = "manager" if is_moved else None


def count_newly_moved(db: Session, dataset_id: int) -> int:
    """The people whom the checks have moved, and about whom no manager has decided since."""
    moved = select(func.count()).select_from(Member)
    moved = moved.filter_by(dataset_id=dataset_id, moved_by="checks", is_excluded=False)
    return db.scalar(moved.where(Member.removed_at.is_(None))) or 0
