"""A manager's brush strokes on a shape, and what they would do."""

from typing import Annotated

from pydantic import Field, StrictInt

from midrib.server.work.fields import Schema

MAX_STROKES, MAX_STROKE_POINTS, MAX_RADIUS = 100, 1000, 200

_Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]


class Stroke(Schema):
    erases: bool = False
    radius: float = Field(ge=0.5, le=MAX_RADIUS)
    points: list[tuple[_Coordinate, _Coordinate]] = Field(
        min_length=1, max_length=MAX_STROKE_POINTS
    )


class NewMending(Schema):
    target_id: StrictInt
    strokes: list[Stroke] = Field(min_length=1, max_length=MAX_STROKES)


class VoteOutlook(Schema):
    username: str
    is_carried: bool = Field(description="If not, they are asked again, from what can be carried.")


class MendOutlook(Schema):
    changes_shape: bool
    skeleton: str = Field(description="The mended target's suggestion, as SVG path data.")
    votes: list[VoteOutlook]
