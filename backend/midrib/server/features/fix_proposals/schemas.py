"""An item's fixes, as managers and viewers see them."""

from datetime import datetime

from pydantic import Field

from midrib.choices import FixTool
from midrib.server.core.fields import Schema
from midrib.server.core.items.mending import FixStroke, VoteOutlook
from midrib.server.core.sketch import Sketch


class FixProposalView(Schema):
    id: int = Field(description="If its author adds or undoes a stroke, it gets another id.")
    target_id: int
    username: str
    created_at: datetime
    tools: list[FixTool] = Field(description="The tools of its strokes, each once.")
    strokes: list[FixStroke]
    before: Sketch
    after: Sketch = Field(description="The fixed shape, with its author's pruning.")
    votes: list[VoteOutlook] | None = Field(
        default=None, description="The votes on that target. Null if no worker could compare them."
    )
    ends_review: bool = Field(description="Accepting it ends the item's review and gold mark.")


class AppliedFix(Schema):
    target_id: int | None = Field(description="Null if the target is dropped.")
    label: str
    username: str | None = Field(description="Null if the account has been erased.")
    accepted_by: str | None = Field(description="The manager, if it was a fix proposal.")
    at: datetime
    tools: list[FixTool]


class ItemFixes(Schema):
    proposals: list[FixProposalView]
    applied: list[AppliedFix] = Field(description="The oldest first.")
