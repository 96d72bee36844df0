"""The requests and replies of items."""

from datetime import datetime

from pydantic import Field

from midrib.choices import Flaw, Foreground, Holes, MaskMode, Rule, Split
from midrib.formats.gt.scale import PixelHeight, PixelSize, ScaleSource, Unit
from midrib.formats.stored.axis import AnyAxis
from midrib.formats.stored.calibration import Calibration
from midrib.server.core.fields import Count, ItemLabel, Schema
from midrib.server.core.item_filter import ItemFilter
from midrib.server.core.schemas import Markup, TargetTips
from midrib.server.core.sketch import FlawView, Sketch
from midrib.server.store.tables import ItemState


class Voter(Schema):
    username: str
    is_simulated: bool


class Vote(Markup):
    voter: Voter
    tips: list[int]
    unusable: bool = False


class DecisionView(Markup):
    id: int
    created_at: datetime
    rule: Rule
    tips: list[int]
    unusable: bool = Field(default=False, description="If so, the target has no skeleton.")
    merged: list[int] | None = Field(description="The union of the votes, if there were any.")
    merged_markup: Markup | None
    votes: int
    agreement: float | None = Field(description="Between those votes, if it is known.")
    tree_faults: int = Field(
        default=0, description="The loops and loose parts that keep a tree's votes from being GT."
    )
    reviewer: str | None


class ItemQuery(ItemFilter):
    offset: Count = 0
    limit: int = Field(default=48, ge=1, le=200)


class ItemCount(Schema):
    count: int


class LabelCount(Schema):
    label: str
    items: int


class NewLabel(Schema):
    label: ItemLabel
    as_read: str | None = Field(
        default=None, description="The label as last read. If it has changed, the answer is 409."
    )


class ItemFacts(Schema):
    id: int
    name: str
    split: Split | None
    state: ItemState
    failure: str | None
    votes: int
    votes_wanted: int = Field(description="The number of votes that the item needs.")
    extra_votes: int = Field(description="The votes it has or wants beyond `votes_needed`.")
    agreement: float | None = Field(
        description="The agreement between the votes on the item's most disputed target."
    )
    is_flagged: bool
    is_reviewed: bool
    is_unchecked: bool = Field(description="A model's proposal that was accepted, and not seen.")
    is_gold: bool
    is_first: bool = Field(description="It is handed out before the others.")
    given_to: list[str] = Field(description="The only people who get it. Empty for everyone.")
    width: int
    height: int
    has_preview: bool


class ItemSummary(ItemFacts):
    holes_filled: int
    specks_dropped: int
    target_count: int
    labels: list[str] = Field(description="The labels of its targets, each once.")
    sketch_key: str = Field(
        description="It changes whenever the reply of `GET /items/{id}/sketches` does."
    )


class ItemScale(Schema):
    pixel_size: PixelSize | None = Field(
        description="If null, the dataset's pixel size applies, or else its file's."
    )
    pixel_height: PixelHeight | None = None
    unit: Unit = "px"


class NewItemScale(ItemScale):
    as_read: ItemScale | None = Field(
        default=None, description="The scale as last read. If it has changed, the answer is 409."
    )


class ScaleInForce(Schema):
    pixel_size: float
    unit: str
    aspect: float = Field(description="A pixel's height over its width, which is `pixel_size`.")
    source: ScaleSource


class NewRepair(Schema):
    target: Count = Field(description="Its position in the item.")
    kind: Flaw
    point: tuple[Count, Count] = Field(description="Any pixel of the hole or the speck.")


class TargetView(Schema):
    id: int
    label: str
    holes_filled: int
    specks_dropped: int
    sketch: Sketch
    axis: AnyAxis
    opening: list[int] = Field(description="The tips that the editor opens with.")
    opening_markup: Markup
    flaws: list[FlawView]
    votes: list[Vote]
    decision: DecisionView | None
    decisions: list[DecisionView] = Field(description="All its decisions, latest first.")


class DroppedTarget(Schema):
    id: int
    label: str
    sketch: Sketch
    has_review: bool = Field(description="If not, the item's review ends when it is restored.")


class ReviewView(Schema):
    id: int
    reviewer: str
    targets: list[TargetTips]


class FlagView(Schema):
    username: str
    reason: str
    target_id: int | None = Field(description="Null if the flag is on the whole item.")
    point: tuple[int, int] | None


class ItemView(ItemFacts):
    dataset_id: int
    version: str = Field(description="Changes with its shape, its flags and managers' decisions.")
    review: ReviewView | None = Field(description="The review that decides it, if any.")
    held_edit: list[TargetTips] | None = Field(
        description="The caller's review from the editor, if the item changed before it was sent."
    )
    is_decided_early: bool = Field(description="A manager ended the wait for its votes.")
    is_outlined_by_model: bool
    repair_count: int
    is_drawn: bool = Field(description="An earlier version drew its axis from its tracing.")
    is_replaced: bool = Field(description="An upload has replaced its shape, which can be undone.")
    is_reread: bool = Field(description="Its tracing has been read again, which can be undone.")
    pixel_size: float | None = Field(description="Null unless a person set one for this item.")
    pixel_height: float | None
    unit: str
    stated_scale: Calibration | None = Field(description="The one that its files state.")
    scale: ScaleInForce = Field(description="The one in which it is measured.")
    masks: MaskMode | None = Field(description="Null unless it came with a mask.")
    holes: Holes
    foreground: Foreground
    targets: list[TargetView]
    dropped_targets: list[DroppedTarget]
    flags: list[FlagView]


class Preparation(Schema):
    """A setting that is left out stays as it is."""

    holes: Holes | None = None
    foreground: Foreground | None = None
    masks: MaskMode | None = None


class ReviewQueue(Schema):
    count: int
    items: list[ItemSummary]
