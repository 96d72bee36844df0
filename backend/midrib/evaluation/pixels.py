"""Compares a detected skeleton with a true one, pixel by pixel."""

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow
from scipy.spatial import KDTree

from midrib.errors import InputError
from midrib.limits import MAX_PIXEL_PAIRS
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
    reach = tolerance * np.hypot(*truth.shape)
    ours, theirs = np.argwhere(detected), np.argwhere(truth)
    our_tree, their_tree = KDTree(ours), KDTree(theirs)
    is_dense = len(ours) * len(theirs) > MAX_PIXEL_PAIRS
    if is_dense and our_tree.count_neighbors(their_tree, reach) > MAX_PIXEL_PAIRS:
        raise InputError(f"Over {MAX_PIXEL_PAIRS:,} pairs of its pixels are near enough to match.")
    near = our_tree.sparse_distance_matrix(their_tree, reach, output_type="ndarray")

    # As a flow, because scipy's bipartite matching can stall on chains of pixels.
    source, count = len(ours) + len(theirs), len(ours)
    tails = np.concatenate([np.full(count, source), near["i"], np.arange(count, source)])
    heads = np.concatenate([np.arange(count), count + near["j"], np.full(len(theirs), source + 1)])
    network = csr_array((np.ones(len(tails), np.int32), (tails, heads)), (source + 2, source + 2))
    flow = maximum_flow(network, source, source + 1).flow[[source, source + 1]].toarray()
    is_matched = flow.any(axis=0)
    right, found = np.zeros_like(detected), np.zeros_like(truth)
    right[tuple(ours[is_matched[:count]].T)] = True
    found[tuple(theirs[is_matched[count:source]].T)] = True
    return right, found


def _slope(values: Floats, axis: int) -> Floats:
    slope: Floats = ndimage.correlate1d(values, [-0.5, 0, 0.5], axis, mode="nearest")
    return slope
