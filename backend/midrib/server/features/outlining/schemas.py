"""What the workers can do for someone who is outlining."""

from typing import Literal

from pydantic import Field

from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Proposal
from midrib.server.core.fields import Schema


class Assistance(Schema):
    state: Literal["ready", "waiting", "failed", "no_worker"] = Field(
        description="The state of the proposals."
    )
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
