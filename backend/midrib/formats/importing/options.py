"""The options with which a person says how their files are to be read."""

import re
from dataclasses import dataclass

from midrib.choices import (
    PHOTOGRAPHS,
    Foreground,
    LabelOrigin,
    MaskMode,
    MaskOrientation,
    Source,
    SplitOrigin,
    Structure,
    TracingUnit,
)
from midrib.errors import InputError
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.paths.patterns import Pattern


@dataclass(frozen=True)
class ImportOptions:
    source: Source = "shape"
    foreground: Foreground = "auto"
    masks: MaskMode = "auto"
    values: str = ""
    variable: str = ""
    channel: int | None = None  # counted from 1
    pictures: str = ""
    annotations: str = ""
    crowds: bool = False
    categories: str = ""
    min_area: int = 0
    labels: LabelOrigin = "folders"
    splits: SplitOrigin = "names"
    mask_orientation: MaskOrientation = "auto"
    use_dpi: bool = False
    tracing_unit: TracingUnit = "auto"
    # These two are the dataset's or the command's.
    structure: Structure = "shape"
    scale: Scale | None = None
    # True if nobody chose `masks`. A network's masks are then binary by default, and that default
    # must not let a photograph pass as a mask.
    is_masks_implied: bool = False

    def __post_init__(self) -> None:
        parse_values(self.values)
        for text in filter(None, (self.pictures, self.annotations)):
            Pattern(text)
        if not self.has_pairs and self.annotations:
            raise InputError(
                "--annotations needs photographs with shapes (--source image_and_shape)."
            )
        if self.has_pairs and bool(self.pictures) != bool(self.annotations):
            raise InputError("Give both patterns, --pictures and --annotations, or neither.")

    @property
    def has_photographs(self) -> bool:
        return self.source in PHOTOGRAPHS

    @property
    def reads_lines(self) -> bool:
        """A drawn line is a strand, and holds no shape."""
        return self.structure != "shape"

    @property
    def has_pairs(self) -> bool:
        return self.source in ("image_and_shape", "skeleton")


def parse_values(text: str) -> list[int]:
    """Parse a list such as `2,3`, in which a colour is written as `#c80000`."""
    words = text.replace(",", " ").split()
    if wrong := [w for w in words if not re.fullmatch(r"-?[0-9]{1,18}|#[0-9a-fA-F]{6}", w)]:
        raise InputError(
            f"--values takes whole numbers, or colours such as #c80000, and got {wrong[0]!r}."
        )
    return [int(word[1:], 16) if word.startswith("#") else int(word) for word in words]
