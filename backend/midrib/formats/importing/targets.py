"""Decodes an item's files into its targets."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from midrib.choices import ONE_SHAPE, Source
from midrib.errors import InputError
from midrib.formats.files.pictures import open_picture
from midrib.formats.files.rle import Rle
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.annotations import voc
from midrib.formats.importing.annotations.labelme import VOID_LABEL
from midrib.formats.importing.annotations.legends import Legend, legend_in
from midrib.formats.importing.annotations.orientation import (
    ORIENTATION,
    annotated_size,
    has_aspect_of,
    turned_mask,
    turned_upright,
)
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.pixels.mask_values import PictureValues, commonest
from midrib.formats.importing.pixels.masks import PicturePurpose, Region, regions_in
from midrib.formats.importing.samples import (
    RawTarget,
    SampleFiles,
    decode_outlines,
    mask_labels_in,
    masks_in,
    tracing_roles,
)
from midrib.formats.importing.tracings.read_tracings import read_tracings
from midrib.formats.importing.tracings.traced_targets import traced_targets
from midrib.formats.importing.unpacking import annotation_error
from midrib.formats.stored.extras import EXTRAS, Extras, IgnoredObject, read_extras
from midrib.limits import check_target_count
from midrib.skeleton.arrays import Mask

_NOT_AN_OBJECT = ("background", "_background_", VOID_LABEL)
# In pixels, or 20 x 20. On contact sheets of COCO, smaller people and animals are blobs, whose
# skeletons follow the corners of a polygon. Limbs begin to show from here on.
SMALL_AREA = 400


@dataclass
class DecodedSample:
    picture: Image.Image
    targets: list[RawTarget] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    scale: Scale | None = None  # if a file states it
    extras: Extras = field(default_factory=Extras)

    def add_void(self, region: Mask) -> None:
        self.extras.ignored.append(IgnoredObject(label=None, shape=Rle.of(region)))


def read_targets(files: SampleFiles, source: Source, rules: MaskRules) -> DecodedSample:
    """Decode the targets. Each has the picture's size, and at least one pixel."""
    decoded = DecodedSample(open_picture(files["picture"]))
    if source == "image":
        return decoded
    decoded.extras = read_extras(files.get(EXTRAS))
    try:
        targets = _decode_targets(files, decoded, source, rules)
    except InputError as error:
        roles = {
            "skeleton": "skeleton",
            "outlines": "annotation",
            "mask": "mask",
            "classes": "mask",
        } | dict.fromkeys(tracing_roles(files), "tracing")
        if what := next((roles[role] for role in roles if role in files), None):
            raise annotation_error(what, error) from error
        raise

    targets = [replace(each, coco=decoded.extras.ids.get(at)) for at, each in enumerate(targets)]
    targets = turned_upright(targets, files, decoded.notes)
    _fit_ignored(decoded, int(files.get(ORIENTATION, 1)))
    size = decoded.picture.size
    check_target_count(len(targets), size[0] * size[1])
    if other := next((t.shape.shape for t in targets if t.shape.shape[::-1] != size), None):
        decoded.notes.append(
            "Its mask is resized from {3} x {2} to {0} x {1}.".format(*size, *other)
        )
    for target in targets:
        shape = resize_mask(target.shape, size)
        skeleton = target.skeleton if source == "skeleton" or target.tracing else None
        if skeleton is not None and (skeleton.shape != shape.shape or not skeleton.any()):
            raise InputError("Its skeleton is empty, or of another size than its shape.")
        if target.network and target.shape.shape != shape.shape:
            raise InputError("Its network is of another size than its picture.")
        if rules.min_area and 0 < np.count_nonzero(shape) < rules.min_area:
            small = IgnoredObject(label=target.label, shape=Rle.of(shape), coco=target.coco)
            decoded.extras.ignored.append(small)
        elif shape.any():
            drawn = None if target.drawn is None else resize_mask(target.drawn, size)
            decoded.targets.append(replace(target, shape=shape, skeleton=skeleton, drawn=drawn))
        else:
            decoded.notes.append(f"A {target.label or 'target'} with no pixel is left out.")
    decoded.extras = decoded.extras.with_ids(target.coco for target in decoded.targets)
    decoded.notes = list(dict.fromkeys(decoded.notes))
    return decoded


def count_small_targets(decoded: DecodedSample, options: ImportOptions) -> int:
    """Count the objects of a photograph that are too small to have a skeleton worth a vote."""
    if options.source != "image_and_shape" or options.masks in ONE_SHAPE:
        return 0
    objects = (target.shape for target in decoded.targets if not target.tracing)
    return sum(int(np.count_nonzero(shape)) < SMALL_AREA for shape in objects)


