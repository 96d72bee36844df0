"""A review task: a manager edits an item's decision in the editor. The answer decides the item."""

from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError
from midrib.server.core.items import lifecycle, overrides
from midrib.server.core.items.status import HAS_DECISION
from midrib.server.core.items.targets import latest_decisions
from midrib.server.core.items.version import note_version_seen, version_of
from midrib.server.core.tasks.kind_spec import KindSpec, KindView
from midrib.server.core.tasks.kinds import prune
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.database import execute_core
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Task


def _hold_back_if_stale(db: Session, task: TaskRow, answer: dict[str, Any]) -> ConflictError | None:
    """If the item has changed since the manager saw it, their answer waits as the task's draft."""
    version_seen = db.scalar(select(Task.item_version).filter_by(id=task.id))
    item = lifecycle.lock_item(db, task.item_id)
    # A task from an earlier release has no version. All that it could overwrite is a review.
    if version_seen == version_of(db, item) or (version_seen is None and not item.is_reviewed):
        return None
    execute_core(db, update(Task).filter_by(id=task.id).values(draft=answer, is_held_back=True))
    return ConflictError(
        "This item changed while you were editing it. Open it under Review to compare and choose.",
        "overtaken",
    )


def _decide(db: Session, storage: Storage, task: TaskRow, answer: prune.TipsAnswer) -> None:
    overrides.reviewed(db, task.item_id, task.user_id, answer.targets)
    note_version_seen(db, task.item_id, task.id)


def _view(db: Session, task: TaskRow) -> KindView:
    """The editor opens with the latest decision, which holds until the votes change."""
    decisions = latest_decisions(db, [target.id for target in task.targets])
    decided = {target_id: decision.fields for target_id, decision in decisions.items()}
    # An unusable target has no skeleton, so it starts from the suggestion if it is brought back.
    skeletons = {key: fields for key, fields in decided.items() if not decisions[key].is_unusable}
    if not (decided and task.is_current and task.item_state in HAS_DECISION):
        return KindView(starts_from=skeletons)
    targets = [{"id": target.id, **decided[target.id]} for target in task.targets]
    return KindView(starts_from=skeletons, answer_in_force={"targets": targets})


KIND = KindSpec(
    name="review",
    slot=None,
    counts_as_work=False,
    handout=None,
    answer=prune.TipsAnswer,
    check=prune.check_whole,
    apply=_decide,
    view=_view,
    is_for_managers=True,
    uses_turn=False,
    hold_back=_hold_back_if_stale,
)
