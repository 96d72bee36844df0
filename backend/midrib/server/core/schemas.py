"""The parts of an answer that several packages read, and what people are told of their work."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt, StringConstraints, model_validator

from midrib.choices import Method
from midrib.formats.files.rle import Rle
from midrib.limits import MAX_LABEL_LENGTH, MAX_SEGMENTS
from midrib.server.core.fields import Count, Name, OneLine, Schema
from midrib.server.store.tables import ParticipantOutcome, TrainingState

MAX_HISTORY = 1000
_IN_PLACE_OF_SKELETON = ("unusable", "flag", "abstains")

Obstacle = Literal["paused", "excluded", "capped", "untrained"]
FlagReason = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), OneLine
]
TipIds = Annotated[list[StrictInt], Field(max_length=2 * MAX_SEGMENTS)]
RegionBoxes = Annotated[
    list[tuple[Count, Count, Count, Count]],
    Field(
        max_length=64,
        description="Each is left, top, right and bottom, in whole pixels. The right and the "
        "bottom lie just outside it.",
    ),
]


class OutlineAnswer(Schema):
    shape: Rle = Field(description="COCO run lengths, at the item's size.")
    label: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=MAX_LABEL_LENGTH), OneLine
    ] = ""
    proposal: Count | None = Field(
        default=None, description="The proposal that it began as, if any."
    )
    drawn: Rle | None = Field(
        default=None,
        exclude_if=lambda drawn: drawn is None,
        description="For a network or a tree: the pixels whose width a person drew, and the "
        "picture did not give. No width is exported there. Without it, all count as measured.",
    )


def _unless_empty(description: str, empty: type = list) -> Any:
    """A set that is left out while it is empty, so that a shape's answer has only its tips."""
    return Field(
        default_factory=empty,
        max_length=2 * MAX_SEGMENTS,
        exclude_if=lambda value: not value,
        description=description,
    )


def _unless_false(description: str) -> Any:
    return Field(default_factory=bool, exclude_if=lambda value: not value, description=description)


class Markup(Schema):
    """What a network's skeleton has besides its tips. A set that is empty is left out."""

    cuts: list[StrictInt] = _unless_empty("Segments that are taken out of a loop.")
    crossings: list[tuple[StrictInt, StrictInt]] = _unless_empty(
        "Pairs of segments that continue each other, and join nothing in between."
    )
    roots: list[StrictInt] = _unless_empty("The node from which each tree grows.")
    labels: dict[Name, TipIds] = _unless_empty("The segments that have each label.", dict)
    continuations: list[tuple[StrictInt, StrictInt]] = _unless_empty(
        "Pairs of segments that meet at a node, where a strand runs from one into the other."
    )
    breaks: list[StrictInt] = _unless_empty(
        "Nodes at which no strand continues, unless `continuations` says so."
    )


class Step(Markup):
    """One state of the editor: a rung, plus the tips added by hand, less those removed.

    Its cuts, crossings, continuations and breaks are those in which it differs from the task's
    `markup`.
    """

    method: Method
    parameter: float
    added: TipIds = Field(default_factory=list)
    removed: TipIds = Field(default_factory=list)
    reconstruction_error: float | None = None
    simplicity: float | None = None


class TargetTips(Markup):
    id: StrictInt = Field(description="The target's id.")
    tips: TipIds = Field(description="They may be left out where there is no skeleton.")
    unusable: bool = _unless_false("No skeleton of this target is worth having.")

    @property
    def in_place_of_skeleton(self) -> list[str]:
        """The names of the fields by which it gives something else."""
        return [name for name in _IN_PLACE_OF_SKELETON if getattr(self, name, None)]

    @property
    def has_skeleton(self) -> bool:
        return not self.in_place_of_skeleton

    @model_validator(mode="before")
    @classmethod
    def _allow_no_tips(cls, given: Any) -> Any:
        if not isinstance(given, dict) or "tips" in given:
            return given
        names = cls.model_fields.keys() & _IN_PLACE_OF_SKELETON
        return given | {"tips": []} if any(map(given.get, names)) else given


class TargetFlag(Schema):
    """Says that one target's shape is wrong."""

    reason: FlagReason
    point: tuple[Count, Count] | None = Field(default=None, description="Where, as `[x, y]`.")


class TargetAnswer(TargetTips):
    flag: TargetFlag | None = Field(
        default=None,
        exclude_if=lambda flag: flag is None,
        description="In place of a vote on this target. The other targets' votes count.",
    )
    abstains: bool = _unless_false("No vote on this target, because the task did not ask for one.")
    method: Method | None = None
    parameter: float | None = None
    history: list[Step] = Field(default_factory=list, max_length=MAX_HISTORY)
    step: Count | None = Field(
        default=None, description="The index in `history` of the answer's state."
    )

    @property
    def is_vote(self) -> bool:
        return not (self.flag or self.abstains)


class Training(Schema):
    """The caller's latest qualifying round."""

    state: TrainingState
    size: int
    answered: int
    score: float | None = Field(description="The mean agreement with the gold so far.")
    pass_agreement: float
    can_try_again: bool


class Completion(Schema):
    """What a participant takes back to their platform, to show how their part ended."""

    code: str | None
    url: str | None


class GivenCode(Completion):
    outcome: ParticipantOutcome
    at: datetime

    @property
    def key(self) -> tuple[str, str | None, str | None]:
        return self.outcome, self.code, self.url


class Workload(Schema):
    """How much the caller has done, and how much is left for them."""

    done: int
    outlined: int = Field(description="The outlines among those done.")
    items_done: int = Field(
        description="As `done`, but if outliners go on to prune, the two steps count as one."
    )
    remaining: int = Field(description="Items that they could take now, or hold.")
    held_by_others: int = Field(description="Items that come free if someone's lease ends.")
    skipped: int
    preparing: int
    obstacle: Obstacle | None = Field(description="Why they are given no new task.")
    training: Training | None = Field(description="Null unless they have had to qualify.")
    outcome: ParticipantOutcome | None = Field(description="How a participant's part ended.")
    completion: Completion | None = Field(description="The code for that outcome.")
