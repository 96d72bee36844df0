from typing import Annotated

from pydantic import Field

from midrib.choices import Foreground, Holes, Integration, Source
from midrib.server.fields import Name, Prose, Schema, Share
from midrib.server.members.tables import Role

Votes = Annotated[int, Field(ge=1, le=50)]
Few = Annotated[int, Field(ge=0, le=50)]
GoldShare = Annotated[float, Field(ge=0, le=0.5)]


class NewDataset(Schema):
    name: Name
    votes_needed: Votes = 3
    source: Source = "shape"
    guidelines: Prose = Field(default="", description="Markdown.")
    holes: Holes | None = Field(
        default=None, description="If null: `keep` for outlines and skeletons, else `small`."
    )
    foreground: Foreground = "auto"
    extra_tips: Few = Field(
        default=2, description="How much richer than AutoSke's best the editor opens."
    )
    accept_score: Share | None = Field(
        default=None, description="Proposals this confident need no person. If null, all do."
    )
    outliner_prunes: bool = Field(
        default=False, description="Whoever outlines an item goes straight on to prune it."
    )
    rule: Integration = "paper"
    extra_votes: Few = Field(default=0, description="Further votes, where people disagree.")
    extra_votes_below: Share = Field(default=0.9, description="The agreement that counts as that.")
    training_items: Few = Field(default=0, description="Gold items that a newcomer does first.")
    pass_agreement: Share = Field(default=0.9, description="The mean that passes training.")
    gold_share: GoldShare = Field(default=0, description="The share of tasks that are hidden gold.")
    learns: bool = Field(default=True, description="The suggestion is fitted to the decisions.")
    is_study: bool = Field(default=False, description="People pick among rungs, and make no GT.")
    study_groups: int = Field(default=3, ge=1, le=12)
    is_paused: bool = False


class DatasetChange(Schema):
    """What is left out stays as it is."""

    name: Name | None = None
    votes_needed: Votes | None = None
    guidelines: Prose | None = None
    extra_tips: Few | None = None
    accept_score: Share | None = Field(default=None, description="Null switches it off.")
    outliner_prunes: bool | None = None
    rule: Integration | None = None
    extra_votes: Few | None = None
    extra_votes_below: Share | None = None
    training_items: Few | None = None
    pass_agreement: Share | None = None
    gold_share: GoldShare | None = None
    learns: bool | None = None
    is_paused: bool | None = None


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
    has_unread_guidelines: bool
    progress: Progress
