"""What became of a person's answer, for them to see once its item is final."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import ConflictError
from midrib.server.core.items.targets import latest_decisions
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.features.tasks.schemas import Outcome, TargetOutcome
from midrib.server.store.tables import Dataset, Task


def has_outcome(dataset: Dataset, membership: Membership, task: TaskRow) -> bool:
    """Someone who gets hidden gold sees no outcomes, since gold would stand out by having none."""
    is_shown = dataset.shows_outcomes and not membership.gets_hidden_gold
    return is_shown and task.is_current_vote and task.item_state == "final"


def see_outcome(db: Session, membership: Membership, task: TaskRow) -> Outcome:
    """It ends corrections, which would no longer be blind. A manager sees all votes anyway."""
    if not has_outcome(db.get_one(Dataset, membership.dataset_id), membership, task):
        raise ConflictError("The result of this answer cannot be shown now.")
    if membership.role != "manager":
        db.execute(update(Task).filter_by(id=task.id).values(has_seen_outcome=True, draft=None))
    decisions = latest_decisions(db, [target.id for target in task.targets])
    return Outcome(
        targets=[
            TargetOutcome(
                id=decision.target_id,
                **decision.fields,
                rule=decision.rule,
                votes=len(decision.submissions),
            )
            for decision in (decisions[target.id] for target in task.targets)
        ]
    )
