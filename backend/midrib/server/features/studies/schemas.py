"""The requests and replies of studies."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from midrib.formats.stored.axis import StoredAxis
from midrib.server.core.fields import Count, Schema
from midrib.server.core.schemas import Completion
from midrib.server.store.tables import StudyContext

Compared = Annotated[
    int | None,
    Field(description="The total over the compared targets alone. Null until each has a pick."),
]


class SheetLine(Schema):
    target_id: int
    endpoints: int | None = Field(description="The endpoints of the caller's pick.")


class Sheet(Schema):
    """The caller's list of shapes in this round."""

    round: int
    context: StudyContext
    lines: list[SheetLine]
    completion: Completion | None = Field(description="Null until they have finished a round.")


class Question(Schema):
    """A shape and its candidates. It has no name or label, which would tell what the shape is."""

    axis: StoredAxis
    candidates: list[list[int]] = Field(description="Each one's tips, simplest first.")


class NewPick(Schema):
    round: Count
    endpoints: Count = Field(description="The number of tips of the chosen candidate.")


class Round(Schema):
    number: Count = Field(description="The next round's, so that asking twice starts only one.")


class RoundProgress(Schema):
    number: int
    shapes_left: int = Field(description="The shapes that lack the caller's pick.")


class GroupTotal(Schema):
    round: int
    group: int
    context: StudyContext
    date: datetime = Field(description="The time of its first pick.")
    participants: int
    targets: int = Field(description="The targets that have a pick.")
    endpoints: int = Field(
        description="The total number of endpoints in each target's most picked skeleton."
    )
    compared_endpoints: Compared


class ParticipantTotal(Schema):
    round: int
    group: int
    context: StudyContext
    participant: int = Field(description="Their number in the group, which never changes.")
    username: str
    targets: int
    endpoints: int
    compared_endpoints: Compared


class Turnout(Schema):
    participants: int = Field(description="The people who can still take part.")
    done: int = Field(description="Those of them who have a pick for every target.")


class StudyReport(Schema):
    round: int
    contexts: list[StudyContext] = Field(description="What each group sees in this round.")
    turnout: list[Turnout] = Field(description="Each group's turnout in this round.")
    targets: int
    compared_targets: int = Field(
        description="The targets that totals are compared over. Targets that were added later are"
        " left out until enough people have picked for them."
    )
    groups: list[GroupTotal]
    participants: list[ParticipantTotal]
