"""What an import would do, as the server stores it and the pages show it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from midrib.choices import Split
from midrib.formats.stored.calibration import ScaleOrigin


class _PreviewModel(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class FoundTarget(_PreviewModel):
    label: str
    area: int = Field(description="In pixels, before cleaning.")


class FoundItem(_PreviewModel):
    name: str
    split: Split | None
    width: int
    height: int
    targets: list[FoundTarget]


class ShownItem(FoundItem):
    annotation: str = Field(description="The file that its targets come from, if that is another.")
    picture: str = Field(description="A data URL of it, small, with its targets drawn on it.")


class Pairing(_PreviewModel):
    pictures: str
    annotations: str
    count: int


class Finding(_PreviewModel):
    """One refusal or note, and the files that it applies to."""

    text: str
    count: int
    files: list[str] = Field(description="The first of those files.")


class Offer(_PreviewModel):
    """Import options that would resolve some refusals."""

    options: dict[str, str]
    count: int


class FoundScale(_PreviewModel):
    """A pixel size, and how many items get it from one place."""

    size: str = Field(description="Such as `0.5 µm`, or `0.5 x 1 µm` for a width and a height.")
    origin: ScaleOrigin | Literal["dataset", "none"]
    count: int


class ShapeChange(_PreviewModel):
    """What replacing shapes does, to one item or in sum. A vote is one person's on one target."""

    targets_changed: int = 0
    targets_added: int = 0
    targets_removed: int = 0
    votes_kept: int = Field(default=0, description="Those on targets that do not change.")
    votes_moved: int = Field(default=0, description="They still count, on the new shape.")
    votes_lost: int = Field(default=0, description="They no longer count, but stay stored.")
    votes_returned: int = Field(
        default=0, description="They were cast on an earlier shape that comes back."
    )
    decisions_reopened: int = Field(default=0, description="Decided items that need votes again.")
    reviews_ended: int = 0
    gold_ended: int = 0
    picks_lost: int = Field(default=0, description="In a study, over all its rounds.")
    outlines_ended: int = Field(default=0, description="Outline tasks that someone is working on.")
    repairs_replaced: int = Field(default=0, description="Those of the targets that change or go.")

    @classmethod
    def total(cls, changes: Iterable[Self]) -> Self:
        sums = Counter[str]()
        for change in changes:
            sums.update(dict(change))
        return cls(**sums)

    def loses_more_than(self, other: Self) -> bool:
        losses = ("votes_lost", "reviews_ended", "gold_ended", "picks_lost", "outlines_ended")
        return any(getattr(self, name) > getattr(other, name) for name in losses)


class Preview(_PreviewModel):
    format_version: Literal[1] = 1
    read: int = Field(default=0, description="The pictures and pages that have been read so far.")
    total: int = 0
    items: int = Field(default=0, description="The new ones among them, or those that change.")
    targets: int = 0
    small_targets: int = Field(
        default=0, description="The targets that are too small to have a skeleton worth a vote."
    )
    small_area: int = Field(default=0, description="The `min_area` that leaves those out.")
    ignored: int = Field(default=0, description="The objects that become ignore regions.")
    unchanged: int = Field(default=0, description="Items that the dataset already has.")
    refused: int = 0
    splits: dict[str, int] = Field(
        default={}, description="Items by split. The empty name means no split."
    )
    labels: dict[str, int] = Field(default={}, description="Targets, for the commonest labels.")
    label_count: int = 0
    split_sources: dict[str, list[str]] = Field(
        default={}, description="For each split, the first few names that it came from."
    )
    label_sources: dict[str, list[str]] = Field(
        default={}, description="For each label, the first few names that it came from."
    )
    scales: list[FoundScale] = Field(default=[], description="The commonest ones.")
    dpi_scales: list[FoundScale] = Field(
        default=[], description="The commonest that `use_dpi` would give to items that have none."
    )
    pairings: list[Pairing] = []
    offers: list[Offer] = []
    refusals: list[Finding] = []
    notes: list[Finding] = []
    sheet: list[ShownItem] = []
    accepted: int = Field(
        default=0, description="The items that have a proposal which reaches `accept_score`."
    )
    cost: ShapeChange | None = Field(default=None, description="For replacements, in sum.")


def read_preview(stored: Mapping[str, Any]) -> Preview:
    """Read a preview that any version has stored. Fields that an older one lacks have defaults."""
    return Preview.model_validate(stored)
