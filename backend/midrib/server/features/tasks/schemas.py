"""The bodies and replies of a volunteer's requests."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field, StrictInt, model_validator

from midrib.choices import Rule, Structure
from midrib.formats.stored.axis import AnyAxis
from midrib.server.core.fields import Count, Schema
from midrib.server.core.fixing.schemas import TargetFixes
from midrib.server.core.schemas import Markup, TargetFlag, TargetTips, Workload
from midrib.server.core.tasks.answer_schemas import Draft, VersionedAnswer
from midrib.server.core.tasks.kinds import Answer, KindViewFields, ShownKind
from midrib.server.store.tables import TaskState


class Saved(Schema):
    version: int


class Flag(TargetFlag):
    """Says that an item, or one of its targets, has a wrong shape."""

    target_id: StrictInt | None = Field(default=None, description="If null, it is the whole item.")

    @model_validator(mode="after")
    def _require_target(self) -> Self:
        if self.point and self.target_id is None:
            raise ValueError("must have a `target_id` if it has a `point`")
        return self


class Tip(Schema):
    id: int
    point: tuple[int, int]


class TaskTarget(Schema):
    id: int
    label: str
    tips: list[Tip]
    suggested: list[int] = Field(description="The tips that the editor opens with.")
    ghosts: list[int] = Field(
        default_factory=list,
        description="Tips that the suggestion was least sure to leave out.",
    )
    needs_editor: bool = Field(
        default=False,
        description="The suggestion is unsure, or too intricate for a tile.",
    )
    is_asked: bool = Field(
        default=True,
        description="If not, it needs no more votes, and an answer may abstain.",
    )
    markup: Markup = Field(description="A network's suggested markup.")
    doubts: list[int] = Field(description="Nodes where the markup had to choose, least sure first.")
    drawn: list[list[int]] = Field(
        default_factory=list,
        description="The start and stop of each run of the axis's points whose width was drawn. "
        "A tracing's runs count the points of its lines, each for the link that leads to it.",
    )
    axis: AnyAxis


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


class AnsweredTask(TaskSummary):
    version: int
    has_draft: bool = Field(
        description="It has the draft of a correction, which does not count yet."
    )
    has_outcome: bool = Field(description="Its item is final, and the dataset shows outcomes.")
    has_seen_outcome: bool = Field(description="If so, the answer can no longer be corrected.")


class TargetOutcome(TargetTips):
    rule: Rule
    votes: int


class Outcome(Schema):
    targets: list[TargetOutcome]


class NextQuery(BaseModel):
    after: Count | None = Field(
        default=None, description="Load ahead: the task after this one, on a short lease."
    )
    outlined: Count | None = Field(
        default=None,
        description="A submitted outline task. The reply is 202 until its item can be pruned.",
    )
    without: list[Count] = Field(
        default_factory=list, max_length=200, description="Tasks whose answers are on their way."
    )


class TaskView(KindViewFields, TaskSummary):
    structure: Structure
    labels: list[str]
    strands_cross: bool
    pixel_size: float
    unit: str
    aspect: float = Field(description="A pixel's height over its width, which is `pixel_size`.")
    targets: list[TaskTarget]
    leased_until: datetime
    version: int
    saved: Draft | Answer | None = Field(
        description="The caller's draft, or else their submission."
    )
    standing: Answer | None = Field(
        description="The caller's submission or, in a review task, the item's decision."
    )
    lost: str | None = Field(
        default=None,
        description="Why an answer could not count, or why the task is no longer offered.",
    )
    is_reviewed: bool = Field(
        default=False, description="It is answered, and a manager's review decides its item."
    )
    outline_task_id: int | None = Field(
        default=None,
        description="The caller's own outline of this network, while they may still correct it.",
    )
    can_fix: bool = Field(default=False, description="Its holder may fix its targets' shapes.")
    fixes: list[TargetFixes] = Field(default_factory=list, description="The holder's own.")


class AdvancingAnswer(VersionedAnswer):
    taken_up: Count | None = Field(
        default=None, description="The task that was loaded ahead, and is now on the screen."
    )


class Advanced(Saved):
    lost: str | None = Field(description="Why an answer to `taken_up` could no longer count.")
    next: TaskView | None = Field(
        description="The next task. After `taken_up`, it has only a short lease."
    )
    workload: Workload
