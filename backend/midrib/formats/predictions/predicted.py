"""The types that the readers of predictions and corrected masks share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from midrib.choices import UploadUse
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.rle import Rle
from midrib.formats.importing.options import ImportOptions
from midrib.formats.predictions.item_pairing import KnownItem
from midrib.skeleton.arrays import Mask, Size


@dataclass(frozen=True)
class Reading:
    """How the files for one item are read."""

    use: UploadUse
    options: ImportOptions
    threshold: float  # the lowest probability or score that counts
    picture: bytes  # the item's own
    size: Size  # of that picture, upright
    categories: dict[str, str]  # the names of those that the item came with, by their COCO ids
    # How its first mask was read, where nobody has said otherwise now:
    usual_values: str = ""
    is_foreground_usual: bool = False

    @property
    def threshold_note(self) -> str:
        return f"Objects that score under {self.threshold:g} are left out. See --threshold."

    def check_size(self, size: Size) -> None:
        if size != self.size:
            given, wanted = (" x ".join(map(str, sides)) for sides in (size, self.size))
            hint = " Has only one an EXIF rotation?" if size[::-1] == self.size else ""
            raise InputError(f"Its size is {given} pixels, and its item's is {wanted}.{hint}")


class PredictedObject(NamedTuple):
    label: str
    shape: Rle
    score: float | None = None


@dataclass
class Predicted:
    """All that the files say of one item. Each object has the item's size, and a pixel or more."""

    objects: list[PredictedObject]
    notes: list[str] = field(default_factory=list)
    is_undivided: bool = False  # its one mask may show several objects
    is_by_model: bool = False  # as far as the files tell
    ignored: Mask | None = None  # where they say nothing
    drawn: Mask | None = None  # where a person drew the width

    def add_drawn(self, pixels: Mask | None) -> None:
        if pixels is not None:
            self.drawn = pixels if self.drawn is None else self.drawn | pixels


class Source(NamedTuple):
    """A file, or the part of one that is about one picture. It holds no data until it is read."""

    file: str  # stands for it in reports
    owner: str | KnownItem  # its item, or else the name to find that by
    read: Callable[[Reading], Predicted]
    entry: FileEntry | None = None  # if it is a picture on its own