def _fit_ignored(decoded: DecodedSample, orientation: int) -> None:
    """Turn and resize the ignored objects, as the targets are."""
    size, fitted = decoded.picture.size, []
    for each in decoded.extras.ignored:
        if orientation != 1 or each.shape.size != size[::-1]:
            shape = turned_mask(each.shape.decode(), orientation)
            if not has_aspect_of((shape.shape[1], shape.shape[0]), size):
                decoded.notes.append("An ignore region does not fit its picture, and is left out.")
                continue
            each.shape = Rle.of(resize_mask(shape, size))
        fitted.append(each)
    decoded.extras.ignored = fitted


def resize_mask(mask: Mask, size: tuple[int, int]) -> Mask:
    """Resize a mask to a picture's width and height. Both must have the same aspect ratio."""
    height, width = mask.shape
    if (width, height) == size:
        return mask
    if not has_aspect_of((width, height), size):
        hint = " Has only one an EXIF rotation?" if (height, width) == size else ""
        sizes = f"It is {size[0]} x {size[1]} but its mask is {width} x {height}"
        raise InputError(f"{sizes}, another aspect.{hint}")
    grey = Image.fromarray(mask).convert("L")
    return np.asarray(grey.resize(size, Image.Resampling.BICUBIC)) > 127


def _decode_targets(
    files: SampleFiles, decoded: DecodedSample, source: Source, rules: MaskRules
) -> list[RawTarget]:
    def regions(
        picture: Image.Image, purpose: PicturePurpose, rules: MaskRules = rules
    ) -> list[Region]:
        read = regions_in(picture, purpose, rules)
        decoded.notes += read.notes
        if read.void is not None and purpose != "line":
            decoded.add_void(read.void)
        return read.found

    outlined = decode_outlines(files["outlines"]) if "outlines" in files else []
    if tracing_roles(files):
        size = annotated_size(files, decoded.picture.size)
        traced, decoded.scale = read_tracings(files, size, decoded.notes)
        return outlined + traced_targets(traced, size, decoded.notes)
    if "outlines" in files:
        return outlined
    if "skeleton" in files:
        as_one = rules if rules.masks in ONE_SHAPE else replace(rules, masks="binary")
        (shape,) = regions(decoded.picture, "shape", as_one)
        (line,) = regions(open_picture(files["skeleton"]), "line", MaskRules())
        return [RawTarget("", shape.shape, line.shape)]
    if "classes" in files:
        classes = open_picture(files["classes"])
        objects = open_picture(files["mask"]) if "mask" in files else classes
        found = regions(objects, "mask")
        found = (
            [_with_class(region, PictureValues(classes)) for region in found]
            if "mask" in files
            else found
        )
        return _with_labels(found, legend_in(files) or voc.LEGEND, decoded, is_voc=True)
    legend, labels = legend_in(files), mask_labels_in(files)
    if "mask" not in files:
        found = regions(decoded.picture, "cut-out" if source == "object" else "shape")
        return _with_labels(found, legend, decoded)
    targets: list[RawTarget] = []
    for position, mask in enumerate(masks_in(files)):
        if not (found := regions(open_picture(mask), "mask")) and "mask 2" in files:
            decoded.notes.append("One of its masks is empty.")
        for target in _with_labels(found, legend, decoded):
            targets.append(replace(target, label=target.label or labels.get(position, "")))
        check_target_count(len(targets), max(decoded.picture.width * decoded.picture.height, 1))
    return targets


def _with_class(region: Region, classes: PictureValues) -> Region:
    if classes.values.shape != region.shape.shape:
        raise InputError("Its object mask and its class mask differ in size.")
    value = commonest(classes.values[region.shape])
    return Region(region.shape, value if classes.has_numbers else None, classes.colour_of(value))


def _with_labels(
    regions: list[Region], legend: Legend | None, decoded: DecodedSample, *, is_voc: bool = False
) -> list[RawTarget]:
    targets, notes = [], decoded.notes
    for region in regions:
        label = _label_of(region, legend, is_voc) if legend else ""
        if label is None:
            notes.append("Its list of names lacks one of its values.")
            label = "" if region.number is None else str(region.number)
        if label.casefold() in _NOT_AN_OBJECT and region.number != 0 != region.colour:
            notes.append(f"What its list of names calls {label} is left out.")
            if label.casefold() == VOID_LABEL:
                decoded.add_void(region.shape)
        else:
            targets.append(
                RawTarget("" if label.casefold() in _NOT_AN_OBJECT else label, region.shape)
            )
    return targets


def _label_of(region: Region, legend: Legend, is_voc: bool) -> str | None:
    number, colour = region.number, region.colour
    if colour in legend.by_colour:
        return legend.by_colour[colour or 0]
    if colour == 0xFFFFFF and number not in legend.by_number:
        return ""  # a plain black and white mask
    if legend.by_colour and number is None:
        return None
    # VOC's palette includes greys, which must not be read as class numbers.
    if is_voc and colour and (number is None or (number % 64 == 0 and colour == number * 0x010101)):
        number = voc.number_of(colour)
    return "" if number is None else legend.by_number.get(number)
