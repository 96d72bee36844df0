"""What a person sends to fix a shape, and what they and managers are shown of fixes."""

from typing import Literal

from pydantic import BaseModel, Field, StrictInt

from midrib.server.core.access.identity import Identity
from midrib.server.core.fields import Schema
from midrib.server.core.items.mending import MAX_FIX_STROKES, FixStroke
from midrib.server.core.sketch import Sketch
from midrib.server.core.tasks.answer_schemas import VersionedAnswer


class NewFix(Schema):
    target_id: StrictInt
    strokes: list[FixStroke] = Field(
        max_length=MAX_FIX_STROKES,
        description="All the caller's strokes on this target. To undo the last, leave it out.",
    )
    draft: VersionedAnswer | None = Field(
        default=None, description="The work so far. If it is null, the saved draft is used."
    )
    restores: bool = Field(
        default=False,
        description="For undo and redo: a shape that returns gets the pruning that it had.",
    )


class TargetFixes(Schema):
    """The caller's strokes on one target."""

    target_id: int
    strokes: list[FixStroke]
    applied: int = Field(description="How many of them have changed the shape. The rest wait.")
    proposal: Sketch | None = Field(description="The shape if a manager accepts those that wait.")


class FixRequest(BaseModel):
    kind: Literal["fix"] = "fix"
    caller: Identity
    task_id: int
    fix: NewFix


class AcceptFixRequest(BaseModel):
    kind: Literal["accept-fix"] = "accept-fix"
    caller: Identity
    proposal_id: int
    version: str | None


class FixCostsRequest(BaseModel):
    """Asks what accepting each of an item's open fix proposals would do to its votes."""

    kind: Literal["fix-costs"] = "fix-costs"
    item_id: int
