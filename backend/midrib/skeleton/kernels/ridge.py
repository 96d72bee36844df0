"""The ridge: what is left of a shape once all but its medial pixels are peeled away."""

import numpy as np

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel
from midrib.skeleton.kernels.contours import arc_between, crack_at, side_step
from midrib.skeleton.kernels.distances import Field
from midrib.skeleton.kernels.neighbours import SIMPLE, neighbours

SET, ANCHOR = 1, 2

# Two pixels straddle the axis when their nearest cracks are over this many pixels apart.
MIN_ARC = 3.5
# The staircase of a slanted edge alone opens gaps of arc^2 = 2 x radius; allow twice that.
_STAIRCASE = 4.0


@inline
def _straddles(field: Field, first: int, second: int, depth: int) -> bool:
    arc = arc_between(field.contours, first, second)
    beyond = arc * arc - MIN_ARC * MIN_ARC
    return beyond > 0 and beyond * beyond > _STAIRCASE * _STAIRCASE * (depth - 1)


@kernel
def mark_anchors(field: Field) -> Bytes:
    """Copy the shape, and flag the deeper of each two pixels that straddle the axis."""
    grid, width, depth, nearest = field.grid, field.width, field.depth, field.nearest
    contours = field.contours
    several = len(contours.lengths) > 1
    marked = grid.copy()
    for run in range(len(field.runs)):
        for pixel in range(field.runs[run, 0], field.runs[run, 1]):
            own = nearest[pixel]
            for other in (pixel + 1, pixel + width):
                if not grid[other] or (abs(own - nearest[other]) <= MIN_ARC and not several):
                    continue
                deeper = other if depth[other] > depth[pixel] else pixel
                if _straddles(field, own, nearest[other], depth[deeper]):
                    marked[deeper] |= ANCHOR
    # In a part one pixel thick, the two sides of the axis are two sides of the same pixel.
    for crack in range(len(contours.pixel)):
        pixel = contours.pixel[crack]
        for side in range(contours.side[crack]):
            if not grid[pixel + side_step(side, width)] and _straddles(
                field, crack, crack_at(contours, pixel, side, width), 1
            ):
                marked[pixel] |= ANCHOR
    return marked


@kernel
def peel(field: Field, marked: Bytes) -> Ints:
    """Clear simple pixels other than anchors, shallowest first. Returns those that are left."""
    depth, runs = field.depth, field.runs
    deepest = 0
    for run in range(len(runs)):
        deepest = max(deepest, depth[runs[run, 0] : runs[run, 1]].max())
    places = np.zeros(deepest + 2, np.int32)
    for run in range(len(runs)):
        for pixel in range(runs[run, 0], runs[run, 1]):
            places[depth[pixel] + 1] += 1
    for level in range(deepest + 1):
        places[level + 1] += places[level]
    order = np.empty(places[-1], np.int32)
    for run in range(len(runs)):
        for pixel in range(runs[run, 0], runs[run, 1]):
            order[places[depth[pixel]]] = pixel
            places[depth[pixel]] += 1

    left = 0
    for pixel in order:
        if marked[pixel] == SET and SIMPLE[neighbours(marked, field.width, pixel)]:
            marked[pixel] = 0
        else:
            order[left] = pixel
            left += 1
    return order[:left]
