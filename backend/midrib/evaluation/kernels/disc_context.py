"""The distance between two disc contexts."""

import numpy as np

from midrib.evaluation.kernels.assignment import assign
from midrib.skeleton.arrays import Singles
from midrib.skeleton.kernels.compiler import kernel

_RADIUS_WEIGHT = 0.1  # chosen on Kimia216 and Tetrapod120


@kernel
def disc_distance(
    roots: Singles, log_radii: Singles, other_roots: Singles, other_log_radii: Singles
) -> float:
    """Returns the mean cost of the best match of viewpoints, on our shape or its mirror image."""
    sides, bins, count = roots.shape
    costs, shared = np.empty((count, count)), np.empty(count, np.float32)
    least = np.inf
    for side in range(sides):
        for point in range(count):
            # The squared Hellinger distance is 1 less the product of the roots.
            shared[:] = 0
            for index in range(bins):
                root = roots[side, index, point]
                if root > 0:
                    for other in range(count):
                        shared[other] += root * other_roots[0, index, other]
            for other in range(count):
                gap = abs(log_radii[point] - other_log_radii[other])
                costs[point, other] = max(1 - shared[other], 0) + _RADIUS_WEIGHT * gap
        least = min(least, assign(costs)[0] / count)
    return least
