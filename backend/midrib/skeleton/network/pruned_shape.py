"""Takes the strands that people pruned out of a network's shape."""

import numpy as np
from scipy.spatial import KDTree

from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.pruned_skeleton import kept_segments


def without_pruned(shape: Mask, axis: Axis, before: Choice, after: Choice) -> Mask:
    """Removes the pixels that are nearest to a pruned segment, and in no disc of a kept one."""
    was_kept, is_kept = (
        np.repeat(kept_segments(axis, each.tips, each.cuts, each.roots), np.diff(axis.offsets))
        for each in (before, after)
    )
    if not (is_pruned := was_kept & ~is_kept).any():
        return shape
    remaining = np.zeros_like(shape)
    if is_kept.any():
        pixels = np.argwhere(shape)
        to_kept, nearest = KDTree(axis.points[is_kept, ::-1]).query(pixels)
        to_pruned, _ = KDTree(axis.points[is_pruned, ::-1]).query(pixels)
        radii = np.sqrt(axis.depths[is_kept][nearest])
        remaining[tuple(pixels[to_kept <= np.maximum(to_pruned, radii)].T)] = True
    return remaining
