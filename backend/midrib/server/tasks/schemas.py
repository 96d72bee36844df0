from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StrictInt, StringConstraints

from midrib.choices import Method
from midrib.formats.stored_axis import StoredAxis
from midrib.limits import MAX_SEGMENTS, MAX_TARGETS
from midrib.server.fields import Count, OneLine, Schema
from midrib.server.outlines.schemas import OutlineAnswer, Outlining
from midrib.server.tasks.tables import ShownKind, TaskState
from midrib.server.training.schemas import Training

MAX_HISTORY = 1000

Obstacle = Literal["paused", "excluded", "capped", "untrained"]
TipIds = Annotated[list[StrictInt], Field(max_length=2 * MAX_SEGMENTS)]


class Step(Schema):
    """One state of the editor: a rung, plus the tips added by hand, less those removed."""

    method: Method
    parameter: float
    added: TipIds = Field(default_factory=list)
    removed: TipIds = Field(default_factory=list)
    reconstruction_error: float | None = None
    simplicity: float | None = None


class Choice(Schema):
    id: StrictInt = Field(description="The target's.")
    tips: TipIds


class TargetAnswer(Choice):
    method: Method | None = None
    parameter: float | None = None
    history: list[Step] = Field(default_factory=list, max_length=MAX_HISTORY)
    step: Count | None = Field(default=None, description="Where in `history` the answer stands.")


class Answer(Schema):
    targets: list[TargetAnswer] = Field(default_factory=list, description="For a prune task.")
    outlines: list[OutlineAnswer] | None = Field(
        default=None, description="For an outline task. An empty list says that it has no target."
    )
    dropped_proposals: list[Count] = Field(default_factory=list, max_length=MAX_TARGETS)
    active_ms: Count | None = Field(default=None, description="Time at work, idle time left out.")


class VersionedAnswer(Answer):
    version: Count | None = Field(
        default=None, description="The task's, as last seen. If it has moved on the answer is 409."
    )


class Saved(Schema):
    version: int


class Flag(Schema):
    reason: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), OneLine
    ]


class Tip(Schema):
    id: int
    point: tuple[int, int]


class TaskTarget(Schema):
    id: int
    label: str
    tips: list[Tip]
    suggested: list[int] = Field(description="The skeleton that the editor opens with.")
    axis: StoredAxis


class TaskItem(Schema):
    name: str
    is_photograph: bool
    width: int
    height: int


class TaskSummary(Schema):
    id: int
    kind: ShownKind
    item: TaskItem
    state: TaskState


class TaskView(TaskSummary):
    targets: list[TaskTarget]
    outlining: Outlining | None
    leased_until: datetime
    version: int
    saved: Answer | None = Field(description="The caller's draft, or else their submission.")


class Workload(Schema):
    """The caller's own."""

    done: int
    outlined: int = Field(description="The outlines among those done.")
    remaining: int = Field(description="Items that they could take now, or hold.")
    held_by_others: int = Field(description="Items that come free if someone's lease ends.")
    skipped: int
    preparing: int
    obstacle: Obstacle | None = Field(description="Why they are given no new task.")
    training: Training | None = Field(description="Null unless they have had it, or need it.")
