"""Reads masks, label maps and soft maps that belong to an item which exists already."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from midrib.choices import ONE_SHAPE
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.pictures import open_picture
from midrib.formats.files.rle import Rle
from midrib.formats.importing.annotations.orientation import (
    ORIENTATION,
    resolve_orientation,
    turned_mask,
)
from midrib.formats.importing.pixels.class_channels import add_up, with_classes_as_channels
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.pixels.mask_values import PictureValues, border_of
from midrib.formats.importing.pixels.stacks import read_stack
from midrib.formats.importing.samples import SampleFiles, masks_in
from midrib.formats.importing.targets import read_targets
from midrib.formats.importing.unpacking import unpack
from midrib.formats.predictions.predicted import Predicted, PredictedObject, Reading
from midrib.formats.predictions.soft_maps import probabilities_in
from midrib.skeleton.arrays import Singles
from midrib.skeleton.shapes.cleaning import without_noise
from midrib.skeleton.shapes.dividing import divide

# These are an import's words for a fault of the mask, which it reports under the picture's name.
_ABOUT_THE_MASK = "Its mask cannot be used. "


def read_mask_file(entries: Mapping[str, FileEntry], reading: Reading) -> Predicted:
    """`entries` has the `mask`, and any legend, by role."""
    try:
        return _read({role: entry.read() for role, entry in entries.items()}, reading)
    except InputError as error:
        error.args = (str(error).removeprefix(_ABOUT_THE_MASK),)
        raise


def _read(given: SampleFiles, reading: Reading) -> Predicted:
    options, notes = replace(reading.options, source="image_and_shape"), list[str]()
    if reading.use == "proposals" and not options.channel:
        options = replace(options, channel=_object_channel(given["mask"], options.variable))
    page, *_ = unpack({"picture": reading.picture} | given, options, notes)
    files = resolve_orientation(page(), lambda _: False)
    turn, pictures = int(files.get(ORIENTATION, 1)), [open_picture(m) for m in masks_in(files)]
    for picture in pictures:
        reading.check_size(picture.size[::-1] if turn >= 5 else picture.size)
    if len(pictures) == 1 and not options.values and reading.use == "proposals":
        probabilities = probabilities_in(pictures[0], options.foreground, notes)
        if probabilities is not None:
            return _from_soft_map(turned_mask(probabilities, turn), reading, notes)
    # The values that chose from a label map would find nothing in a plain mask of that choice.
    if reading.usual_values and any(len(PictureValues(each).distinct) > 2 for each in pictures):
        options = replace(options, values=reading.usual_values)
    decoded = read_targets(files, options.source, MaskRules.of(options))
    objects = [PredictedObject(target.label, Rle.of(target.shape)) for target in decoded.targets]
    return Predicted(objects, notes + decoded.notes, is_undivided=len(objects) == 1)


def _object_channel(data: bytes, variable: str) -> int | None:
    """Of two classes, the one that is not the background is a soft map, and so has a score."""
    stack = with_classes_as_channels(read_stack(data, variable))
    if len(stack.pages) != 1 or len(stack.pages[0]) != 2 or not add_up(stack.pages[0]):
        return None
    return 1 + int(np.argmin([border_of(page.values()).mean() for page in stack.pages[0]]))


def _from_soft_map(probabilities: Singles, reading: Reading, notes: list[str]) -> Predicted:
    """An object's score is the mean probability of its pixels."""
    options, shapes = reading.options, [probabilities >= reading.threshold]
    if not shapes[0].any():
        notes.append(f"None of its probabilities reaches {reading.threshold:g}. See --threshold.")
        shapes = []
    elif options.structure == "shape" and options.masks not in ONE_SHAPE:
        _, shapes = divide(without_noise(shapes[0]))
    objects = [
        PredictedObject("", Rle.of(shape), round(float(probabilities[shape].mean()), 4))
        for shape in shapes
        if np.count_nonzero(shape) >= options.min_area
    ]
    return Predicted(objects, notes, is_by_model=True)
