"""Paints on a mask, or erases from it, with a round brush."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from skimage.draw import line as pixels_of_line

from midrib.skeleton.arrays import Mask

Path = Sequence[Sequence[float]]


def brushed(mask: Mask, path: Path, radius: float, *, erases: bool) -> Mask:
    """It reaches the pixels whose centres are within `radius`, as the page draws it."""
    mask, points = mask.copy(), np.array(path, np.float64)
    for start, end in pairwise([points[0], *points]):
        low = np.clip(np.floor(np.minimum(start, end) - radius), 0, mask.shape[::-1]).astype(int)
        high = np.clip(np.maximum(start, end) + radius + 1, low, mask.shape[::-1]).astype(int)
        rows, columns = np.ogrid[low[1] : high[1], low[0] : high[0]]
        (dx, dy), x, y = end - start, columns - start[0], rows - start[1]
        share = np.clip((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0, 1)
        is_near = np.hypot(x - share * dx, y - share * dy) <= radius
        mask[low[1] : high[1], low[0] : high[0]][is_near] = not erases
    return mask


def with_line(skeleton: Mask, path: Path) -> Mask:
    """An imported skeleton does not follow its shape, so it gains the stroke's centre line."""
    skeleton = skeleton.copy()
    points = np.clip(np.rint(path), 0, np.array(skeleton.shape[::-1]) - 1).astype(int).tolist()
    for (x, y), (next_x, next_y) in pairwise([points[0], *points]):
        skeleton[pixels_of_line(y, x, next_y, next_x)] = True
    return skeleton
