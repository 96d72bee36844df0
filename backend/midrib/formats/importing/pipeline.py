"""Turns a listing of files into items. An import, a preview and `skeletonize` all use it."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from midrib.choices import Holes
from midrib.errors import AmbiguityError, InputError
from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.names import name_key
from midrib.formats.files.pictures import open_header, translate_decoder_errors
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.annotations.orientation import resolve_orientation
from midrib.formats.importing.content_guess import looks_like_photograph
from midrib.formats.importing.discovery import find_samples, patterns_of
from midrib.formats.importing.item_scale import with_calibration
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.paths.layout_notes import changed_item_notes, unused_name_notes
from midrib.formats.importing.paths.naming import (
    ContentDigests,
    ItemNamer,
    NamedItem,
    disambiguate_paths,
)
from midrib.formats.importing.pixels.calibration import SampleCalibration
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.samples import ImportReport, Sample, SampleFiles, tracing_roles
from midrib.formats.importing.targets import DecodedSample, read_targets
from midrib.formats.importing.tracings.placement import swc_roles, with_placement
from midrib.formats.importing.unpacking import annotation_error, unpack
from midrib.formats.stored.polylines import POLYLINES

_READ_EARLIER = (
    "The dataset has it already, from before stacks, channels, deep pictures and polylines were "
    "read as they are now. To read it anew, delete its items and upload it again."
)
_KEEPS_UNIT = (
    "The dataset has it already, and its tracing stays in the unit in which it was first read. To "
    "change that, delete the item and upload it again."
)


@dataclass(frozen=True)
class LoadedItem:
    """The files of a sample, or of one of its pages, as they would be stored."""

    sample: Sample
    path: str
    files: SampleFiles
    offered_scale: Scale | None = None  # by its dpi, if it has no calibration

    @property
    def default_holes(self) -> Holes:
        """A shape that someone outlined, traced or made a skeleton for is kept exactly as it is.

        Polygons are the exception. Where their edges cross or nearly meet, filling them leaves out
        a pixel or two.
        """
        if self.sample.has_polygons:
            return "pinholes"
        is_exact = self.files.keys() & {"outlines", "skeleton"} or tracing_roles(self.files)
        return "keep" if is_exact else "small"


class DecodedItem(NamedTuple):
    loaded: LoadedItem
    decoded: DecodedSample
    named: NamedItem | None  # None if the dataset has it already


class ImportPipeline:
    def __init__(
        self, listing: FileListing, options: ImportOptions, existing: Iterable[NamedItem] = ()
    ) -> None:
        existing = list(existing)
        self._contents = {item.content for item in existing}
        self._contents_by_stem = defaultdict[str, set[ContentDigests]](set)
        for item in existing:
            self._contents_by_stem[_stem(f"{item.name}.")].add(item.content)
        self.options, self.report = options, ImportReport(listing.refusals)
        self.samples = find_samples(disambiguate_paths(listing.entries), options, self.report)
        self.namer = ItemNamer(self.samples, options, existing, self._contents_of)
        self.report.notes += unused_name_notes(self.samples, self.namer)
        # A stack of pages adds to the total when it is opened.
        self.total, self.done = len(self.samples), 0

    def load_items(self) -> Iterator[LoadedItem]:
        for sample in self.samples:
            pages, notes = [], list[str]()
            with self.report.refuse_on_error(sample.path):
                pages = self._unpack(sample, originals := sample.load(), notes)
                tags = SampleCalibration(originals, notes)
            self.total += max(len(pages) - 1, 0)
            self.done += not pages
            for number, page in enumerate(pages, 1):
                path, files = _page_path(sample.path, number, len(pages)), None
                with self.report.refuse_on_error(path):
                    read = _refuse_photograph_as_shape(resolve_orientation(page(), self._is_known))
                    read, offer = with_calibration(read, sample, tags, self.options.use_dpi, notes)
                    files = self._placed(read, notes)
                self.done += 1
                if files:
                    yield LoadedItem(sample, path, files, offer)
            self.report.note(sample.path, *dict.fromkeys(notes))

    def read(self, on_progress: Callable[[], None] = lambda: None) -> Iterator[DecodedItem]:
        """Decode each item in full, so that a bad file is refused now and by name."""
        for loaded in self.load_items():
            on_progress()
            item = None
            with self.report.refuse_on_error(loaded.path):
                decoded = self._decode(loaded.files)
                item = DecodedItem(loaded, decoded, self.name_item(loaded, decoded.notes))
            if item:
                yield item
        self.report.notes += changed_item_notes(self.namer)

    def name_item(self, loaded: LoadedItem, notes: Iterable[str]) -> NamedItem | None:
        size = None
        if loaded.sample.is_from_gt_folder:
            with translate_decoder_errors():
                size = open_header(loaded.files["picture"]).size
        named = self.namer.name_item(
            loaded.sample, loaded.path, ContentDigests.of(loaded.files), size
        )
        self.report.note(loaded.path, *notes)
        if not named and self.options.tracing_unit != "auto" and swc_roles(loaded.files):
            self.report.note(loaded.path, _KEEPS_UNIT)
        if named and (twin := self.namer.twin_in_another_split(named)):
            self.report.note(
                loaded.path,
                f"The same files were also imported into {twin.split}, as {twin.name}. "
                "Delete one of the two, or a detector is tested on what it was trained on.",
            )
        return named

    def pairings(self) -> Counter[tuple[str, str]]:
        """Count the samples for each pair of patterns, of the pictures and of their annotations."""
        paired = [sample for sample in self.samples if sample.annotation]
        if self.options.annotations and paired:
            return Counter({(self.options.pictures, self.options.annotations): len(paired)})
        return Counter(map(patterns_of, paired))

    def _unpack(
        self, sample: Sample, files: SampleFiles, notes: list[str]
    ) -> list[Callable[[], SampleFiles]]:
        """A file that an earlier version imported is read as it was then, so it adds no item."""
        known = self._contents_by_stem.get(_stem(sample.path))
        if known and not self.options.channel:
            read = partial(unpack, files, self.options, [])
            without_lines = {role: data for role, data in files.items() if role != POLYLINES}
            read_as_earlier = partial(unpack, without_lines, self.options, [], by_axes=False)
            if not _gives_any(read, known) and _gives_any(read_as_earlier, known):
                notes.append(_READ_EARLIER)
                return read_as_earlier()
        return unpack(files, self.options, notes)

    def _placed(self, files: SampleFiles, notes: list[str]) -> SampleFiles:
        try:
            return with_placement(files, self.options.tracing_unit, self.options.scale, notes)
        except InputError as error:
            if isinstance(error, AmbiguityError) and self._is_known(files):
                return files  # it adds no item, so the answer does not matter
            raise annotation_error("tracing", error) from error

    def _decode(self, files: SampleFiles) -> DecodedSample:
        rules = MaskRules.of(self.options)
        try:
            return read_targets(files, self.options.source, rules)
        except AmbiguityError:
            if not self._is_known(files):
                raise
            # It adds no item, so a question that the first rules did not ask needs no answer.
            first_rules = replace(rules, version=1, is_masks_implied=False)
            return read_targets(files, self.options.source, first_rules)

    def _is_known(self, files: SampleFiles) -> bool:
        return ContentDigests.of(files) in self._contents

    def _contents_of(self, sample: Sample) -> set[ContentDigests]:
        try:
            pages = self._unpack(sample, sample.load(), [])
            return {
                ContentDigests.of(resolve_orientation(page(), self._is_known)) for page in pages
            }
        except InputError:
            return set()  # it is refused when its turn comes


def _refuse_photograph_as_shape(files: SampleFiles) -> SampleFiles:
    """This is not checked in `read_targets`, so that items which are already stored still open."""
    if "skeleton" in files and looks_like_photograph(files["picture"]):
        raise InputError(
            "It looks like a photograph, and a skeleton needs its shape. Upload the shape in its "
            "place, or give --source image_and_shape to take the skeleton's lines as the mask."
        )
    return files


def _gives_any(
    read: Callable[[], list[Callable[[], SampleFiles]]], known: set[ContentDigests]
) -> bool:
    with suppress(InputError):
        for page in read():
            with suppress(InputError):
                files = resolve_orientation(page(), lambda each: ContentDigests.of(each) in known)
                if ContentDigests.of(files) in known:
                    return True
    return False


def _stem(path: str) -> str:
    """What a file's path and the names of its items have in common."""
    return re.sub(r"(_page\d+)?\.[^.]*$", "", name_key(posixpath.basename(path)))


def _page_path(path: str, number: int, count: int) -> str:
    stem, extension = posixpath.splitext(path)
    return f"{stem}_page{number:0{len(str(count))}}{extension}" if count > 1 else path
