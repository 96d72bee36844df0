"""The tables of items and their targets."""

import secrets
from typing import Any, Final, Literal, NotRequired, TypedDict

from sqlalchemy import (
    BigInteger,
    ForeignKey,
    Index,
    SmallInteger,
    UniqueConstraint,
    false,
    text,
    true,
)
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import READING_VERSION, Flaw, Foreground, Holes, MaskMode, Split
from midrib.formats.stored.outlines import ProposalMaker
from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson
from midrib.server.store.tables.fixes import FixRepair

ItemState = Literal[
    "preparing", "failed", "outlining", "open", "deciding", "reviewing", "final", "aside"
]
# What it took to make a tree of the votes. It is null if they gave one as they were.
TreeCheck = Literal["repaired", "faulty"]
ShapeStage = Literal["preparing", "outlining", "shaped"]
# The two kinds of task that an item offers, and on which its status depends. Like all kinds, they
# are declared in `core.tasks.kinds`.
OfferedKind = Literal["prune", "outline"]
PRUNE: Final = "prune"
OUTLINE: Final = "outline"
# A target of the control group got the default suggestion while a learned standard was in use.
SuggestedBy = Literal["default", "learned", "control"]


class TipGroup(TypedDict):
    """The tips of one component, which is all that it takes to check a submission."""

    tips: list[int]
    fewest: int


class NetworkSummary(TypedDict):
    """All that it takes to check a network's markup, together with the suggested markup."""

    segment_count: int
    node_count: NotRequired[int]  # older targets lack it
    loops: list[int]  # the segments that can be cut
    markup: dict[str, Any]
    doubts: list[int]  # nodes, the least sure first
    drawn: NotRequired[list[list[int]]]  # see `skeleton.network.drawn_widths.drawn_runs`


class Guidance(TypedDict):
    """What is shown with a target's suggestion: see `core.items.guidance`."""

    ghosts: list[int]
    needs_editor: bool


class StoredLimb(TypedDict):
    """See `skeleton.pruning.limbs.Limb`."""

    tip: int
    tips: list[int]
    mends: list[int]
    stub: int | None


class FlawRepair(TypedDict):
    target: int  # its position among all that the item's files give
    kind: Flaw
    point: list[int]


class BrushRepair(TypedDict):
    target: int
    kind: Literal["brush"]
    # Without it, the repair is from before revisions were told apart by their skeletons.
    version: NotRequired[Literal[2]]
    strokes: list[dict[str, Any]]


Repair = FlawRepair | BrushRepair | FixRepair


class BeforeRereading(TypedDict):
    """Columns of an item as they were before its tracing was read again, for an undo."""

    drawn_revision: int
    repairs: list[Repair] | None
    target_labels: dict[str, str] | None
    dropped_targets: dict[str, int] | None
    stated_scale: dict[str, Any] | None


def _review_index(name: str, order: str) -> Index:
    """It holds only the items that await a review, so most votes do not write to it."""
    return Index(
        name,
        *("dataset_id", "is_flagged", order, "id"),
        # SQLite uses it only for a query that has the condition in the same words.
        sqlite_where=text("awaits_review = 1"),
        postgresql_where=text("awaits_review"),
    )


