"""What a person does with a task: save a draft, submit, skip or flag."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from midrib.server.database import now
from midrib.server.items.actions import send_to_outlining, set_outlines, targets_of
from midrib.server.items.states import settle
from midrib.server.items.tables import Target
from midrib.server.jobs.tables import add_job
from midrib.server.outlines.actions import check_outlines, store_outlines
from midrib.server.problems import ConflictError, InvalidError
from midrib.server.reviews.actions import add_review
from midrib.server.storage import Storage
from midrib.server.tasks.access import Held
from midrib.server.tasks.checks import checked_choices
from midrib.server.tasks.places import has_room, renew_lease
from midrib.server.tasks.queue import last_outline_task
from midrib.server.tasks.schemas import Answer, VersionedAnswer
from midrib.server.tasks.tables import Submission, Task


def renew(db: Session, held: Held, lease: timedelta) -> None:
    if not _keep_place(db, held, lease) and (refusal := _why_it_cannot_count(db, held)):
        raise refusal


def standing_answer(db: Session, task: Task) -> dict[str, Any] | None:
    return db.get_one(Submission, task.submission_id).answer if task.submission_id else None


def save_draft(db: Session, held: Held, body: VersionedAnswer, lease: timedelta) -> None:
    targets = targets_of(db, held.task.item_id, held.task.revision)
    draft = _checked(held, targets, body, is_final=False).model_dump(mode="json")
    _keep_place(db, held, lease)
    if draft != held.task.draft:
        held.task.version = _next_version(held.task, body.version)
        held.task.draft = draft


def submit(
    db: Session, storage: Storage, held: Held, body: VersionedAnswer
) -> ConflictError | None:
    """Store the answer. If it cannot count, the error is returned, to raise after the commit."""
    task, targets = held.task, targets_of(db, held.task.item_id, held.task.revision)
    checked = _checked(held, targets, body, is_final=True)
    answer, opening = checked.model_dump(mode="json"), [target.opening for target in targets]
    standing = db.get_one(Submission, task.submission_id) if task.submission_id else None
    if standing and standing.answer == answer and (standing.counts or task.kind != "prune"):
        return None
    if refusal := _why_it_cannot_count(db, held):
        if answer not in db.scalars(select(Submission.answer).filter_by(task_id=task.id)).all():
            db.add(Submission(task_id=task.id, counts=False, answer=answer, opening=opening))
        return refusal

    version = _next_version(task, body.version)
    if standing:
        standing.counts = False
        db.flush()
    submission = Submission(
        task_id=task.id, counts=task.kind == "prune", answer=answer, opening=opening
    )
    db.add(submission)
    db.flush()
    _take_effect(db, storage, held, checked)
    was_flagged = task.state == "flagged"
    task.state, task.submission_id, task.active_ms = "submitted", submission.id, body.active_ms
    task.draft = task.flag_reason = task.agreement = None
    task.version, task.edits = version, _count_edits(opening, checked)
    if was_flagged and held.item.is_flagged:
        others = (Task.item_id == task.item_id, Task.revision == task.revision)
        held.item.is_flagged = bool(
            db.scalar(select(exists().where(*others, Task.state == "flagged")))
        )
    return None


def put_aside(db: Session, held: Held, flag_reason: str | None = None) -> None:
    """Skip a task, or flag it with a reason. Either frees its place for someone else.

    Skipping one that is answered gives up the draft of its correction, and the answer stands.
    """
    if held.task.kind == "training":
        raise ConflictError("A training item cannot be skipped or flagged.", "training")
    if held.task.state == "submitted":
        if flag_reason:
            raise ConflictError("You have answered this task already.", "answered")
        held.task.draft = None
        return
    held.task.state = "flagged" if flag_reason else "skipped"
    held.task.flag_reason, held.task.leased_until = flag_reason, now()
    if flag_reason and held.task.revision == held.item.revision and not held.is_excluded:
        held.item.is_flagged = True
        if held.item.state == "open" and held.dataset.source == "image":
            send_to_outlining(db, held.item)


def _take_effect(db: Session, storage: Storage, held: Held, answer: Answer) -> None:
    task = held.task
    if task.kind == "prune":
        settle(db, held.item, held.dataset)
        task.voted_at = task.voted_at or now()
    elif task.kind == "outline":
        set_outlines(db, held.item, store_outlines(storage, answer.outlines or []))
    elif task.kind == "review":
        add_review(db, held.seat.user, held.item, held.dataset, answer.targets)
    else:
        add_job(db, "scoring", task.id)


def _count_edits(opening: list[list[int] | None], answer: Answer) -> int | None:
    if not opening or None in opening:
        return None
    pairs = zip(opening, answer.targets, strict=True)
    return sum(len(set(target.tips).symmetric_difference(tips or ())) for tips, target in pairs)


def _keep_place(db: Session, held: Held, lease: timedelta) -> bool:
    return not held.is_excluded and renew_lease(db, held.task, held.item, held.dataset, lease)


def _next_version(task: Task, version_seen: int | None) -> int:
    if version_seen not in (None, task.version):
        raise ConflictError("This task was changed in another tab or on another device.", "stale")
    return task.version + 1


def _why_it_cannot_count(db: Session, held: Held) -> ConflictError | None:
    task, item = held.task, held.item
    if held.is_excluded:
        return ConflictError("A manager has taken you off this dataset's work.", "excluded")
    if task.kind == "training" and task.state == "submitted":
        return ConflictError("A training answer cannot be corrected.", "answered")
    if task.kind == "outline" and task.state == "submitted":
        if item.votes or item.state == "outlining" or last_outline_task(db, item) is not task:
            return ConflictError("Others have gone on from your outline.", "changed")
        return None
    if task.revision != item.revision:
        return ConflictError("The shape has changed since you opened it.", "changed")
    if task.state != "submitted" and not has_room(db, item, task, held.dataset):
        return ConflictError("Others took this item while you were away.", "full")
    return None


def _checked(held: Held, targets: Sequence[Target], body: Answer, *, is_final: bool) -> Answer:
    """The answer in one canonical form, so that two of them can be compared."""
    task = held.task
    if task.kind == "outline":
        if body.outlines is None:
            raise InvalidError("This is an outline task. Send `outlines`, which may be empty.")
        check_outlines(held.item, body.outlines, is_final=is_final)
        dropped = body.dropped_proposals
        return Answer(outlines=body.outlines, dropped_proposals=dropped, active_ms=body.active_ms)
    checked = checked_choices(targets, body.targets)
    return Answer(targets=checked, active_ms=body.active_ms)
