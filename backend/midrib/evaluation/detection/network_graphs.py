"""Turns a detector's lines into the skeleton of a network, such as vessels, roots or cracks.

A network's loops, twigs and separate pieces are real, and its strands run close together. So its
lines are never smoothed, and are joined only where the map shows something between them.
"""

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet

from midrib.evaluation.detection.graphs import (
    DetectedTarget,
    bridge_routes,
    fill_small_loops,
    largest_pieces,
    without_spurs,
)
from midrib.formats.predictions.skeleton_maps import Detection
from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.from_skeleton import axis_of_skeleton

# In diagonals of the picture. A piece of DeepFlux's output on photographs reaches 1, and the
# vessels of a retina in DRIVE measure 7 to 12.
_SHORTEST_NETWORK = 3

# These are in pixels, as a strand is a few pixels wide in a picture of any size.
_MAX_GAP = 12
_MIN_PIECE = 15
_MAX_SPUR_LENGTH = 4
_MAX_SMALL_LOOP = 2
_NOMINAL_RADIUS = 2
_MIN_BRIDGE_STRENGTH = 0.5  # as a share of the threshold

_NEIGHBOURS = np.ones((3, 3))


def looks_like_network(lines: Mask) -> bool:
    """Tells whether the lines hang together over a length that no object's skeleton has."""
    return bool(
        largest_pieces(lines)[1].max(initial=0) > _SHORTEST_NETWORK * np.hypot(*lines.shape)
    )


def network_targets(
    lines: Mask, detection: Detection, level: float, shape: Mask | None = None
) -> list[DetectedTarget]:
    """Returns one target for all the lines. A binary map states no doubt, so it is not mended."""
    is_soft = detection.dtype != np.bool_
    lines = _mended(lines, detection / detection.max(), level) if is_soft else lines
    if not lines.any():
        return []
    if shape is None:
        shape = ndimage.distance_transform_edt(~lines) <= _NOMINAL_RADIUS
    axis = axis_of_skeleton(shape, lines)
    longest = _MAX_SPUR_LENGTH if is_soft else 0
    return [DetectedTarget(shape, without_spurs(axis, range(axis.tip_count), longest))]


def _mended(lines: Mask, strength: Detection, level: float) -> Mask:
    pieces, joined = ndimage.label(lines, _NEIGHBOURS)[0], lines.copy()
    if not lines.any():
        return lines
    routes = bridge_routes(pieces, 1.05 - strength, _MAX_GAP)
    # Only the shortest bridges that join new pieces are built, or close strands would get rungs.
    groups = DisjointSet(range(pieces.max()))
    for pair, route in sorted(routes.items(), key=lambda entry: len(entry[1])):
        if strength[*route.T].min() >= _MIN_BRIDGE_STRENGTH * level and groups.merge(*pair):
            joined[*route.T] = True
    pieces = ndimage.label(joined, _NEIGHBOURS)[0]
    joined &= (np.bincount(pieces.ravel()) >= _MIN_PIECE)[pieces]
    return fill_small_loops(joined, _MAX_SMALL_LOOP)