class Item(BaseTable):
    __tablename__ = "items"
    __table_args__ = (
        UniqueConstraint("dataset_id", "name_key"),
        Index(None, "dataset_id", "id"),
        Index(None, "dataset_id", "state", "id"),
        Index(
            "ix_items_histograms",
            "dataset_id",
            "state",
            "reconstruction_error_bin",
            "simplicity_bin",
            "agreement_bin",
        ),
        Index(None, "dataset_id", "offer", "team", "is_first", "id", "lot"),
        Index(None, "dataset_id", "offer", "team", "is_first", "lot", "id"),
        Index(
            "ix_items_queue_by_label",
            *("dataset_id", "offer", "team", "is_first", "sole_label", "id", "upload_id"),
        ),
        Index(
            "ix_items_queue_by_sureness",
            *("dataset_id", "offer", "team", "is_first", "sureness", "id"),
            sqlite_where=text("sureness IS NOT NULL"),
            postgresql_where=text("sureness IS NOT NULL"),
        ),
        Index(None, "dataset_id", "is_gold"),
        Index(
            "ix_items_drawn",
            "dataset_id",
            sqlite_where=text("drawn_revision IS NOT NULL"),
            postgresql_where=text("drawn_revision IS NOT NULL"),
        ),
        Index(
            "ix_items_accepted",
            *("dataset_id", "accepted_in"),
            sqlite_where=text("accepted_in IS NOT NULL"),
            postgresql_where=text("accepted_in IS NOT NULL"),
        ),
        _review_index("ix_items_review_by_agreement", "agreement"),
        _review_index("ix_items_review_by_label", "sole_label"),
        NEVER_REUSE_IDS,
    )

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    upload_id: Mapped[int] = mapped_column(ForeignKey("uploads.id"))
    name: Mapped[str]
    name_key: Mapped[str]
    root: Mapped[str] = mapped_column(server_default="")  # the folder that its name starts from
    imported_split: Mapped[Split | None] = mapped_column(Keyword)  # it helps to tell copies apart
    label: Mapped[str]  # from its folder, for targets that have none of their own
    # What its split and label were worked out from: see `formats.importing.paths.naming`.
    clues: Mapped[dict[str, Any] | None] = mapped_column(NullableJson, deferred=True)
    files: Mapped[dict[str, str]] = mapped_column(NullableJson)  # the digests of what it came as
    holes: Mapped[Holes] = mapped_column(Keyword)
    foreground: Mapped[Foreground] = mapped_column(Keyword)
    masks: Mapped[MaskMode] = mapped_column(Keyword)
    kept_values: Mapped[str] = mapped_column(server_default="")  # of a label map; all if empty
    min_area: Mapped[int] = mapped_column(server_default="0")  # smaller objects of it are ignored
    is_cleaned_by_width: Mapped[bool] = mapped_column(default=True, server_default=false())
    reading_version: Mapped[int] = mapped_column(default=READING_VERSION, server_default="1")
    # The dataset's setting, as it was when someone first worked on the item.
    strands_cross: Mapped[bool] = mapped_column(server_default=true())
    # The size that a person set for it, which comes before the dataset's:
    pixel_size: Mapped[float | None]
    pixel_height: Mapped[float | None]
    unit: Mapped[str] = mapped_column(server_default="px")
    # The one that its files state, which comes after: see `formats.stored.calibration`.
    stated_scale: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    # The digest of outlines that were made here. They take the place of any that it came with.
    outlines: Mapped[str | None]
    is_outlined_by_model: Mapped[bool] = mapped_column(default=False)
    # The id of the `BulkAcceptance` by which it needs no vote: its suggestions decide it.
    accepted_in: Mapped[int | None]
    repairs: Mapped[list[Repair] | None] = mapped_column(NullableJson)
    # If an earlier version drew its tracing into pixels, the revision that its repairs start from.
    drawn_revision: Mapped[int | None]
    before_rereading: Mapped[BeforeRereading | None] = mapped_column(NullableJson)
    # Only `core.items.proposals` writes these four:
    proposals: Mapped[str | None]  # a digest
    proposed_by: Mapped[ProposalMaker | None] = mapped_column(Keyword)
    proposing_model_id: Mapped[int | None]  # of the dataset's model, if that made them
    sureness: Mapped[int | None]  # that model's, in millionths
    proposals_failure: Mapped[str | None]
    # A manager's curation:
    split: Mapped[Split | None] = mapped_column(Keyword)
    given_label: Mapped[str | None]  # in place of its targets' own
    is_first: Mapped[bool] = mapped_column(server_default=false())
    team: Mapped[int] = mapped_column(server_default="0")  # who may have it; 0 for everyone
    is_set_aside: Mapped[bool] = mapped_column(server_default=false())
    # The keys of these two are positions among all the targets in its files:
    target_labels: Mapped[dict[str, str] | None] = mapped_column(NullableJson)
    dropped_targets: Mapped[dict[str, int] | None] = mapped_column(
        NullableJson
    )  # the id that each had

    # The axis job sets these.
    picture: Mapped[str | None]  # the digest of a form of it that browsers show
    earlier_picture: Mapped[str | None]  # from before it was stretched; a snapshot may name it
    preview: Mapped[str | None]  # the digest of a small JPEG, for a photograph
    width: Mapped[int] = mapped_column(default=0)
    height: Mapped[int] = mapped_column(default=0)
    is_cleaned: Mapped[bool] = mapped_column(default=False)
    extras: Mapped[str | None]  # the digest of its ignored objects and COCO ids, if it has any
    # The digests that it had before. Like its earlier targets, they stay for snapshots.
    earlier_extras: Mapped[list[str] | None] = mapped_column(NullableJson)

    # The label that all its targets have, or else empty. A batch takes the items of one together.
    sole_label: Mapped[str] = mapped_column(server_default="")
    # Its position in the queue, where a dataset hands out its items in a random order.
    shuffle_key: Mapped[int] = mapped_column("lot", default=lambda: secrets.randbits(31))

    # Only `core.items.lifecycle` writes the columns below. First, how far its shape has come:
    stage: Mapped[ShapeStage] = mapped_column(Keyword, default="preparing")
    failure: Mapped[str | None]
    revision: Mapped[int] = mapped_column(default=0)  # 0 until it has an axis
    last_revision: Mapped[int] = mapped_column(
        default=0
    )  # the highest, since an earlier one can return
    revision_sent_back: Mapped[int] = mapped_column(
        default=0
    )  # the last one sent back to outlining
    # Its status, which follows from the other tables:
    state: Mapped[ItemState] = mapped_column(Keyword, default="preparing")
    target_count: Mapped[int] = mapped_column(default=0)
    votes: Mapped[int] = mapped_column(default=0)
    grid_votes: Mapped[int] = mapped_column(server_default="0")  # those of `votes` from a grid
    votes_wanted: Mapped[int] = mapped_column(default=0)
    offer: Mapped[OfferedKind | None] = mapped_column(Keyword)  # the kind with a free slot
    is_flagged: Mapped[bool] = mapped_column(default=False)
    is_reviewed: Mapped[bool] = mapped_column(default=False)
    is_unchecked: Mapped[bool] = mapped_column(server_default=false())  # suggestions decide it
    is_gold: Mapped[bool] = mapped_column(default=False)
    awaits_review: Mapped[bool] = mapped_column(default=False)
    awaited: Mapped[str | None]  # the key of what an integration job has been asked to find
    # What that job found. `compared` and `decision_key` are the keys of the inputs that it had.
    compared: Mapped[str | None]
    first_agreements: Mapped[list[float | None] | None] = mapped_column(NullableJson)
    tree_check: Mapped[TreeCheck | None] = mapped_column(Keyword)
    decision_key: Mapped[str | None] = mapped_column("basis")
    reconstruction_error: Mapped[float | None]  # the mean over its targets
    simplicity: Mapped[float | None]
    agreement: Mapped[float | None]  # the lowest among its targets
    # The bins of those three measures: see `core.items.histograms`.
    reconstruction_error_bin: Mapped[int | None] = mapped_column(SmallInteger)
    simplicity_bin: Mapped[int | None] = mapped_column(SmallInteger)
    agreement_bin: Mapped[int | None] = mapped_column(SmallInteger)

    @property
    def shown_picture(self) -> str:
        return self.picture or self.files["picture"]

    def set_pictures(self, picture: str, preview: str | None) -> None:
        if picture != self.picture:
            self.earlier_picture = self.earlier_picture or self.picture
        self.picture, self.preview = picture, preview

    def set_extras(self, digest: str | None) -> None:
        if self.extras and self.extras not in (digest, *(self.earlier_extras or ())):
            self.earlier_extras = [*(self.earlier_extras or ()), self.extras]
        self.extras = digest

    @property
    def has_preview(self) -> bool:
        return self.preview is not None


