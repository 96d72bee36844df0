"""Rasterizes the regions that were drawn in an annotation tool, in the order of drawing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image
from pycocotools import mask as coco_mask

from midrib.errors import InputError
from midrib.formats.files.rle import Rle
from midrib.formats.importing.samples import RawTarget, SampleFiles, encode_outlines, extra_files
from midrib.formats.stored.extras import Extras, IgnoredObject
from midrib.limits import check_picture_size, check_target_count
from midrib.skeleton.arrays import Size


class DrawnRegion(NamedTuple):
    label: str | None  # None erases what lies under it
    group: object  # Regions of one label and group make one target. None stands alone.
    draw: Callable[[Image.Image], None]
    is_void: bool = False  # what it erases is ignored, and is not background


def rasterize_regions(regions: Sequence[DrawnRegion], size: Size) -> SampleFiles:
    """Return the outlines, with any void region."""
    keys = [
        (region.label, region.group if region.group is not None else (i,))
        for i, region in enumerate(regions)
    ]
    check_picture_size(*size)
    check_target_count(len(set(keys)), size[0] * size[1])
    targets: dict[object, RawTarget] = {}
    void = np.zeros(size[::-1], np.bool_)
    for key, region in zip(keys, regions, strict=True):
        region.draw(canvas := Image.new("L", size))
        drawn = np.asarray(canvas) > 0
        void[drawn] = region.is_void
        if region.label is None:
            for target in targets.values():
                target.shape[drawn] = False
        else:
            targets.setdefault(key, RawTarget(region.label, drawn)).shape[drawn] = True
    ignored = [IgnoredObject(label=None, shape=Rle.of(void))] if void.any() else []
    outlines = encode_outlines(list(targets.values()))
    return {"outlines": outlines} | extra_files(Extras(ignored=ignored))


def fill_polygons(polygons: Sequence[Sequence[float]], size: Size) -> Rle:
    """Fills polygons as pycocotools does.

    Each is a flat list of x and y, of three points or more.
    """
    if max(abs(value) for polygon in polygons for value in polygon) > 4 * max(size):
        raise InputError("One of its polygons lies far outside the picture.")
    return Rle.from_coco(coco_mask.merge(coco_mask.frPyObjects(polygons, size[1], size[0])))
