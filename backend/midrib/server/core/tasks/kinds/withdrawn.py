"""A vote from a grid that a manager has asked for again. It was a prune task until then.

It remains work that was done, for a cap and for pay. It is no longer the person's turn at the item,
so the queue can give them a new one.
"""

from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError
from midrib.server.core.tasks.kind_spec import KindSpec, plain_view
from midrib.server.core.tasks.kinds import prune
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.tables import WITHDRAWN


def _why_closed(db: Session, task: TaskRow) -> ConflictError:
    return ConflictError("A manager has asked for a new vote in place of this one.", "answered")


KIND = KindSpec(
    name=WITHDRAWN,
    slot=None,
    counts_as_work=True,
    handout=None,
    answer=prune.TipsAnswer,
    check=prune.check_tips,
    apply=lambda db, storage, task, answer: None,  # it is closed, so no answer is accepted
    view=plain_view,
    shown_as=prune.KIND.name,
    uses_turn=False,
    why_closed=_why_closed,
    refuses_late_repeat=True,
)
