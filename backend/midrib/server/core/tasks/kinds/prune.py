"""A prune task: a volunteer chooses the tips of each target's skeleton. The answer is a vote."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import InvalidError
from midrib.server.core.fields import Schema
from midrib.server.core.items import lifecycle
from midrib.server.core.items.status import LACKS_VOTES, StatusInputs
from midrib.server.core.schemas import TargetAnswer
from midrib.server.core.tasks.answer_checks import check_point, checked_tips, count_edits
from midrib.server.core.tasks.kind_spec import KindSpec, Slot, plain_view
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.tables import PRUNE


class TipsAnswer(Schema):
    targets: list[TargetAnswer] = Field(default_factory=list, description="For a prune task.")


def check_tips(
    membership: Membership, task: TaskRow, answer: TipsAnswer, is_final: bool
) -> dict[str, Any]:
    for target in answer.targets:
        check_point(target.flag.point if target.flag else None, task.width, task.height)
    return {"targets": checked_tips(membership, task.targets, answer.targets, is_final=is_final)}


def check_whole(
    membership: Membership, task: TaskRow, answer: TipsAnswer, is_final: bool
) -> dict[str, Any]:
    """For the kinds in which no target may be left to others."""
    if is_final and not all(target.is_vote for target in answer.targets):
        raise InvalidError(
            f"A {task.kind} task takes no flag or abstention. "
            "Give each target a skeleton, or say that it is unusable."
        )
    return check_tips(membership, task, answer, is_final)


def count_votes(db: Session, votes: Sequence[tuple[TaskRow, TipsAnswer]]) -> None:
    """Each task is as it was before its vote. A correction is not counted as work again."""
    first_votes = [(task, answer) for task, answer in votes if task.voted_at is None]
    edits = sum(count_edits(task.targets, answer.targets) or 0 for task, answer in first_votes)
    lifecycle.votes_cast(db, [task.item_id for task, _ in votes], len(first_votes), edits)


def _has_free_slot(item: StatusInputs) -> bool:
    """An item has a slot for each vote that it wants, and no fewer than its dataset needs."""
    slots = max(item.stored.votes_wanted, item.decision_inputs.votes_needed)
    return item.stored.offer == PRUNE or item.stored.votes + len(item.holders) < slots


KIND = KindSpec[TipsAnswer](
    name=PRUNE,
    slot=Slot(
        is_free=_has_free_slot,
        is_wanted=lambda item: item.votes < item.votes_wanted,
        wanted_items=LACKS_VOTES,
    ),
    counts_as_work=True,
    handout=None,
    answer=TipsAnswer,
    check=check_tips,
    apply=lambda db, storage, task, answer: count_votes(db, [(task, answer)]),
    view=plain_view,
    refuses_late_repeat=True,
)
