"""From a listing to items. An import, its preview, a dry run and `skeletonize` all go this way."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from midrib.choices import Holes
from midrib.formats.reading.discovery import find_samples, patterns_of
from midrib.formats.reading.masks import Rules
from midrib.formats.reading.options import Options
from midrib.formats.reading.placing import Content, Place, Placer, told_apart
from midrib.formats.reading.samples import Files, Report, Sample, tracing_roles
from midrib.formats.reading.targets import Reading, read_targets
from midrib.formats.reading.unpacking import unpack
from midrib.formats.sources import Listing


@dataclass(frozen=True)
class Draft:
    """A sample, or one of its pages, as it would be stored."""

    sample: Sample
    path: str
    files: Files

    @property
    def usual_holes(self) -> Holes:
        """What someone outlined, traced or has made a skeleton for, is exact as it is."""
        is_exact = self.files.keys() & {"outlines", "skeleton"} or tracing_roles(self.files)
        return "keep" if is_exact else "small"


class Found(NamedTuple):
    draft: Draft
    reading: Reading
    place: Place | None  # None if the dataset has it already


class Intake:
    def __init__(self, listing: Listing, options: Options, existing: Iterable[Place] = ()) -> None:
        self.options, self.report = options, Report(listing.refusals)
        self.samples = find_samples(told_apart(listing.entries), options, self.report)
        self.placer = Placer(self.samples, existing)
        self.total, self.done = len(self.samples), 0  # a stack adds its pages when it is opened

    def drafts(self) -> Iterator[Draft]:
        for sample in self.samples:
            pages, notes = [], list[str]()
            with self.report.refusing(sample.path):
                pages = unpack(sample.load(), self.options, notes)
            self.report.note(sample.path, *notes)
            self.total += max(len(pages) - 1, 0)
            self.done += not pages
            for number, page in enumerate(pages, 1):
                path, files = _page_path(sample.path, number, len(pages)), None
                with self.report.refusing(path):
                    files = page()
                self.done += 1
                if files:
                    yield Draft(sample, path, files)

    def read(self, on_progress: Callable[[], None] = lambda: None) -> Iterator[Found]:
        """Reads each in full, so that a bad file is refused now and by name."""
        for draft in self.drafts():
            on_progress()
            found = None
            with self.report.refusing(draft.path):
                reading = read_targets(draft.files, self.options.source, Rules.of(self.options))
                found = Found(draft, reading, self.place(draft, reading.notes))
            if found:
                yield found
        for label, count in Counter(label for _, label in self.placer.new_labels()).items():
            note = f"This folder now gives its name to earlier items, as their label: {count:,}."
            self.report.note(label, note)

    def place(self, draft: Draft, notes: Iterable[str]) -> Place | None:
        place = self.placer.place(draft.sample, draft.path, Content.of(draft.files))
        self.report.note(draft.path, *notes)
        return place

    def pairings(self) -> Counter[tuple[str, str]]:
        """The patterns of the pictures and of their annotations."""
        paired = [sample for sample in self.samples if sample.annotation]
        if self.options.annotations and paired:
            return Counter({(self.options.pictures, self.options.annotations): len(paired)})
        return Counter(map(patterns_of, paired))


def _page_path(path: str, number: int, count: int) -> str:
    stem, extension = posixpath.splitext(path)
    return f"{stem}_page{number:0{len(str(count))}}{extension}" if count > 1 else path
