from datetime import datetime

from pydantic import Field

from midrib.choices import Foreground, Holes, Source
from midrib.server.accounts.schemas import Username
from midrib.server.datasets.tables import Role
from midrib.server.fields import Name, Prose, Schema, Share


class NewDataset(Schema):
    name: Name
    votes_needed: int = Field(default=3, ge=1, le=50)
    source: Source = "shape"
    guidelines: Prose = ""
    holes: Holes | None = Field(
        default=None, description="If null: `keep` for outlines and skeletons, else `small`."
    )
    foreground: Foreground = "auto"
    extra_tips: int = Field(
        default=2, ge=0, le=50, description="How much richer than AutoSke's best the editor opens."
    )
    accept_score: Share | None = Field(
        default=None, description="Proposals this confident need no person. If null, all do."
    )
    outliner_prunes: bool = Field(
        default=False, description="Whoever outlines an item goes straight on to prune it."
    )


class DatasetChange(Schema):
    """What is left out stays as it is."""

    name: Name | None = None
    guidelines: Prose | None = None
    accept_score: Share | None = Field(default=None, description="Null switches it off.")
    outliner_prunes: bool | None = None


class Progress(Schema):
    items: int = 0
    targets: int = 0
    without_targets: int = Field(default=0, description="Items that need no vote.")
    outlining: int = Field(default=0, description="Photographs that await an outline.")
    preparing: int = Field(default=0, description="Items that await an axis.")
    failed: int = 0
    deciding: int = Field(default=0, description="Items whose votes await integration.")
    final: int = Field(default=0, description="Items with a decision for every target.")
    submissions: int = Field(default=0, description="The votes that count.")


class DatasetView(NewDataset):
    id: int
    role: Role = Field(description="The caller's.")
    progress: Progress


class NewInvite(Schema):
    role: Role = "annotator"


class InviteLink(Schema):
    code: str
    url: str
    expires_at: datetime


class InviteView(Schema):
    dataset_id: int
    dataset_name: str
    role: Role


class NewMember(Schema):
    username: Username
    role: Role = "annotator"


class MemberView(Schema):
    username: str
    role: Role
    is_simulated: bool
    submissions: int