class Target(BaseTable):
    """One shape of an item. A changed shape is a new row, in a new revision of the item."""

    __tablename__ = "targets"
    __table_args__ = (
        UniqueConstraint("item_id", "revision", "position"),
        Index(None, "item_id", "revision", "label"),
    )

    # It is random, since a low id would give hidden gold away. JavaScript's numbers hold 53 bits.
    id: Mapped[int] = mapped_column(
        BigInteger,
        primary_key=True,
        autoincrement=False,
        default=lambda: secrets.randbits(53),
        sort_order=-1,
    )
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"))
    revision: Mapped[int]
    position: Mapped[int]
    own_label: Mapped[str] = mapped_column(server_default="")  # as its annotation has it
    label: Mapped[str] = mapped_column(default="")  # see `core.items.labels`
    shape: Mapped[str]  # the digest of a PNG
    axis: Mapped[str]  # the digest of a stored axis
    drawn: Mapped[str | None]  # the digest of a PNG of a network's pixels whose width was drawn
    # Two targets are the same if this and their shapes are. It is empty unless the axis is traced,
    # an imported skeleton has been edited, or strands never cross. Otherwise the files settle it.
    skeleton_key: Mapped[str] = mapped_column(server_default="")
    tip_groups: Mapped[list[TipGroup]] = mapped_column(NullableJson)
    network: Mapped[NetworkSummary | None] = mapped_column(NullableJson)  # None for a shape
    profile: Mapped[dict[str, Any]] = mapped_column(NullableJson, deferred=True)
    # The suggested tips. The first lease sets them, so that all its voters start alike.
    suggestion: Mapped[list[int] | None] = mapped_column("opening", NullableJson)
    # These two are set with it. A suggestion of an earlier version has neither, and gains its
    # guidance at its next lease.
    guidance: Mapped[Guidance | None] = mapped_column(NullableJson)
    suggested_by: Mapped[SuggestedBy | None] = mapped_column(Keyword)
    # What an attention check would leave out. For a target of an earlier version, both are None.
    has_limb: Mapped[bool | None]
    limb: Mapped[StoredLimb | None] = mapped_column(NullableJson, deferred=True)
    holes_filled: Mapped[int]
    specks_dropped: Mapped[int]
    sketch: Mapped[dict[str, Any]] = mapped_column(NullableJson, deferred=True)
    flaws: Mapped[list[dict[str, Any]]] = mapped_column(NullableJson, deferred=True)
