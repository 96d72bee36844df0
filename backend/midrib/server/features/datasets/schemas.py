"""The requests and replies of datasets."""

from datetime import datetime

from pydantic import Field

from midrib.choices import Integration, Workspace
from midrib.formats.gt.scale import PixelHeight, PixelSize, Unit
from midrib.server.core.dataset_settings import (
    MixedShare,
    NewDataset,
    SmallCount,
    StrandLabels,
    VoteCount,
)
from midrib.server.core.fields import Name, Prose, Schema, Share
from midrib.server.store.tables import ItemState, MemberRole, Queue, Service


class ChangeableSettings(Schema):
    name: Name | None = None
    votes_needed: VoteCount | None = None
    labels: StrandLabels | None = None
    strands_cross: bool | None = Field(
        default=None, description="Items that nobody has worked on get a new suggestion."
    )
    pixel_size: PixelSize | None = Field(default=None, description="Null goes back to pixels.")
    pixel_height: PixelHeight | None = Field(default=None, description="Null if pixels are square.")
    unit: Unit | None = None
    guidelines: Prose | None = None
    extra_tips: SmallCount | None = None
    accept_score: Share | None = Field(default=None, description="Null switches it off.")
    outliner_prunes: bool | None = None
    rule: Integration | None = None
    extra_votes: SmallCount | None = None
    extra_votes_below: Share | None = None
    training_items: SmallCount | None = None
    pass_agreement: Share | None = None
    gold_share: MixedShare | None = None
    learns: bool | None = None
    trains_model: bool | None = None
    shows_outcomes: bool | None = None
    workspace: Workspace | None = None
    check_share: MixedShare | None = None
    stop_early: bool | None = None
    allows_fixes: bool | None = None
    is_paused: bool | None = None


class DatasetChange(ChangeableSettings):
    """A field that is left out stays as it is."""

    as_read: ChangeableSettings | None = Field(
        default=None,
        description="Settings as the caller read them. If someone else has changed one of them "
        "since, nothing is changed and the answer is 409.",
    )


class Progress(Schema):
    items: int = Field(default=0, description="Items that are set aside count only in `aside`.")
    aside: int = 0
    targets: int = 0
    without_targets: int = Field(default=0, description="Items that need no vote.")
    outlining: int = Field(default=0, description="Photographs that await an outline.")
    preparing: int = Field(default=0, description="Items that await an axis.")
    failed: int = 0
    deciding: int = Field(
        default=0, description="Items that await integration, or a changed setting."
    )
    reviewing: int = Field(
        default=0,
        description="Trees whose votes leave a loop or a loose part, and that wait for a review.",
    )
    final: int = Field(default=0, description="Items with a decision for every target.")
    submissions: int = Field(default=0, description="The votes that count.")
    votes_missing: int = 0


class DatasetView(NewDataset):
    id: int
    role: MemberRole = Field(description="The caller's role in this dataset.")
    has_unread_guidelines: bool
    progress: Progress


class Moment(Schema):
    """Totals up to that time."""

    at: datetime
    votes: int
    final: int
    edits: float | None = Field(description="The mean edits of a vote since the previous time.")


class Histogram(Schema):
    """A histogram over the final items. It starts at 0, and its last bin has no upper end."""

    width: float
    counts: list[int]


class WorkerView(Schema):
    name: str
    services: list[Service]
    stalled: list[Queue] = Field(description="The queues from which it takes no jobs.")


class Dashboard(Schema):
    states: dict[ItemState, int]
    flagged: int
    stuck: int = Field(description="Open items that no remaining member can vote on.")
    newly_moved: int = Field(
        description="People who were moved to the editor for missing checks, until a manager acts."
    )
    to_review: int
    reviewed: int
    gold: int
    gold_as_opened: int = Field(description="Gold items whose GT equals the suggestion.")
    votes_missing: int
    grid_votes: int = Field(description="The votes that count, and that were made in a grid.")
    seconds_remaining: float | None = Field(
        description="For the items that are not stuck, at the pace of the last seven days."
    )
    timeline: list[Moment]
    reconstruction_error: Histogram
    simplicity: Histogram
    agreement: Histogram
    workers: list[WorkerView]
