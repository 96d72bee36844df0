"""What people send as answers, and what they are told of their work."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt, StringConstraints

from midrib.choices import Method
from midrib.formats.files.rle import Rle
from midrib.limits import MAX_LABEL_LENGTH, MAX_SEGMENTS, MAX_TARGETS
from midrib.server.core.fields import Count, Name, OneLine, Schema
from midrib.server.store.tables import ParticipantOutcome, TrainingState

MAX_HISTORY = 1000
MAX_EDITOR_STATE = 1_000_000

Obstacle = Literal["paused", "excluded", "capped", "untrained"]
TipIds = Annotated[list[StrictInt], Field(max_length=2 * MAX_SEGMENTS)]
EditorState = Annotated[str, StringConstraints(max_length=MAX_EDITOR_STATE, pattern=r"^[^\x00]*$")]


class OutlineAnswer(Schema):
    shape: Rle = Field(description="COCO run lengths, at the item's size.")
    label: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=MAX_LABEL_LENGTH), OneLine
    ] = ""
    proposal: Count | None = Field(default=None, description="The one that it began as.")


def _unless_empty(description: str, empty: type = list) -> Any:
    """So that a shape's answer is its tips alone."""
    return Field(
        default_factory=empty,
        max_length=2 * MAX_SEGMENTS,
        exclude_if=lambda value: not value,
        description=description,
    )


class Markup(Schema):
    """What a network's skeleton has besides its tips. A set that is empty is left out."""

    cuts: list[StrictInt] = _unless_empty("Segments that are taken out of a loop.")
    crossings: list[tuple[StrictInt, StrictInt]] = _unless_empty(
        "Pairs of segments that continue each other, and join nothing in between."
    )
    roots: list[StrictInt] = _unless_empty("The tip from which each tree grows.")
    labels: dict[Name, TipIds] = _unless_empty("The segments that have each label.", dict)


class Step(Markup):
    """One state of the editor: a rung, plus the tips added by hand, less those removed.

    Its cuts and crossings are those in which it differs from the task's `markup`.
    """

    method: Method
    parameter: float
    added: TipIds = Field(default_factory=list)
    removed: TipIds = Field(default_factory=list)
    reconstruction_error: float | None = None
    simplicity: float | None = None


class TargetTips(Markup):
    id: StrictInt = Field(description="The target's.")
    tips: TipIds


class TargetAnswer(TargetTips):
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


class Draft(Answer):
    editor_state: EditorState | None = Field(
        default=None,
        description="The editor's own notes, such as what Undo brings back. Only drafts keep them.",
    )


class VersionedAnswer(Draft):
    version: Count | None = Field(
        default=None, description="The task's, as last seen. If it has moved on the answer is 409."
    )


class Training(Schema):
    """The caller's latest round."""

    state: TrainingState
    size: int
    answered: int
    score: float | None = Field(description="The mean agreement with the gold so far.")
    pass_agreement: float
    can_try_again: bool


class Completion(Schema):
    """What shows the platform that sent someone how their part ended."""

    code: str | None
    url: str | None


class GivenCode(Completion):
    outcome: ParticipantOutcome
    at: datetime

    @property
    def key(self) -> tuple[str, str | None, str | None]:
        return self.outcome, self.code, self.url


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
    outcome: ParticipantOutcome | None = Field(description="How a participant's part ended.")
    completion: Completion | None = Field(description="The code for that outcome.")
