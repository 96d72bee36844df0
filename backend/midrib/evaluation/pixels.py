"""Compares a detected skeleton with a true one, pixel by pixel."""

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from midrib.evaluation.kernels.pairing import pair_off
from midrib.skeleton.arrays import Floats, Mask

# Both as in the field's toolkits.
_TRIANGLE = np.array([1, 2, 3, 4, 5, 4, 3, 2, 1]) / 25
_LENIENCE = 1.01


def mean_distance(source: Mask, target: Mask) -> float:
    """From each pixel of `source` to the nearest of `target`. Neither is empty."""
    return float(KDTree(np.argwhere(target)).query(np.argwhere(source))[0].mean())


def suppress(soft: Floats) -> Floats:
    """Zeroes each pixel that is not the highest across its ridge."""
    smooth = ndimage.convolve1d(ndimage.convolve1d(soft, _TRIANGLE, 0), _TRIANGLE, 1)
    pixels = np.nonzero(soft)
    down, right = _slope(smooth, 0), _slope(smooth, 1)
    yy, xy, xx = _slope(down, 0)[pixels], _slope(down, 1)[pixels], _slope(right, 1)[pixels]
    angle = np.arctan2(-2 * xy, yy - xx) / 2  # in which the map curves down most
    normal = np.array([np.sin(angle), np.cos(angle)])
    beside = [
        ndimage.map_coordinates(soft, np.array(pixels) + side * normal, order=1, mode="nearest")
        for side in (-1, 1)
    ]
    ridges = soft.copy()
    ridges[pixels] *= soft[pixels] * _LENIENCE >= np.maximum(*beside)
    return ridges


def match_pixels(detected: Mask, truth: Mask, tolerance: float) -> tuple[Mask, Mask]:
    """The pixels of each that are in a maximum one-to-one matching.

    Two pixels can match within `tolerance` times the picture's diagonal.
    """
    # In this order several truths tend to choose the same detections, as in BSDS500's benchmark.
    found, right = pair_off(truth, detected, tolerance * np.hypot(*truth.shape))
    return right, found


def _slope(values: Floats, axis: int) -> Floats:
    slope: Floats = ndimage.correlate1d(values, [-0.5, 0, 0.5], axis, mode="nearest")
    return slope
