"""What the workers can do for someone who is outlining."""

from typing import Literal

from pydantic import Field

from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Proposal, ProposalMaker
from midrib.server.core.fields import Schema
from midrib.server.core.schemas import RegionBoxes


class NewerProposals(Schema):
    id: str
    made_by: ProposalMaker
    proposals: list[Proposal]


class Assistance(Schema):
    state: Literal["ready", "waiting", "failed", "no_worker"] = Field(
        description="The state of the proposals."
    )
    failure: str | None
    proposals: list[Proposal]
    proposals_id: str | None = Field(default=None, description="It changes when they do.")
    made_by: ProposalMaker | None = None
    model_id: int | None = Field(default=None, description="If the dataset's model made them.")
    newer: NewerProposals | None = Field(
        default=None, description="They came while the task was held, and are only offered."
    )
    trains_model: bool = Field(default=False, description="The dataset's setting.")
    is_model_busy: bool = Field(default=False, description="Newer proposals may come soon.")
    region: RegionBoxes = Field(default=[], description="The finished region that was handed in.")
    can_click: bool
    can_preview: bool
    can_train: bool


class ProposalChoice(Schema):
    id: str = Field(description="That of the `newer` proposals.")


class ShapeBody(Schema):
    shape: Rle


class SkeletonPreview(Schema):
    skeleton: str = Field(description="SVG path data.")


class ProposalProgress(Schema):
    waiting: int
    failed: int
    failure: str | None = Field(description="The reason for one of those that failed.")
    has_worker: bool
