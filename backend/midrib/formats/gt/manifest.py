"""`manifest.json`, which says how a GT folder was made and lists its files."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel

from midrib.choices import Split, Structure
from midrib.formats.files.documents import parse_json, validated
from midrib.formats.files.names import normal_path
from midrib.formats.gt.folder import FolderContents, FolderItem
from midrib.formats.gt.scale import Scale, StatedScale, parse_scale

Origin = Literal["automatic", "boxed", "detected", "voted"]

_OMITTED_IF_EMPTY = ("renamed", "edited_splits", "edited_labels")


class Manifest(BaseModel):
    format_version: Literal[1]
    origin: Origin
    settings: dict[str, Any]
    include: list[str]
    dilate: int = 0
    splits: dict[str, Split] = {}
    # The scale of each item that differs from the one in `settings`, or that a person set for the
    # item. Older folders lack the field.
    scales: dict[str, StatedScale] | None = None
    # The splits and target labels that a person has edited in `measures.csv`.
    edited_splits: list[str] = []
    edited_labels: dict[str, list[int]] = {}
    without_targets: list[str] = []
    outlined_by_model: list[str] = []
    # Those of them that no person has checked at all. It is None unless a dataset's model was used.
    unchecked: list[str] | None = None
    mat_without_paths: list[dict[str, Any]] = []
    # For each file that could not have its usual path: the path that it has, and its item's name.
    renamed: dict[str, str] = {}
    alpha: float | None = None  # only a release has it
    files: dict[str, str]  # the SHA-256 of each file, by path

    @classmethod
    def new(cls, origin: Origin, settings: Mapping[str, Any], contents: FolderContents) -> Self:
        """Start the manifest of a folder that has no files yet."""
        return cls(
            format_version=1,
            origin=origin,
            settings=dict(settings),
            include=list(contents.parts),
            dilate=contents.dilate,
            scales={},
            files={},
        )

    @property
    def stems(self) -> dict[str, str]:
        """For each item's name, the text that stands for it in the paths of its files."""
        matches = (re.fullmatch(r"graph/(.+)\.json", normal_path(path)) for path in self.files)
        return {normal_path(self.renamed.get(m[0], m[1])): m[1] for m in matches if m}

    @property
    def structure(self) -> Structure:
        stated = self.settings.get("structure")
        return next((name for name in get_args(Structure) if name == stated), "shape")

    @property
    def by_model(self) -> set[str]:
        """The names of the items whose outlines no person has made or corrected."""
        names = self.stems if self.origin == "detected" else self.outlined_by_model
        return set(map(normal_path, names))

    @property
    def unchecked_heading(self) -> list[str]:
        """The column `unchecked`, if the folder's tables have it."""
        return [] if self.unchecked is None else ["unchecked"]

    def unchecked_cells(self, item: FolderItem) -> list[str]:
        return [json.dumps(item.is_unchecked) for _ in self.unchecked_heading]

    def scale_of(self, name: str) -> Scale | None:
        """Return the item's scale, or else the folder's. None means that neither has one."""
        if self.scales and (stated := self.scales.get(name)):
            return parse_scale(stated.pixel_size, stated.unit, stated.pixel_height)
        settings = self.settings
        return parse_scale(
            settings.get("pixel_size"), settings.get("unit"), settings.get("pixel_height")
        )

    def is_scale_set_for(self, name: str) -> bool:
        """Say whether a person set the item's scale for that item."""
        return bool(self.scales and name in self.scales and self.scales[name].set_for_item)

    def encode(self) -> bytes:
        empty = {name for name in _OMITTED_IF_EMPTY if not getattr(self, name)}
        empty |= {"unchecked"} if self.unchecked is None else set()
        document = self.model_dump(exclude=empty | ({"alpha"} - self.model_fields_set))
        if self.scales:
            stated = self.scales.items()
            document["scales"] = {name: s.model_dump(exclude_defaults=True) for name, s in stated}
        return json.dumps(document, indent=1, ensure_ascii=False).encode()


def parse_manifest(data: bytes) -> Manifest:
    return validated(Manifest, parse_json(data), "as the manifest of a GT folder")
