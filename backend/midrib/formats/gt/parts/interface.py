"""The two kinds of writer that an export part can have.

An item writer is a function from a `PartInput` to that item's files. It may run in another process.
A folder writer is a `FolderWriter`. It sees all items in turn, for files that cover them all.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from midrib.choices import Structure
from midrib.formats.files.picture_metadata import without_metadata
from midrib.formats.files.pictures import open_picture
from midrib.formats.files.zip_writer import FileContent
from midrib.formats.gt.folder import GRAPH, SHAPE, FolderItem
from midrib.formats.gt.graph import TargetTruth, decode_graph
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.scale import Scale
from midrib.formats.stored.extras import Extras
from midrib.skeleton.network.results import MeasuredNetwork


@dataclass(frozen=True)
class PartInput:
    """All that an item writer can know of an item. Costly values are worked out on first use."""

    basic_files: Mapping[str, bytes]  # its shape, skeleton and graph, by pattern
    size: tuple[int, int]  # width and height
    scale: Scale
    structure: Structure
    dilate: int
    is_photograph: bool
    target_labels: Sequence[str]
    networks: Sequence[MeasuredNetwork]  # one for each target, if a chosen part needs them
    extras: Extras  # its ignored objects, and its COCO ids
    read_picture: Callable[[], bytes] | None
    read_history: Callable[[], bytes] | None

    @cached_property
    def targets(self) -> list[TargetTruth]:
        return decode_graph(self.basic_files[GRAPH])

    @cached_property
    def shape(self) -> Image.Image:
        """The union of its targets' shapes."""
        return open_picture(self.basic_files[SHAPE])

    @cached_property
    def picture(self) -> bytes:
        """An upright PNG or JPEG without metadata. The shape stands in if there is no picture."""
        picture = self.read_picture() if self.read_picture else self.basic_files[SHAPE]
        return without_metadata(picture)


ItemWriter = Callable[[PartInput], dict[str, bytes]]


class FolderWriter:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest

    def add(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        """Take the next item, and return any files to write at once, by path.

        `stem` is the text that stands for `{}` in the item's patterns.
        """
        return {}

    def finish(self) -> Iterator[tuple[str, FileContent]]:
        """Yield the files that cover all the items, each with its path."""
        return iter(())
