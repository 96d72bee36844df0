from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from midrib.formats.outlines import Proposal
from midrib.formats.rle import Rle
from midrib.server.fields import Count, OneLine, Schema


class OutlineAnswer(Schema):
    shape: Rle = Field(description="COCO run lengths, at the item's size.")
    label: Annotated[str, StringConstraints(strip_whitespace=True, max_length=120), OneLine] = ""
    proposal: Count | None = Field(default=None, description="The one that it began as.")


class Outlining(Schema):
    """What an outline task starts from."""

    outlines: list[OutlineAnswer] = Field(description="Those of an item that was sent back.")
    reasons: list[str] = Field(description="Why it was.")
    leads_to_pruning: bool = Field(description="Whether its holder goes on to prune this item.")


class Assistance(Schema):
    state: Literal["ready", "waiting", "failed", "no_worker"] = Field(description="Of proposals.")
    failure: str | None
    proposals: list[Proposal]
    can_click: bool
    can_preview: bool


class ShapeBody(Schema):
    shape: Rle


class SkeletonPreview(Schema):
    skeleton: str = Field(description="SVG path data.")


class ProposalProgress(Schema):
    waiting: int
    failed: int
    failure: str | None = Field(description="The reason for one of those that failed.")
    has_worker: bool
