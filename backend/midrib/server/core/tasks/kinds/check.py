"""An attention check: one target, shown with a limb missing. The answer is never a vote.

Only batches have them: see `core.tasks.checks`. Like hidden gold they count as work, so that the
count of a person's answers does not give them away.
"""

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from midrib.server.core.tasks.check_record import record_result
from midrib.server.core.tasks.kind_spec import KindSpec, plain_view
from midrib.server.core.tasks.kinds import prune
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Task

_MADE_IN = select(Task.made_in).where(Task.id == bindparam("id"))


def _pass(db: Session, task: TaskRow) -> None:
    """A flag or a fix shows that the person has looked."""
    if task.submission_id is None:
        record_result(db, task.id, has_passed=True)


def _score(db: Session, storage: Storage, task: TaskRow, answer: prune.TipsAnswer) -> None:
    """Someone who changed only other branches has looked too, so that is not counted either way."""
    if task.submission_id is not None or task.spoiled is None:  # a correction
        return
    (given,), spoiled = answer.targets, task.spoiled
    is_mended = not set(given.tips).isdisjoint(spoiled["mends"])
    if is_mended or given.unusable or db.scalar(_MADE_IN, {"id": task.id}) == "editor":
        record_result(db, task.id, has_passed=True)
    elif given.tips == spoiled["tips"]:
        record_result(db, task.id, has_passed=False)


KIND = KindSpec(
    name="check",
    slot=None,
    counts_as_work=True,
    handout=None,
    answer=prune.TipsAnswer,
    check=prune.check_tips,
    apply=_score,
    view=plain_view,
    shown_as=prune.KIND.name,
    uses_turn=False,
    is_only_in_batches=True,
    takes_flag=_pass,
    refuses_late_repeat=True,
)
