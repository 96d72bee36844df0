"""What an import would do, as the server stores it and the pages show it."""

from collections.abc import Mapping
from typing import Any, Literal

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


class Preview(_PreviewModel):
    format_version: Literal[1] = 1
    read: int = Field(default=0, description="The pictures and pages that have been read so far.")
    total: int = 0
    items: int = Field(default=0, description="The new ones among them.")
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


def read_preview(stored: Mapping[str, Any]) -> Preview:
    """Read a preview that any version has stored. Fields that an older one lacks have defaults."""
    return Preview.model_validate(stored)
