"""Says whether changing a target's shape would cost anyone else their work."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.items.status import IS_BY_MEMBER, IS_CURRENT_TASK, read_status_inputs
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.voting.ballots import is_vote
from midrib.server.core.tasks.kinds import review
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.database import now
from midrib.server.store.tables import PRUNE, Item, Member, Submission, Task
from midrib.skeleton.choice import choice_in


def others_have_worked(
    db: Session, task: TaskRow, position: int, *, counts_transferred: bool = True
) -> bool:
    """Whether the target has a review, or someone else's vote, draft or lease.

    The item is locked. A flag is no work in this sense, since the fix answers it. Without
    `counts_transferred`, only what was done on this revision counts.
    """
    (inputs,) = read_status_inputs(db, [task.item_id])
    if inputs.decision_inputs.review_id is not None:
        return True
    others = (
        select(Task, Submission.answer)
        .join(Item, IS_CURRENT_TASK)
        .outerjoin(Member, IS_BY_MEMBER)
        .outerjoin(Submission, Submission.id == Task.submission_id)
        .where(Item.id == task.item_id, Task.user_id != task.user_id)
        .where(Task.kind.in_([PRUNE, review.KIND.name]), Member.is_excluded.is_not(True))
    )
    suggestion = suggested_choice(db, task.targets[position], persist=False)

    def is_edited(fields: dict[str, Any]) -> bool:
        return is_vote(fields) and choice_in(fields) != suggestion

    for other, answer in db.execute(others):
        if other.holds_slot and other.leased_until > now():
            return True
        if not (counts_transferred or other.version) or other.state == "skipped":
            continue
        if other.state == "submitted" and is_vote(answer["targets"][position]):
            return True
        if other.draft and is_edited(other.draft["targets"][position]):
            return True
    return False
