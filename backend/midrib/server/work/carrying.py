"""Takes people's answers on to an item's next revision."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.store.database import now
from midrib.server.store.tables import Submission, Task
from midrib.server.work.schemas import Answer
from midrib.skeleton.choice import Choice


def carriable(
    db: Session, item_id: int, revisions: Collection[int]
) -> list[tuple[Task, Submission | None]]:
    """The votes on those revisions, and the tasks that have only a draft."""
    answered = (
        select(Task, Submission)
        .outerjoin(Submission, Submission.id == Task.submission_id)
        .where(Task.item_id == item_id, Task.revision.in_(revisions), Task.kind == "prune")
        .where((Task.state == "submitted") | (Task.state == "open") & Task.draft.is_not(None))
    )
    return [(task, submission) for task, submission in db.execute(answered.order_by(Task.id))]


def carry_answer(
    db: Session,
    task: Task,
    revision: int,
    targets: Sequence[dict[str, Any]],
    openings: Sequence[Choice],
    *,
    is_whole: bool,
) -> None:
    """One that is not whole becomes a draft. The caller then settles the item."""
    answer = Answer.model_validate({"targets": targets}).model_dump(mode="json")
    heir = Task(dataset_id=task.dataset_id, item_id=task.item_id, revision=revision)
    heir.user_id, heir.kind, heir.leased_until = task.user_id, "prune", now()
    db.add(heir)
    if is_whole:
        heir.state, heir.is_carried, heir.voted_at = "submitted", True, task.voted_at
        heir.has_seen_outcome = task.has_seen_outcome
        db.flush()
        opening = [list(own.tips) for own in openings]
        db.add(submission := Submission(task_id=heir.id, answer=answer, opening=opening))
        db.flush()
        heir.submission_id = submission.id
    else:
        heir.draft = answer
    db.flush()
