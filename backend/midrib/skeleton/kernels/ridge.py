"""The ridge: what is left of a shape once all but its medial pixels are peeled away."""

import numpy as np

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel
from midrib.skeleton.kernels.contours import arc_between, crack_at, side_step
from midrib.skeleton.kernels.distances import Field
from midrib.skeleton.kernels.neighbours import COUNT, SIMPLE, neighbours

SET, ANCHOR, TIP = 1, 2, 4

# Two pixels straddle the axis when their nearest cracks are over this many pixels apart.
MIN_ARC = 3.5
# The staircase of a slanted edge alone opens gaps of arc^2 = 2 x radius; allow twice that.
_STAIRCASE = 4.0


@inline
def _straddles(field: Field, first: int, second: int, depth: int) -> bool:
    arc = arc_between(field.contours, first, second)
    beyond = arc * arc - MIN_ARC * MIN_ARC
    return beyond > 0 and beyond * beyond > _STAIRCASE * _STAIRCASE * (depth - 1)


@lean_kernel
def mark_anchors(field: Field, marked: Bytes) -> None:
    """In a copy of the shape, flag the deeper of each two pixels that straddle the axis."""
    grid, width, depth, nearest = field.grid, field.width, field.depth, field.nearest
    contours = field.contours
    # Cracks with close numbers are close along one contour, unless the numbers span two.
    close = int(MIN_ARC) if len(contours.lengths) == 1 else 0
    for run in range(len(field.runs)):
        for pixel in range(np.uint32(field.runs[run, 0]), np.uint32(field.runs[run, 1])):
            own = nearest[pixel]
            for other in (np.uint32(pixel + 1), np.uint32(pixel + width)):
                if abs(own - nearest[other]) <= close or not grid[other]:
                    continue
                deeper = other if depth[other] > depth[pixel] else pixel
                if _straddles(field, own, nearest[other], depth[deeper]):
                    marked[deeper] |= ANCHOR
    # In a part one pixel thick, the two sides of the axis are two sides of the same pixel.
    for crack in range(len(contours.pixel)):
        pixel = contours.pixel[crack]
        if COUNT[neighbours(grid, width, pixel)] == 1:
            marked[pixel] |= TIP  # the end of a hair, however short
        for side in range(contours.side[crack]):
            if not grid[pixel + side_step(side, width)] and _straddles(
                field, crack, crack_at(contours, pixel, side, width), 1
            ):
                marked[pixel] |= ANCHOR


@kernel
def peel(field: Field, marked: Bytes) -> Ints:
    """Clear simple pixels other than anchors, shallowest first. Returns those that are left."""
    depth, runs = field.depth, field.runs
    deepest = 0
    for run in range(len(runs)):
        deepest = max(deepest, depth[runs[run, 0] : runs[run, 1]].max())
    places = np.zeros(deepest + 2, np.uint32)
    for run in range(len(runs)):
        for level in depth[runs[run, 0] : runs[run, 1]]:
            places[np.uint32(level + 1)] += 1
    for level in range(deepest + 1):
        places[level + 1] += places[level]
    order = np.empty(places[-1], np.int32)
    for run in range(len(runs)):
        for pixel in range(np.uint32(runs[run, 0]), np.uint32(runs[run, 1])):
            level = np.uint32(depth[pixel])
            order[places[level]] = pixel
            places[level] += 1

    left = 0
    for index in range(len(order)):
        pixel = order[index]
        is_loose = marked[np.uint32(pixel)] == SET
        if is_loose and SIMPLE[np.uint8(neighbours(marked, field.width, pixel))]:
            marked[np.uint32(pixel)] = 0
        else:
            order[left] = pixel
            left += 1
    return order[:left]
