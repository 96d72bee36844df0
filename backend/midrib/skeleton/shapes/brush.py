"""Paints on a mask, or erases from it, with a round brush."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from skimage.draw import line as pixels_of_line

from midrib.skeleton.arrays import Mask
from midrib.skeleton.kernels.brush import paint_stroke

StrokePoints = Sequence[Sequence[float]]


def apply_brush(mask: Mask, path: StrokePoints, radius: float, *, erases: bool) -> Mask:
    """Changes the pixels whose centres are within `radius` of the path, as the editor draws it."""
    mask = mask.copy()
    paint_stroke(mask, np.array(path, np.float64), float(radius), not erases)
    return mask


def with_centre_line(skeleton: Mask, path: StrokePoints) -> Mask:
    """Adds a stroke's centre line to an imported skeleton, which is never recomputed."""
    skeleton = skeleton.copy()
    points = np.clip(np.rint(path), 0, np.array(skeleton.shape[::-1]) - 1).astype(int).tolist()
    for (x, y), (next_x, next_y) in pairwise([points[0], *points]):
        skeleton[pixels_of_line(y, x, next_y, next_x)] = True
    return skeleton
