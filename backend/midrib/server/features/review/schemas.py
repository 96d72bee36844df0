"""The requests and replies of a manager's decisions."""

from typing import Literal

from pydantic import Field

from midrib.formats.stored.axis import AnyAxis
from midrib.server.core.fields import Count, Schema
from midrib.server.core.schemas import TargetTips

AcceptanceStatus = Literal["accepted", "changed", "flagged", "reviewed", "gone"]


class NewReview(Schema):
    targets: list[TargetTips]
    is_gold: bool | None = Field(default=None, description="If null, it stays as it is.")


class MoreVotes(Schema):
    count: int = Field(default=2, ge=1, le=50)


class DecidedCount(Schema):
    count: int


class ReviewTask(Schema):
    id: int


class DecidedQuery(Schema):
    order: Literal["agreement", "label"] = "agreement"
    after: Count | None = Field(default=None, description="The last item of the previous reply.")
    targets: int = Field(
        default=24, ge=1, le=200, description="The last item is whole, so there may be more."
    )


class DecidedTarget(TargetTips):
    label: str
    axis: AnyAxis
    decision_id: int
    agreement: float | None = Field(description="Between its votes, if it has two or more.")


class DecidedItem(Schema):
    id: int
    name: str
    width: int
    height: int
    has_preview: bool
    version: str
    targets: list[DecidedTarget]


class DecidedItems(Schema):
    count: int = Field(description="All the items that can be accepted in this way.")
    flagged: int = Field(description="The items that cannot, for a flag or a fix proposal.")
    items: list[DecidedItem]


class SeenItem(Schema):
    id: Count
    version: str
    decisions: list[Count] = Field(description="The `decision_id` of each of its targets.")


class SeenItems(Schema):
    items: list[SeenItem] = Field(max_length=100)


class AcceptanceResult(Schema):
    id: int
    status: AcceptanceStatus = Field(
        description="With `reviewed`, the item had a review already, and that review stays."
    )


class Acceptances(Schema):
    results: list[AcceptanceResult]
