"""Imports Midrib's own GT folders."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from midrib.choices import Structure
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import normal_path
from midrib.formats.gt.folder import COCO_JSON, GRAPH, MEASURES_CSV
from midrib.formats.gt.folder_extras import FolderExtras
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.manifest import parse_manifest
from midrib.formats.gt.reader import GtFolder, GtItem, read_gt
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.samples import (
    ImportReport,
    RawTarget,
    Sample,
    SampleFiles,
    encode_outlines,
    extra_files,
)

_MISSING = "The manifest lists it, but it or its shape is missing."
_COPY_OF_MEASURES = re.compile(r"measures\.[\w.]+", re.IGNORECASE)  # a workbook, or a backup


def gt_folder_samples(pool: FilePool, report: ImportReport) -> Iterator[Sample]:
    """Yield their items, each under the name that it had, without a folder such as `shape/`."""
    for file in pool.named("manifest"):
        try:
            manifest = parse_manifest(file.read())
        except InputError:
            continue  # someone else's manifest, which the other readers report
        root = pool.take(file).path.rpartition("manifest.")[0]
        within = {e.path.removeprefix(root): e for e in pool.remaining() if e.path.startswith(root)}
        paths = {*map(normal_path, manifest.files), *filter(_COPY_OF_MEASURES.fullmatch, within)}
        with report.refuse_on_error(file.path):
            folder = read_gt([file, *within.values()], file)
            report.note(root + MEASURES_CSV, *folder.notes)
            yield from _samples(folder, report)
            # Items that someone has copied in are not in the manifest.
            for item in folder.items:
                entries = (item.graph, item.shape, item.skeleton, item.image, item.ignore)
                paths.update(entry.path.removeprefix(root) for entry in entries if entry)
        for path in paths & within.keys():
            pool.take(within[path])


def import_notes(targets: Sequence[RawTarget], structure: Structure) -> list[str]:
    """Return notes on what an item from a GT folder or a tracing loses in this import."""
    choices = [target.network.choice for target in targets if target.network]
    tracings = [target.tracing for target in targets if target.tracing]
    notes = []
    if structure == "shape" and tracings:
        notes.append(
            "Only a drawing of its tracing is exported. Its roots, labels and sizes are left out: "
            "they need the structure network or tree."
        )
    elif structure == "shape" and choices:
        notes.append(
            "Its cuts, crossings, roots and strand labels are left out: "
            "they need the structure network or tree."
        )
    elif structure == "network" and (
        any(choice.roots for choice in choices) or any(tracing.roots.size for tracing in tracings)
    ):
        notes.append("Its roots are left out: they need the structure tree.")
    return notes


def _samples(folder: GtFolder, report: ImportReport) -> Iterator[Sample]:
    for name in folder.missing:
        report.refuse(GRAPH.format(folder.manifest.stems[name]), _MISSING)
    extras, by_model = FolderExtras(folder), folder.manifest.by_model
    report.note(folder.root + COCO_JSON, *extras.notes)
    for item in folder.items:
        with report.refuse_on_error(GRAPH.format(item.stem)):
            if (picture := item.image or item.shape) is None or item.file(GRAPH) is None:
                raise InputError(_MISSING)
            path, (scale, warnings, is_set) = f"{item.name}.json", item.read_scale()
            report.note(path, *warnings)
            yield Sample(
                FileEntry(path, picture.opener, picture.root),
                partial(_load, picture, item, extras),
                split=item.given_split,
                split_source=MEASURES_CSV,
                is_from_gt_folder=True,
                scale=scale,
                is_scale_set_for_item=is_set,
                is_outlined_by_model=item.name in by_model,
            )


def _load(picture: FileEntry, item: GtItem, extras: FolderExtras) -> SampleFiles:
    truths = item.read_targets()
    for truth in truths:
        _check_network(truth)
    targets = [
        RawTarget(t.label, t.shape, t.skeleton, network=t.network, drawn=drawn)
        for t in truths
        for drawn in [t.drawn if t.network else t.drawn_as_mask]
    ]
    files = {"picture": picture.read(), "outlines": encode_outlines(targets)}
    return files | extra_files(extras.of(item, truths), extras.categories)


def _check_network(truth: TargetTruth) -> None:
    if truth.network is None:
        return
    from midrib.skeleton.pruned_skeleton import Skeleton  # which loads numba

    height, width = truth.shape.shape
    truth.network.check(width, height)
    axis, choice = truth.network.axis(truth.shape.astype(np.int32)), truth.network.choice
    if not np.array_equal(Skeleton.of(axis, choice).mask, truth.skeleton):
        raise InputError(
            "Its `network` and its `branches` are different skeletons. "
            "To import the branches, remove `network` from its graph."
        )
