"""Decodes a sample's files into its targets."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from midrib.choices import Foreground, Masks, Source
from midrib.errors import InputError
from midrib.formats.outlines import Outlines
from midrib.formats.pictures import is_turned, open_picture, shape_in
from midrib.formats.reading import masks, voc
from midrib.formats.reading.samples import Files, RawTarget


@dataclass
class Reading:
    picture: Image.Image
    targets: list[RawTarget] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_targets(files: Files, source: Source, foreground: Foreground, kind: Masks) -> Reading:
    """Every target has the picture's size, and at least one pixel."""
    reading = Reading(open_picture(files["picture"]))
    if source == "image":
        return reading
    try:
        found = _as_given(files, reading, source, foreground, kind)
    except InputError as error:
        if len(files) == 1:
            raise
        what = (
            "skeleton" if "skeleton" in files else "annotation" if "outlines" in files else "mask"
        )
        raise InputError(f"Its {what} cannot be used. {error}") from error

    if "mask" in files and is_turned(files["picture"]) and not is_turned(files["mask"]):
        reading.notes.append("It is turned upright by its EXIF tag, and its mask is not.")
    size = reading.picture.size
    if other := next((t.shape.shape for t in found if t.shape.shape[::-1] != size), None):
        reading.notes.append(
            "Its mask is resized from {3} x {2} to {0} x {1}.".format(*size, *other)
        )
    for target in found:
        shape = masks.resized(target.shape, size)
        skeleton = target.skeleton if source == "skeleton" else None
        if skeleton is not None and (skeleton.shape != shape.shape or not skeleton.any()):
            raise InputError("Its skeleton is empty, or of another size than its shape.")
        if shape.any():
            reading.targets.append(replace(target, shape=shape, skeleton=skeleton))
        else:
            reading.notes.append(f"A {target.label or 'target'} with no pixel is left out.")
    return reading


def _as_given(
    files: Files, reading: Reading, source: Source, foreground: Foreground, kind: Masks
) -> list[RawTarget]:
    if "outlines" in files:
        return [
            RawTarget(o.label, o.shape.decode(), o.skeleton.decode() if o.skeleton else None)
            for o in Outlines.model_validate_json(files["outlines"]).targets
        ]
    if "classes" in files:
        return _voc_targets(files)
    if "mask" in files:
        mask = open_picture(files["mask"])
        if kind == "labels" or (kind == "auto" and masks.is_label_map(mask)):
            shapes = list(masks.labelled_shapes(mask).values())
            if len(shapes) > 1 and sum(map(np.count_nonzero, shapes)) == shapes[0].size:
                reading.notes.append("Its mask has no background (0), so all of it is targets.")
            return [RawTarget("", shape) for shape in shapes]
        one = masks.single_shape(mask, foreground, reading.notes)
        return [] if one is None else [RawTarget("", one)]
    picture = reading.picture
    shape = (
        masks.cut_out(picture, foreground) if source == "object" else shape_in(picture, foreground)
    )
    skeleton = shape_in(open_picture(files["skeleton"]), "auto") if "skeleton" in files else None
    return [RawTarget("", shape, skeleton)]


def _voc_targets(files: Files) -> list[RawTarget]:
    classes = voc.as_numbers(open_picture(files["classes"]))
    objects = voc.as_numbers(open_picture(files["mask"])) if "mask" in files else classes
    if objects.size != classes.size:
        raise InputError("Its object mask and its class mask differ in size.")
    names = voc.read_lines(files["class_names"]) if "class_names" in files else None
    by_number, numbers = dict(enumerate(names or voc.CLASS_NAMES.split())), masks.values_of(classes)
    targets = []
    for shape in masks.labelled_shapes(objects, is_voc=True).values():
        values, counts = np.unique(numbers[shape], return_counts=True)
        number = int(values[counts.argmax()])
        targets.append(RawTarget(by_number.get(number, str(number)), shape))
    return targets
