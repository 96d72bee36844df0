"""Reads the shapes of a GT folder for the items of the same names. They may have been edited."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import normal_path
from midrib.formats.files.rle import Rle
from midrib.formats.gt.folder import COCO_JSON, GRAPH, SHAPE, SKELETON
from midrib.formats.gt.reader import GtFolder, GtItem, manifest_in, read_gt, read_ignore
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.samples import ImportReport
from midrib.formats.predictions.mask_files import read_mask_file
from midrib.formats.predictions.predicted import Predicted, PredictedObject, Reading, Source
from midrib.skeleton.shapes.dividing import divide


def gt_folder_sources(pool: FilePool, report: ImportReport) -> Iterator[Source]:
    """A shape that has no graph stays in the pool, as a mask like any other."""
    if (manifest := manifest_in(entries := pool.remaining())) is None:
        return
    with report.refuse_on_error(pool.take(manifest).path):
        folder = read_gt(entries, manifest)
        listed = {normal_path(path): digest for path, digest in folder.manifest.files.items()}
        for path in listed.keys() & folder.files.keys():
            if not path.startswith("shape/"):
                pool.take(folder.files[path])
        if (coco := folder.files.get(COCO_JSON)) and _is_edited(coco, listed.get(COCO_JSON)):
            report.note(coco.path, "Its edits are not read. Upload it without its GT folder.")
        by_model = folder.manifest.by_model
        for item in folder.items:
            if item.shape and item.file(GRAPH):
                read = partial(_read, item, item.shape, listed, item.name in by_model)
                yield Source(pool.take(item.shape).path, item.name, read)
        _note_edited_skeletons(folder, listed, report)


def _note_edited_skeletons(folder: GtFolder, listed: dict[str, str], report: ImportReport) -> None:
    for item in folder.items:
        if item.skeleton and _is_edited(item.skeleton, listed.get(SKELETON.format(item.stem))):
            report.note(
                item.skeleton.path, "Edits to a skeleton are not read, only those to shapes."
            )


def _is_edited(file: FileEntry, digest: str | None) -> bool:
    return digest is not None and hashlib.sha256(file.read()).hexdigest() != digest


def _read(
    item: GtItem, file: FileEntry, listed: dict[str, str], is_by_model: bool, reading: Reading
) -> Predicted:
    """`shape/NAME.png` shows all targets as one, so its graph says which pixel is whose."""
    truths = item.read_targets()
    for truth in truths:
        reading.check_size((truth.shape.shape[1], truth.shape.shape[0]))
    found = Predicted([PredictedObject(t.label, Rle.of(t.shape)) for t in truths])
    found.is_by_model = is_by_model
    if _is_edited(file, listed.get(SHAPE.format(item.stem), "")):
        options = replace(
            reading.options,
            foreground="light",
            masks="binary",
            values="",
            mask_orientation="upright",
        )
        edited = read_mask_file({"mask": file}, replace(reading, options=options, usual_values=""))
        mask = np.zeros(reading.size[::-1], np.bool_)
        for each in edited.objects:
            mask |= each.shape.decode()
        # A single shape's further pieces are its own, as they would be in an import.
        finds_objects = item.structure == "shape" and len(truths) > 1
        parts, new = divide(mask, [truth.shape for truth in truths], finds_objects=finds_objects)
        labels = [*(truth.label for truth in truths), *[""] * len(new)]
        pairs = zip(labels, parts + new, strict=True)
        objects = [PredictedObject(label, Rle.of(shape)) for label, shape in pairs if shape.any()]
        is_same = objects == found.objects  # it has only been saved again
        found = Predicted(objects, edited.notes, is_by_model=is_by_model and is_same)
    for truth in truths:
        found.add_drawn(truth.drawn_as_mask)
    if item.ignore:
        found.ignored = read_ignore(item.ignore, reading.size[::-1])
    return found
