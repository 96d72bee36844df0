"""Keeps a person's record of attention checks, and moves them to the editor if they miss them."""

from collections.abc import Sequence

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from midrib.server.store.database import execute_core, for_update
from midrib.server.store.tables import Member, Task

# docs/managers/attention-checks.md says how often the rule catches whom.
LATEST, _MOST_MISSED = 5, 3
_FIRST = 3


def has_missed_too_many(results: Sequence[bool]) -> bool:
    """`results` has True for each check that was passed. The latest is last."""
    has_passed_none = len(results) >= _FIRST and not any(results)
    return has_passed_none or results[-LATEST:].count(False) > _MOST_MISSED


def record_result(db: Session, task_id: int, *, has_passed: bool) -> None:
    """Only a check's first result counts. The caller has locked the member."""
    unscored = update(Task).filter_by(id=task_id, agreement=None)
    scoring = unscored.values(agreement=float(has_passed)).returning(Task.dataset_id, Task.user_id)
    if not (holder := execute_core(db, scoring).first()):
        return
    member = db.scalars(for_update(select(Member).filter_by(**holder._asdict()))).one()
    member.checks_passed += has_passed
    member.checks_missed += not has_passed
    member.latest_checks = [*member.latest_checks, has_passed][-LATEST:]
    if member.moved_by is None and has_missed_too_many(member.latest_checks):
        member.moved_by = "checks"
    db.flush()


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
