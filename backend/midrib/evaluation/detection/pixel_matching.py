"""Compares a detected skeleton with a true one, pixel by pixel."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from midrib.evaluation.kernels.maximum_matching import maximum_matching
from midrib.skeleton.arrays import Floats, Mask

# Both values are those of the field's toolkits.
_TRIANGLE = np.array([1, 2, 3, 4, 5, 4, 3, 2, 1]) / 25
_SUPPRESSION_MARGIN = 1.01

# Suppression takes over 100 bytes a pixel, so it works on a band of rows at a time.
_BAND_PIXELS = 500_000
_MARGIN = len(_TRIANGLE) // 2 + 2  # rows that the smoothing and two slopes look past a band


def mean_distance(source: Mask, target: Mask) -> float:
    """Returns the mean distance from a pixel of `source` to `target`. Neither may be empty."""
    return float(distances_to(target, source).mean())


def distances_to(target: Mask, source: Mask) -> Floats:
    distances: Floats = KDTree(np.argwhere(target)).query(np.argwhere(source))[0]
    return distances


def suppress_non_maxima(soft: Floats) -> Floats:
    """Zeroes each pixel that is not the highest across its ridge."""
    ridges, rows = soft.copy(), max(_BAND_PIXELS // soft.shape[1], 4 * _MARGIN)
    for top in range(0, len(soft), rows):
        pixels, normal = _normals(soft, top, top + rows)
        beside = [
            ndimage.map_coordinates(soft, pixels + side * normal, order=1, mode="nearest")
            for side in (-1, 1)
        ]
        ridges[*pixels] *= soft[*pixels] * _SUPPRESSION_MARGIN >= np.maximum(*beside)
    return ridges


def match_pixels(detected: Mask, truth: Mask, tolerance: float) -> tuple[Mask, Mask]:
    """Returns the pixels of each mask that are in a maximum one-to-one matching.

    Two pixels can match within `tolerance` times the picture's diagonal.
    """
    # In this order several truths tend to choose the same detections, as in BSDS500's benchmark.
    found, right = maximum_matching(truth, detected, tolerance * np.hypot(*truth.shape))
    return right, found


def _normals(soft: Floats, top: int, stop: int) -> tuple[NDArray[np.intp], Floats]:
    """Returns the non-zero pixels of those rows, and the direction across the ridge at each."""
    first = max(top - _MARGIN, 0)
    band = soft[first : stop + _MARGIN]
    smooth = ndimage.convolve1d(ndimage.convolve1d(band, _TRIANGLE, 0), _TRIANGLE, 1)
    rows, columns = np.nonzero(soft[top:stop])
    pixels = rows + top - first, columns
    down, right = _slope(smooth, 0), _slope(smooth, 1)
    yy, xy, xx = _slope(down, 0)[pixels], _slope(down, 1)[pixels], _slope(right, 1)[pixels]
    angle = np.arctan2(-2 * xy, yy - xx) / 2
    return np.array([rows + top, columns]), np.array([np.sin(angle), np.cos(angle)])


def _slope(values: Floats, axis: int) -> Floats:
    slope: Floats = ndimage.correlate1d(values, [-0.5, 0, 0.5], axis, mode="nearest")
    return slope
