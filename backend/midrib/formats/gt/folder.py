"""What a GT folder consists of: its paths, its chosen parts and its items.

A path with `{}` in it is a pattern, in which `{}` stands for an item's name.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from midrib.choices import Part, Split, Structure
from midrib.errors import InputError
from midrib.formats.gt.parts.table import PARTS, ExportPart, Need
from midrib.formats.gt.scale import Scale
from midrib.formats.stored.extras import Extras

SHAPE, SKELETON, GRAPH = "shape/{}.png", "skeleton/{}.png", "graph/{}.json"
IMAGE_JPEG, IMAGE_PNG = "image/{}.jpg", "image/{}.png"
DILATED, THUMBNAIL = "dilated/{}.png", "thumb/{}.png"
IGNORE, COCO_JSON = "ignore/{}.png", "coco.json"
MANIFEST, MEASURES_CSV, BRANCHES_CSV = "manifest.json", "measures.csv", "branches.csv"
MEASURE_COLUMNS = ("label", "endpoints", "junctions", "reconstruction_error", "simplicity")
VOTING_COLUMNS = ("rule", "hints", "votes", "agreement")
MAX_DILATION = 20


@dataclass(frozen=True)
class FolderContents:
    """The optional parts that a person has chosen for a GT folder."""

    parts: tuple[Part, ...] = ()
    dilate: int = 0  # the radius of a thickened copy of each skeleton, or 0 for no copy

    @classmethod
    def parse(cls, names: str | Iterable[str], dilate: int = 0) -> "FolderContents":
        """Read a list such as `mat,thumb`, and add the parts that those depend on."""
        known: tuple[Part, ...] = get_args(Part)
        names = names.split(",") if isinstance(names, str) else names
        asked = {name.strip().lower() for name in names} - {""}
        if unknown := sorted(asked.difference(known)):
            raise InputError(f"There is no part {unknown[0]!r}. The parts are {', '.join(known)}.")
        asked.update(*(PARTS[part].brings for part in known if part in asked))
        return cls(tuple(part for part in known if part in asked), dilate)

    @property
    def chosen(self) -> list[ExportPart]:
        """The rows of the table for these parts, in the order in which they are written."""
        names = {*self.parts, "dilated"} if self.dilate else self.parts
        return [part for name, part in PARTS.items() if name in names]

    def needs(self, need: Need) -> bool:
        return any(need in part.needs for part in self.chosen)

    def check_for(self, structure: Structure) -> None:
        """Refuse a part that cannot be written for targets of this structure."""
        for name in self.parts:
            if "trees" in PARTS[name].needs and structure != "tree":
                raise InputError(f"The part {name} holds trees, so it needs the structure tree.")


@dataclass(frozen=True)
class FolderItem:
    """One item, ready to be written into a GT folder."""

    name: str
    files: Mapping[str, bytes]  # by pattern
    measures: Sequence[Mapping[str, Any]]  # a row of `measures.csv` for each target
    split: Split | None = None
    is_outlined_by_model: bool = False
    scale: Scale | None = None  # None means that it has the folder's scale
    # These two are filled in only if a part's folder writer needs the picture, or the networks.
    picture: bytes | None = None
    branches: Sequence[Mapping[str, Any]] = ()
    size: tuple[int, int] = (0, 0)  # width and height
    extras: Extras = field(default_factory=Extras)
    categories: bytes | None = None  # those of the COCO file that it came from, as they are stored
    is_scale_set_for_item: bool = False  # by a person
    is_unchecked: bool = False  # a model made it, and a manager accepted it unseen

    @property
    def labels(self) -> list[str]:
        return [row["label"] for row in self.measures]
