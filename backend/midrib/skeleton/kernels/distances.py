"""An exact Euclidean distance transform that also names each pixel's nearest crack."""

from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel
from midrib.skeleton.kernels.contours import DOWN, LEFT, RIGHT, UP, Contours, crack_at, side_step


class Field(NamedTuple):
    """A shape with its distances. `depth` and `nearest` are defined on the object alone."""

    grid: Bytes
    width: int
    runs: Ints
    contours: Contours
    depth: Ints
    nearest: Ints


@inline
def crack_facing(field: Field, pixel: int, side: int) -> int:
    """The crack that is nearest to whatever lies on that side of an object pixel."""
    other = pixel + side_step(side, field.width)
    if field.grid[other]:
        crack: int = field.nearest[other]
        return crack
    return crack_at(field.contours, pixel, side, field.width)


@kernel
def measure_distances(grid: Bytes, width: int, runs: Ints, contours: Contours) -> Field:
    """Each column offers its nearest background pixel; a run takes their lower envelope.

    This is Felzenszwalb and Huttenlocher's method (2012) in integers, on the object's runs alone.
    """
    depth, nearest = np.empty(len(grid), np.int32), np.empty(len(grid), np.int32)
    # For the stretch of object that each column is in: the background rows at its two ends.
    top, bottom = np.zeros(width, np.int64), np.zeros(width, np.int64)
    top_crack, bottom_crack = np.empty(width, np.int32), np.empty(width, np.int32)
    # The envelope: a parabola x * x - 2 * x * column + height for each column on it.
    columns, heights = np.empty(width + 1, np.int64), np.empty(width + 1, np.int64)
    cracks = np.empty(width + 1, np.int32)

    for run in range(len(runs)):
        row = runs[run, 0] // width
        base = row * width
        first, stop = runs[run, 0] - base, runs[run, 1] - base
        columns[0], heights[0] = first - 1, (first - 1) ** 2
        cracks[0] = crack_at(contours, base + first, LEFT, width)
        last = np.uint32(0)
        for x in range(first, stop + 1):
            column = np.uint32(x)  # unsigned indices spare numba's test for negative ones
            if x == stop:
                rise, crack = 0, crack_at(contours, base + x - 1, RIGHT, width)
            else:
                if bottom[column] <= row:
                    end = row + 1
                    while grid[np.uint32(end * width + x)]:
                        end += 1
                    top[column], bottom[column] = row - 1, end
                    top_crack[column] = crack_at(contours, base + x, UP, width)
                    bottom_crack[column] = crack_at(contours, (end - 1) * width + x, DOWN, width)
                up, down = row - top[column], bottom[column] - row
                rise, crack = (
                    min(up, down),
                    top_crack[column] if up <= down else bottom_crack[column],
                )
            height = rise * rise + x * x
            while last > 0:
                before = np.uint32(last - 1)
                slope = (height - heights[last]) * (columns[last] - columns[before])
                if slope > (heights[last] - heights[before]) * (x - columns[last]):
                    break
                last = before
            last = np.uint32(last + 1)
            columns[last], heights[last], cracks[last] = x, height, crack

        own = np.uint32(0)
        for x in range(first, stop):
            while own < last:
                after = np.uint32(own + 1)
                if heights[after] - heights[own] >= 2 * x * (columns[after] - columns[own]):
                    break
                own = after
            depth[np.uint32(base + x)] = x * (x - 2 * columns[own]) + heights[own]
            nearest[np.uint32(base + x)] = cracks[own]
    return Field(grid, width, runs, contours, depth, nearest)
