"""What a person does with a task: save a draft, submit, skip or flag."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.database import now
from midrib.server.datasets.access import member_dataset
from midrib.server.datasets.tables import Dataset
from midrib.server.items.actions import (
    lock_item,
    send_to_outlining,
    set_outlines,
    settle,
    targets_of,
)
from midrib.server.items.tables import Item, Target
from midrib.server.outlines.actions import check_outlines, store_outlines
from midrib.server.problems import ConflictError, InvalidError, NotFoundError
from midrib.server.storage import Storage
from midrib.server.tasks.queue import has_room, last_outline_task, renew_lease
from midrib.server.tasks.schemas import Answer, TargetAnswer, VersionedAnswer
from midrib.server.tasks.tables import Submission, Task


@dataclass(frozen=True)
class Held:
    """A task with its item locked."""

    task: Task
    item: Item
    dataset: Dataset


def own_task(db: Session, user: User, task_id: int) -> tuple[Task, Dataset]:
    task = db.get(Task, task_id)
    if task is None or task.user_id != user.id:
        raise NotFoundError("You have no such task.")
    return task, member_dataset(db, user, task.dataset_id)


def hold_task(db: Session, user: User, task_id: int) -> Held:
    task, dataset = own_task(db, user, task_id)
    item = lock_item(db, task.item_id)
    db.refresh(task)
    return Held(task, item, dataset)


def renew(db: Session, held: Held, lease: timedelta) -> None:
    renewed = renew_lease(db, held.task, held.item, held.dataset, lease)
    if not renewed and (refusal := _why_it_cannot_count(db, held)):
        raise refusal


def standing_answer(db: Session, task: Task) -> dict[str, Any] | None:
    return db.get_one(Submission, task.submission_id).answer if task.submission_id else None


def save_draft(db: Session, held: Held, body: VersionedAnswer, lease: timedelta) -> None:
    draft = _checked(db, held, body, is_final=False).model_dump(mode="json")
    renew_lease(db, held.task, held.item, held.dataset, lease)
    if draft != held.task.draft:
        _advance(held.task, body.version)
        held.task.draft = draft


def submit(
    db: Session, storage: Storage, held: Held, body: VersionedAnswer
) -> ConflictError | None:
    """Store the answer. If it cannot count, the error is returned, to raise after the commit."""
    task, answer = held.task, _checked(db, held, body, is_final=True).model_dump(mode="json")
    earlier = db.scalars(select(Submission).filter_by(task_id=task.id)).all()
    standing = next((own for own in earlier if own.id == task.submission_id), None)
    if standing and standing.answer == answer and (standing.counts or task.kind == "outline"):
        return None
    if refusal := _why_it_cannot_count(db, held):
        if all(submission.answer != answer for submission in earlier):
            db.add(Submission(task_id=task.id, counts=False, answer=answer))
        return refusal

    _advance(task, body.version)
    if standing:
        standing.counts = False
        db.flush()
    submission = Submission(task_id=task.id, counts=task.kind == "prune", answer=answer)
    db.add(submission)
    db.flush()
    task.state, task.submission_id = "submitted", submission.id
    task.draft = task.flag_reason = None
    if task.kind == "outline":
        set_outlines(db, held.item, store_outlines(storage, body.outlines or []))
    else:
        settle(db, held.item, held.dataset)
    return None


def put_aside(db: Session, held: Held, flag_reason: str | None = None) -> None:
    """Skip a task, or flag it with a reason. Either frees its place for someone else.

    Skipping one that is answered gives up the draft of its correction, and the answer stands.
    """
    if held.task.state == "submitted":
        if flag_reason:
            raise ConflictError("You have answered this task already.", "answered")
        held.task.draft = None
        return
    held.task.state = "flagged" if flag_reason else "skipped"
    held.task.flag_reason, held.task.leased_until = flag_reason, now()
    is_current = held.task.revision == held.item.revision and held.item.state == "open"
    if flag_reason and is_current and held.dataset.source == "image":
        send_to_outlining(db, held.item)


def _advance(task: Task, version_seen: int | None) -> None:
    if version_seen not in (None, task.version):
        raise ConflictError("This task was changed in another tab or on another device.", "stale")
    task.version += 1


def _why_it_cannot_count(db: Session, held: Held) -> ConflictError | None:
    task, item = held.task, held.item
    if task.kind == "outline" and task.state == "submitted":
        if item.votes or item.state == "outlining" or last_outline_task(db, item) is not task:
            return ConflictError("Others have gone on from your outline.", "changed")
        return None
    if task.revision != item.revision:
        return ConflictError("The shape has changed since you opened it.", "changed")
    if task.state != "submitted" and not has_room(db, item, task, held.dataset):
        return ConflictError("Others took this item while you were away.", "full")
    return None


def _checked(db: Session, held: Held, body: Answer, *, is_final: bool) -> Answer:
    """The answer in one canonical form, so that two of them can be compared."""
    task = held.task
    if task.kind == "outline":
        if body.outlines is None:
            raise InvalidError("This is an outline task. Send `outlines`, which may be empty.")
        check_outlines(held.item, body.outlines, is_final=is_final)
        dropped = body.dropped_proposals
        return Answer(outlines=body.outlines, dropped_proposals=dropped, active_ms=body.active_ms)
    targets = targets_of(db, task.item_id, task.revision)
    if sorted(given.id for given in body.targets) != sorted(target.id for target in targets):
        expected = ", ".join(str(target.id) for target in targets)
        raise InvalidError(f"List each of the task's targets once. Their ids are: {expected}.")
    given = {answer.id: answer for answer in body.targets}
    checked = [_checked_tips(target, given[target.id]) for target in targets]
    return Answer(targets=checked, active_ms=body.active_ms)


def _checked_tips(target: Target, answer: TargetAnswer) -> TargetAnswer:
    kept = set(answer.tips)
    named = kept.union(*(step.added + step.removed for step in answer.history))
    if unknown := named.difference(*(group["tips"] for group in target.tip_groups)):
        raise InvalidError(f"Unknown tip {min(unknown)}: target {target.id} has no such tip.")
    for group in target.tip_groups:
        if (count := len(kept.intersection(group["tips"]))) < group["fewest"]:
            raise InvalidError(
                f"Too few tips for target {target.id}: a part with no loop keeps at least "
                f"{group['fewest']}, and the part with tip {group['tips'][0]} has {count}."
            )
    return answer.model_copy(update={"tips": sorted(kept)})
