"""Runs the readers on files in memory, as the import job does."""

import io
from dataclasses import dataclass
from functools import partial

from midrib.formats.files.file_listing import FileListing
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pipeline import ImportPipeline


@dataclass
class Read:
    targets: dict  # by path
    named_items: dict  # likewise; None for one that is there already
    refusals: dict
    notes: list
    offers: list

    @property
    def splits(self):
        return {path: place.split for path, place in self.named_items.items()}

    def labels(self):
        return {
            path: [target.label for target in targets] for path, targets in self.targets.items()
        }

    def areas(self):
        assert self.refusals == {}
        return {
            path: [int(t.shape.sum()) for t in targets] for path, targets in self.targets.items()
        }

    def shapes(self):
        """Of the one item."""
        assert self.refusals == {}
        (targets,) = self.targets.values()
        return [target.shape.tolist() for target in targets]


def read(files, source="image_and_shape", **options):
    with FileListing() as listing:
        for name, data in files.items():
            listing.add_file(name, partial(io.BytesIO, data))
        return read_listing(listing, source, **options)


def read_listing(listing, source, **options):
    pipeline = ImportPipeline(listing, ImportOptions(source, **options))
    found, report = list(pipeline.read()), pipeline.report
    return Read(
        {item.loaded.path: item.decoded.targets for item in found},
        {item.loaded.path: item.named for item in found},
        dict(report.refusals),
        [note.note for note in report.notes],
        [dict(offer) for offer in report.offers],
    )
