from pydantic import Field

from midrib.choices import Foreground, Holes
from midrib.server.decisions.schemas import DecisionView
from midrib.server.fields import Schema
from midrib.server.items.tables import ItemState


class Sketch(Schema):
    """A light drawing, as SVG path data in the item's pixels."""

    box: tuple[int, int, int, int] = Field(description="Left, top, width and height.")
    outline: str
    skeleton: str = Field(description="The decision's, or else AutoSke's.")


class ItemSummary(Schema):
    id: int
    name: str
    state: ItemState
    failure: str | None
    votes: int
    flags: int
    sketches: list[Sketch]


class TargetView(Schema):
    id: int
    label: str
    holes_filled: int
    specks_dropped: int
    sketch: Sketch
    decision: DecisionView | None


class FlagView(Schema):
    username: str
    reason: str


class ItemView(Schema):
    id: int
    dataset_id: int
    name: str
    state: ItemState
    failure: str | None
    votes: int
    holes: Holes
    foreground: Foreground
    targets: list[TargetView]
    flags: list[FlagView]


class Preparation(Schema):
    """A setting that is left out stays as it is."""

    holes: Holes | None = None
    foreground: Foreground | None = None
