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
        last = 0
        for x in range(first, stop + 1):
            if x == stop:
                rise, crack = 0, crack_at(contours, base + x - 1, RIGHT, width)
            else:
                if bottom[x] <= row:
                    end = row + 1
                    while grid[end * width + x]:
                        end += 1
                    top[x], bottom[x] = row - 1, end
                    top_crack[x] = crack_at(contours, base + x, UP, width)
                    bottom_crack[x] = crack_at(contours, (end - 1) * width + x, DOWN, width)
                rise = min(row - top[x], bottom[x] - row)
                crack = top_crack[x] if rise == row - top[x] else bottom_crack[x]
            height = rise * rise + x * x
            while last > 0 and (height - heights[last]) * (columns[last] - columns[last - 1]) <= (
                heights[last] - heights[last - 1]
            ) * (x - columns[last]):
                last -= 1
            last += 1
            columns[last], heights[last], cracks[last] = x, height, crack

        k = 0
        for x in range(first, stop):
            while k < last and heights[k + 1] - heights[k] < 2 * x * (columns[k + 1] - columns[k]):
                k += 1
            depth[base + x] = x * (x - 2 * columns[k]) + heights[k]
            nearest[base + x] = cracks[k]
    return Field(grid, width, runs, contours, depth, nearest)
