import secrets
from datetime import datetime
from typing import Any, Literal, TypedDict

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.ext.hybrid import hybrid_method
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import FileRole, Flaw, Foreground, Holes, Masks, Split
from midrib.server.database import Choice, Json, Table

ItemState = Literal["preparing", "failed", "outlining", "open", "deciding", "final"]


class Truth(TypedDict):
    """An item's part of the GT folder, made by the integration job."""

    files: dict[str, str]  # digests, by path with `{}` for the name
    measures: list[dict[str, Any]]


class TipGroup(TypedDict):
    """The tips of one component, which is all that it takes to check a submission."""

    tips: list[int]
    fewest: int


class Repair(TypedDict):
    target: int  # its position
    kind: Flaw
    point: list[int]


class Item(Table):
    __tablename__ = "items"
    __table_args__ = (
        UniqueConstraint("dataset_id", "name_key"),
        Index(None, "dataset_id", "state", "id"),
        Index(None, "dataset_id", "state", "lot"),
        Index(None, "dataset_id", "decided_at"),
        Index(None, "dataset_id", "is_gold"),
    )

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    upload_id: Mapped[int] = mapped_column(ForeignKey("uploads.id"))
    name: Mapped[str]
    name_key: Mapped[str]
    split: Mapped[Split | None] = mapped_column(Choice)
    label: Mapped[str]  # from its folder, for targets that have none of their own
    files: Mapped[dict[FileRole, str]] = mapped_column(Json)  # the digests of what it came as
    holes: Mapped[Holes] = mapped_column(Choice)
    foreground: Mapped[Foreground] = mapped_column(Choice)
    masks: Mapped[Masks] = mapped_column(Choice)
    # The digest of outlines that were made here. They take the place of any that it came with.
    outlines: Mapped[str | None]
    is_outlined_by_model: Mapped[bool] = mapped_column(default=False)
    repairs: Mapped[list[Repair] | None] = mapped_column(Json)
    proposals: Mapped[str | None]  # a digest
    proposals_failure: Mapped[str | None]
    # The axis job sets these.
    picture: Mapped[str | None]  # the digest of a form of it that browsers show
    picture_type: Mapped[str | None]
    preview: Mapped[str | None]  # the digest of a small JPEG, for a photograph
    width: Mapped[int] = mapped_column(default=0)
    height: Mapped[int] = mapped_column(default=0)
    target_count: Mapped[int] = mapped_column(default=0)
    is_cleaned: Mapped[bool] = mapped_column(default=False)

    revision: Mapped[int] = mapped_column(default=0)  # 0 until it has an axis
    state: Mapped[ItemState] = mapped_column(Choice, default="preparing")
    failure: Mapped[str | None]
    votes: Mapped[int] = mapped_column(default=0)
    extra_votes: Mapped[int] = mapped_column(default=0)  # beyond what the dataset needs
    is_hurried: Mapped[bool] = mapped_column(default=False)  # any vote is enough
    is_flagged: Mapped[bool] = mapped_column(default=False)
    review_id: Mapped[int | None]  # the one that stands
    is_gold: Mapped[bool] = mapped_column(default=False)
    lot: Mapped[int] = mapped_column(default=lambda: secrets.randbits(31))  # for a random order
    # The integration job sets these: the means over its targets, and the least agreement.
    truth: Mapped[Truth | None] = mapped_column(Json, deferred=True)
    decided_at: Mapped[datetime | None]
    reconstruction_error: Mapped[float | None]
    simplicity: Mapped[float | None]
    agreement: Mapped[float | None]

    @hybrid_method
    def can_be_decided(self, votes_needed: Any) -> Any:
        """Holds for a row in Python, and for the table in SQL."""
        needs_none = (self.target_count == 0) | (self.review_id != None)  # noqa: E711
        return needs_none | (self.votes >= votes_needed) | (self.is_hurried & (self.votes > 0))

    @property
    def is_reviewed(self) -> bool:
        return self.review_id is not None

    @property
    def shown_picture(self) -> str:
        return self.picture or self.files["picture"]

    @property
    def has_preview(self) -> bool:
        return self.preview is not None


class Target(Table):
    """Never changed: a new shape makes a new row, in the item's next revision."""

    __tablename__ = "targets"
    __table_args__ = (UniqueConstraint("item_id", "revision", "position"),)

    # Random, or an old id would give a hidden gold item away. JavaScript keeps 53 bits.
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
    label: Mapped[str]
    shape: Mapped[str]  # the digest of a PNG
    axis: Mapped[str]  # the digest of a stored axis
    tip_groups: Mapped[list[TipGroup]] = mapped_column(Json)
    profile: Mapped[dict[str, Any]] = mapped_column(Json, deferred=True)
    # The one thing that is set later: at the first lease, so that all its voters start alike.
    opening: Mapped[list[int] | None] = mapped_column(Json)
    holes_filled: Mapped[int]
    specks_dropped: Mapped[int]
    sketch: Mapped[dict[str, Any]] = mapped_column(Json, deferred=True)
    flaws: Mapped[list[dict[str, Any]]] = mapped_column(Json, deferred=True)
