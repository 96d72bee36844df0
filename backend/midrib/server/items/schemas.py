from pydantic import Field

from midrib.choices import Foreground, Holes, Masks, Split
from midrib.server.decisions.schemas import DecisionView
from midrib.server.fields import Schema
from midrib.server.items.tables import ItemState


class Sketch(Schema):
    """A light drawing, as SVG path data in the item's pixels."""

    box: tuple[int, int, int, int] = Field(description="Left, top, width and height.")
    outline: str
    skeleton: str = Field(description="The decision's, or else AutoSke's.")


class ItemFacts(Schema):
    id: int
    name: str
    split: Split | None
    state: ItemState
    failure: str | None
    votes: int
    width: int
    height: int
    has_preview: bool


class ItemSummary(ItemFacts):
    flags: int
    holes_filled: int
    specks_dropped: int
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


class ItemView(ItemFacts):
    dataset_id: int
    is_outlined_by_model: bool
    masks: Masks | None = Field(description="Null unless it came with a mask.")
    holes: Holes
    foreground: Foreground
    targets: list[TargetView]
    flags: list[FlagView]


class Preparation(Schema):
    """A setting that is left out stays as it is."""

    holes: Holes | None = None
    foreground: Foreground | None = None
    masks: Masks | None = None
