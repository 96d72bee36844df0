"""Draws centre lines, with their widths, into the planes of a ridge map."""

import numpy as np

from midrib.skeleton.arrays import Bytes, Singles
from midrib.skeleton.kernels.compiler import kernel

_THINNEST = 0.72  # a disc of this radius covers a pixel wherever it lies
_SPREAD = 2.0  # px beyond a strand's edge at which its radius can still be read


@kernel
def paint(
    x: Singles, y: Singles, radii: Singles, joins_at: Bytes, radius: Singles, proposal: Bytes
) -> None:
    """Fills `radius` from the nearest centre, and `proposal` with the lowest disc that covers it."""
    height, width = radius.shape
    nearest = np.full((height, width), np.inf, np.float32)
    for point in range(len(x)):
        drawn = max(radii[point], _THINNEST)
        reach = drawn + _SPREAD
        for row in range(max(int(y[point] - reach), 0), min(int(y[point] + reach) + 1, height)):
            for column in range(
                max(int(x[point] - reach), 0), min(int(x[point] + reach) + 1, width)
            ):
                squared = (column - x[point]) ** 2 + (row - y[point]) ** 2
                if squared < min(nearest[row, column], reach**2):
                    nearest[row, column], radius[row, column] = squared, radii[point]
                if squared <= drawn**2 and not 0 < proposal[row, column] <= joins_at[point]:
                    proposal[row, column] = joins_at[point]
