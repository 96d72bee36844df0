"""The erasure job anonymizes or deletes the work of an account that has been erased."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.deletion import delete_tasks, sweep_soon
from midrib.server.core.members.erasure import ErasureOrder
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import (
    Attachment,
    Decision,
    DeletedWork,
    FixProposal,
    Item,
    Member,
    Pick,
    RenderedItem,
    Repair,
    StudySession,
    Submission,
    Target,
    Task,
)


def erase_work(job: JobRun[ErasureOrder]) -> None:
    user_id, step = job.payload.id, _delete_work if job.payload.deletes_votes else _anonymize_work
    worked = select(Task.item_id).filter_by(user_id=user_id).distinct().order_by(Task.item_id)
    with job.site.read() as db:
        item_ids = db.scalars(worked).all()
    for start in range(0, len(item_ids), lifecycle.SMALL_CHUNK):
        job.report(start, len(item_ids))
        with job.writing() as db:
            lifecycle.lock_items(db, chunk := item_ids[start : start + lifecycle.SMALL_CHUNK])
            _forget_fixes(db, user_id, chunk)
            step(db, user_id, chunk)
    with job.site.write() as db:
        db.execute(delete(DeletedWork).filter_by(user_id=user_id))
        if job.payload.deletes_votes:
            sessions = select(StudySession.id).join(Member).where(Member.user_id == user_id)
            db.execute(delete(Pick).where(Pick.sitting_id.in_(sessions)))
            db.execute(delete(StudySession).where(StudySession.id.in_(sessions)))
        sweep_soon(db)


def _forget_fixes(db: Session, user_id: int, item_ids: Sequence[int]) -> None:
    """Fix proposals go, as flags do. A fix stays without its author, since others build on it."""
    theirs = delete(FixProposal).filter_by(user_id=user_id)
    db.execute(theirs.where(FixProposal.item_id.in_(item_ids)))
    has_repairs = Item.repairs.is_not(None) | Item.before_rereading.is_not(None)
    for item in db.scalars(select(Item).where(Item.id.in_(item_ids), has_repairs)):
        item.repairs = _without_author(item.repairs, user_id)
        if before := item.before_rereading:
            repairs = _without_author(before["repairs"], user_id)
            item.before_rereading = {**before, "repairs": repairs}
    replaced = select(Attachment).where(Attachment.item_id.in_(item_ids))
    for record in db.scalars(replaced.where(Attachment.repairs.is_not(None))):
        record.repairs = _without_author(record.repairs, user_id)
    db.flush()


def _without_author(repairs: list[Repair] | None, user_id: int) -> list[Repair] | None:
    return repairs and [
        {**repair, "user_id": None}
        if repair["kind"] == "fix" and repair["user_id"] == user_id
        else repair
        for repair in repairs
    ]


def _anonymize_work(db: Session, user_id: int, item_ids: Sequence[int]) -> None:
    """Keeps only the answers. Drafts and flags go, and so do times, which a payslip could match."""
    is_theirs = (Task.user_id == user_id) & Task.item_id.in_(item_ids)
    delete_tasks(db, is_theirs & (Task.state != "submitted"))
    db.execute(update(Task).where(is_theirs).values(draft=None, active_ms=None, target_flags=None))
    for submission in db.scalars(select(Submission).join(Task).where(is_theirs)):
        targets = [_without_flag(target) for target in submission.answer["targets"]]
        submission.answer = submission.answer | {"active_ms": None, "targets": targets}
    db.flush()
    lifecycle.refresh_status(db, item_ids)


def _without_flag(target: dict[str, Any]) -> dict[str, Any]:
    """It is still no vote."""
    rest = {name: value for name, value in target.items() if name != "flag"}
    return rest | {"abstains": True} if "flag" in target else target


def _delete_work(db: Session, user_id: int, item_ids: Sequence[int]) -> None:
    """Also deletes each decision that one of the votes went into, since it may equal that vote."""
    is_theirs = (Task.user_id == user_id) & Task.item_id.in_(item_ids)
    votes = set(db.scalars(select(Submission.id).join(Task).where(is_theirs)))
    decisions = select(Decision.id, Decision.submissions, Target.item_id).join(Target)
    found = db.execute(decisions.where(Target.item_id.in_(item_ids))).all()
    affected = [row for row in found if not votes.isdisjoint(row.submissions)]
    db.execute(delete(Decision).where(Decision.id.in_([row.id for row in affected])))
    db.execute(delete(RenderedItem).where(RenderedItem.item_id.in_(item_ids)))
    delete_tasks(db, is_theirs)
    lifecycle.decisions_deleted(db, {row.item_id for row in affected})
    lifecycle.refresh_status(db, item_ids)
