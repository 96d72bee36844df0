"""Compares the separate objects that were found in a picture with the true ones."""

from collections.abc import Iterable

import numpy as np
from pycocotools import mask as coco_mask

from midrib.formats.files.rle import Rle
from midrib.skeleton.arrays import Mask

_LEAST_OVERLAP = 0.5


def score_objects(found: Iterable[Mask], true: Iterable[Mask], ignored: Mask | None) -> float:
    """Returns the panoptic quality (Kirillov et al., 2019): F1, with each pair counted by its IoU.

    An object that lies mostly in `ignored` is left out. With nothing to find or found, it is 1.
    """
    ours, theirs = _counted(found, ignored), _counted(true, ignored)
    if not (ours and theirs):
        return float(not ours and not theirs)
    overlaps, total = np.array(coco_mask.iou(ours, theirs, [0] * len(theirs))), 0.0
    while (best := float(overlaps.max())) > _LEAST_OVERLAP:
        row, column = np.unravel_index(overlaps.argmax(), overlaps.shape)
        overlaps[row] = overlaps[:, column] = 0
        total += best
    return 2 * total / (len(ours) + len(theirs))


def _counted(shapes: Iterable[Mask], ignored: Mask | None) -> list[dict[str, object]]:
    parts = ((shape, shape if ignored is None else shape & ~ignored) for shape in shapes)
    return [
        Rle.of(part).model_dump()
        for shape, part in parts
        if 2 * np.count_nonzero(part) > np.count_nonzero(shape)
    ]
