"""A training task: a newcomer practises on a gold item, and is then shown the gold.

These tasks make up a qualifying round, which `qualifying` keeps track of.
"""

from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError
from midrib.server.core.tasks.kind_spec import KindSpec, error_if_shape_changed, plain_view
from midrib.server.core.tasks.kinds import gold, prune
from midrib.server.core.tasks.task_row import TaskRow


def _why_closed(db: Session, task: TaskRow) -> ConflictError | None:
    if task.state == "submitted":
        return ConflictError("A training answer cannot be corrected.", "answered")
    return error_if_shape_changed(db, task)


KIND = KindSpec(
    name="training",
    slot=None,
    counts_as_work=False,
    handout=None,
    answer=prune.TipsAnswer,
    check=prune.check_whole,
    apply=gold.queue_scoring,
    view=plain_view,
    cannot_skip="A training item cannot be skipped or flagged.",
    why_closed=_why_closed,
)
