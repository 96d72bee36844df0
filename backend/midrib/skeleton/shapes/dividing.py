"""Divides one mask that shows several objects into a shape for each."""

from collections.abc import Sequence

import cv2
import numpy as np
from skimage.segmentation import expand_labels, watershed

from midrib.limits import check_target_count
from midrib.skeleton.arrays import Mask

# A loose piece is an object of its own from either of these on. A smaller one is a crumb.
_OBJECT_AREA, _OBJECT_SHARE = 400, 0.05  # in pixels, and of the largest piece


def divide(
    mask: Mask, known: Sequence[Mask] = (), *, finds_objects: bool = True
) -> tuple[list[Mask], list[Mask]]:
    """Returns each known shape's part of the mask, which may be empty, and the further objects.

    A known shape keeps its pixels that the mask still has, and gains the new ones that are joined
    to it. No pixel is lost: a loose piece that is no object goes to the nearest shape.
    """
    owners = np.zeros(mask.shape, np.int32)
    for number, shape in enumerate(known, 1):
        owners[shape & mask] = number
    added, count = mask & (owners == 0), len(known)
    if added.any() and owners.any():
        owners = watershed(np.zeros(mask.shape, np.uint8), owners, connectivity=2, mask=mask)
    if (loose := mask & (owners == 0)).any() and (finds_objects or not owners.any()):
        _, pieces, stats, _ = cv2.connectedComponentsWithStats(loose.view(np.uint8))
        areas = stats[1:, cv2.CC_STAT_AREA]
        largest = max([areas.max(), *(np.count_nonzero(shape & mask) for shape in known)])
        is_object = areas >= min(_OBJECT_AREA, _OBJECT_SHARE * largest)
        numbers = np.cumsum(is_object) * is_object if finds_objects else np.ones_like(areas)
        check_target_count(count := count + int(numbers.max()), mask.size)
        owners += np.append(0, np.where(numbers, numbers + len(known), 0)).astype(np.int32)[pieces]
    if (mask & (owners == 0)).any():
        owners = expand_labels(owners, sum(mask.shape))
    parts = [(shape & mask) | (added & (owners == number)) for number, shape in enumerate(known, 1)]
    return parts, [added & (owners == number) for number in range(len(known) + 1, count + 1)]
