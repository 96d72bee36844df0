"""Runs the readers on files in memory, as the import job does."""

import io
from dataclasses import dataclass
from functools import partial

from midrib.formats.path_hints import split_of
from midrib.formats.reading.discovery import CocoFilter, find_samples
from midrib.formats.reading.samples import Report
from midrib.formats.reading.targets import read_targets
from midrib.formats.sources import Listing


@dataclass
class Read:
    targets: dict  # by path
    splits: dict
    refusals: dict
    notes: list

    def labels(self):
        return {path: [target.label for target in own] for path, own in self.targets.items()}

    def shapes(self):
        """Of the one item."""
        assert self.refusals == {}
        (targets,) = self.targets.values()
        return [target.shape.tolist() for target in targets]


def read(files, source="image_and_shape", masks="auto", **coco_filter):
    with Listing() as listing:
        for name, data in files.items():
            listing.add_file(name, partial(io.BytesIO, data))
        report, result = Report(listing.refusals), Read({}, {}, {}, [])
        for sample in find_samples(listing.entries, source, CocoFilter(**coco_filter), report):
            with report.refusing(sample.path):
                reading = read_targets(sample.load(), source, "auto", masks)
                result.targets[sample.path] = reading.targets
                result.splits[sample.path] = split_of(sample.path) or sample.split
                result.notes += reading.notes
    result.refusals = dict(report.refusals)
    result.notes += [note.note for note in report.notes]
    return result
