"""The strokes of a manager's mend and of anyone's fix, their limits, and a mend's preview."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import Field, StrictInt, model_validator

from midrib.choices import FixTool
from midrib.server.core.errors import InvalidError
from midrib.server.core.fields import Schema
from midrib.server.store.tables import Item

MAX_STROKES, MAX_STROKE_POINTS, MAX_RADIUS = 100, 1000, 200
MAX_FIX_STROKES = 30  # by one person on one target
# The rows and columns that all of an item's strokes may cross. Painting that takes about a second.
_MOST_BRUSH_WORK = 20_000_000

_Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]
_Radius = Annotated[float, Field(ge=0.5, le=MAX_RADIUS)]


class Stroke(Schema):
    erases: bool = False
    radius: _Radius
    points: list[tuple[_Coordinate, _Coordinate]] = Field(
        min_length=1, max_length=MAX_STROKE_POINTS
    )


class FixStroke(Schema):
    tool: FixTool
    points: list[tuple[_Coordinate, _Coordinate]] = Field(
        min_length=1,
        max_length=MAX_STROKE_POINTS,
        description="A knife's path, a bridge's two ends or its path, or where to fill or drop.",
    )
    # With less than half a pixel's diagonal, pixels could still touch across a cut.
    radius: float = Field(
        default=1,
        ge=0.75,
        le=MAX_RADIUS,
        description="Half the width of a cut or a bridge, or how far a fill or a drop may miss.",
    )
    radii: list[_Radius | None] = Field(
        default_factory=list,
        max_length=MAX_STROKE_POINTS,
        exclude_if=lambda radii: not radii,
        description="For a bridge that follows the photograph: half the width that it shows at "
        "each point. Beside a null the bridge has `radius`, which is a drawn width.",
    )

    @model_validator(mode="after")
    def _has_the_points_of_its_tool(self) -> Self:
        if self.radii:
            if self.tool != "bridge" or not 2 <= len(self.points) == len(self.radii):
                raise ValueError("only a bridge has radii: one for each of two or more points")
            return self
        wanted = {"bridge": 2, "fill": 1, "drop": 1}.get(self.tool, len(self.points))
        if len(self.points) != wanted:
            raise ValueError(f"a {self.tool} has {'two points' if wanted > 1 else 'one point'}")
        return self


def read_fix_strokes(stored: Iterable[dict[str, Any]]) -> list[FixStroke]:
    return [FixStroke.model_validate(fields) for fields in stored]


class NewMending(Schema):
    target_id: StrictInt
    strokes: list[Stroke] = Field(min_length=1, max_length=MAX_STROKES)


class VoteOutlook(Schema):
    username: str
    is_carried: bool = Field(
        description="Whether the vote still counts. If not, it becomes its author's draft."
    )


class MendOutlook(Schema):
    changes_shape: bool = Field(description="Whether the shape or an imported skeleton changes.")
    skeleton: str = Field(description="The mended target's suggestion, as SVG path data.")
    votes: list[VoteOutlook]


def check_brush_work(item: Item, strokes: Iterable[Stroke | FixStroke]) -> None:
    """Refuses strokes that would take too long to paint.

    Earlier mends count too, since a worker paints them again before the new one.
    """
    work = sum(_brush_work(item, stroke.model_dump()) for stroke in strokes)
    if work > _MOST_BRUSH_WORK:
        raise InvalidError("These strokes are too much for one mend. Use fewer or shorter ones.")
    for repair in item.repairs or []:
        for stroke in repair["strokes"] if repair["kind"] in ("brush", "fix") else []:
            work += _brush_work(item, stroke)
    if work > _MOST_BRUSH_WORK:
        raise InvalidError(
            "With its earlier mends, this item would have too many strokes. "
            "Use fewer or shorter ones, or undo the repairs."
        )


def _brush_work(item: Item, stroke: dict[str, Any]) -> float:
    points, radius = (
        stroke["points"],
        max(filter(None, [stroke["radius"], *stroke.get("radii", [])])),
    )
    return sum(
        min(abs(next_x - x), item.width) + min(abs(next_y - y) + 2 * radius + 1, item.height)
        for (x, y), (next_x, next_y) in pairwise([points[0], *points])
    )
