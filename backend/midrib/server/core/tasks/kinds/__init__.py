"""Every kind of task. Each has a module here, and this file is the only list of them.

To add one, follow docs/contributors/add-a-task-kind.md.
"""

from collections.abc import Callable
from typing import Literal, assert_never, get_args

from pydantic import Field
from sqlalchemy import ColumnElement, SQLColumnExpression, and_, true

from midrib.choices import MadeIn
from midrib.server.core.fields import Count
from midrib.server.core.tasks.kind_spec import KindSpec
from midrib.server.core.tasks.kinds import check, gold, outline, prune, review, training, withdrawn
from midrib.server.store.tables import Task

# The kinds that the API shows. The others are shown as prune tasks.
ShownKind = Literal["outline", "prune", "training", "review"]
TaskKind = Literal[ShownKind, "gold", "check", "withdrawn"]


# One body serves all kinds, so it inherits the answer's fields from each of them.
class Answer(outline.OutlinesAnswer, prune.TipsAnswer):
    active_ms: Count | None = Field(default=None, description="Time at work, idle time left out.")
    made_in: MadeIn | None = Field(
        default=None,
        exclude_if=lambda place: place is None,
        description="Unless it is given, `grid` in a batch, and `editor` for a single task.",
    )


# Likewise, these are the fields that the kinds' views add to a task.
class KindViewFields(outline.OutlineViewFields):
    pass


def _spec_of(name: TaskKind) -> KindSpec[Answer]:
    """mypy reports a name that has no case here, and a kind whose fields `Answer` lacks."""
    match name:
        case "outline":
            return outline.KIND
        case "prune":
            return prune.KIND
        case "training":
            return training.KIND
        case "review":
            return review.KIND
        case "gold":
            return gold.KIND
        case "check":
            return check.KIND
        case "withdrawn":
            return withdrawn.KIND
        case _:
            assert_never(name)


KINDS: dict[str, KindSpec[Answer]] = {name: _spec_of(name) for name in get_args(TaskKind)}


def kind_where(
    holds: Callable[[KindSpec[Answer]], object], column: SQLColumnExpression[str] = Task.kind
) -> ColumnElement[bool]:
    """The SQL condition that a task is of a kind for which `holds` is true."""
    # It rules the other kinds out one by one, because a prepared statement cannot bind a list.
    return and_(true(), *(column != kind.name for kind in KINDS.values() if not holds(kind)))


IS_WORK = kind_where(lambda kind: kind.counts_as_work)
TAKES_SLOT = kind_where(lambda kind: kind.slot)
USES_TURN = kind_where(lambda kind: kind.uses_turn)
