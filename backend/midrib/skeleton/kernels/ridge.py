"""Finds the ridge: the pixels that are left once a shape is peeled down to its medial pixels."""

import numpy as np

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel
from midrib.skeleton.kernels.contours import arc_between, crack_at, side_step
from midrib.skeleton.kernels.distances import DistanceField
from midrib.skeleton.kernels.neighbours import COUNT, SIMPLE, neighbours

SET, ANCHOR, TIP = 1, 2, 4

# Two pixels straddle the axis when their nearest cracks are over this many pixels apart.
MIN_ARC = 3.5
# The staircase of a slanted edge alone opens gaps of arc^2 = 2 x radius; allow twice that.
_STAIRCASE = 4.0


@inline
def _straddles(field: DistanceField, first: int, second: int, depth: int) -> bool:
    arc = arc_between(field.contours, first, second)
    beyond = arc * arc - MIN_ARC * MIN_ARC
    return beyond > 0 and beyond * beyond > _STAIRCASE * _STAIRCASE * (depth - 1)


@inline
def _may_straddle(first: int, second: int, depth: int) -> bool:
    """Is a quick test that vectorises, for shapes with only one contour.

    It relies on no arc being longer than its number of cracks.
    """
    cracks = np.float32(np.int32(first - second))
    # The half and the 0.99 allow for rounding.
    beyond = cracks * cracks - np.float32(MIN_ARC * MIN_ARC - 0.5)
    least = np.float32(0.99 * _STAIRCASE**2) * np.float32(np.int32(depth - 1))
    return bool(beyond * abs(beyond) > least)


@inline
def _flag_candidates(field: DistanceField, first: int, stop: int, candidates: Bytes) -> None:
    """Flag the pixels of a run that may straddle the axis with the next or with the one below."""
    nearest, depth = field.nearest[first:stop], field.depth[first:stop]
    right, below = field.nearest[first + 1 :], field.nearest[first + field.width :]
    if len(field.contours.lengths) == 1:
        for x in range(len(nearest)):
            across = _may_straddle(nearest[x], right[x], depth[x])
            candidates[x] = across | _may_straddle(nearest[x], below[x], depth[x])
    else:
        for x in range(len(nearest)):
            candidates[x] = (nearest[x] != right[x]) | (nearest[x] != below[x])


@kernel
def mark_anchors(field: DistanceField, marked: Bytes) -> None:
    """In a copy of the shape, flag the deeper of each two pixels that straddle the axis."""
    _mark_anchors(field, marked, np.empty(field.width, np.uint8))


@lean_kernel
def _mark_anchors(field: DistanceField, marked: Bytes, candidates: Bytes) -> None:
    grid, width, depth, nearest = field.grid, field.width, field.depth, field.nearest
    contours = field.contours
    for run in range(len(field.runs)):
        first, stop = field.runs[run, 0], field.runs[run, 1]
        _flag_candidates(field, first, stop, candidates)
        for x in range(np.uint32(stop - first)):
            if not candidates[x]:
                continue
            pixel = np.uint32(first + x)
            for other in (np.uint32(pixel + 1), np.uint32(pixel + width)):
                if nearest[other] == nearest[pixel] or not grid[other]:
                    continue
                deeper = other if depth[other] > depth[pixel] else pixel
                if _straddles(field, nearest[pixel], nearest[other], depth[deeper]):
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
def peel(field: DistanceField, marked: Bytes) -> Ints:
    """Clear simple pixels other than anchors, shallowest first. Returns those that are left."""
    depth, runs = field.depth, field.runs
    deepest = np.int32(0)
    for run in range(len(runs)):
        for pixel in range(np.uint32(runs[run, 0]), np.uint32(runs[run, 1])):
            deepest = max(deepest, depth[pixel])
    starts = np.zeros(deepest + 2, np.uint32)
    for run in range(len(runs)):
        for pixel in range(np.uint32(runs[run, 0]), np.uint32(runs[run, 1])):
            starts[np.uint32(depth[pixel] + 1)] += 1
    for bucket in range(deepest + 1):
        starts[bucket + 1] += starts[bucket]
    order = np.empty(starts[-1], np.int32)
    for run in range(len(runs)):
        for pixel in range(np.uint32(runs[run, 0]), np.uint32(runs[run, 1])):
            level = np.uint32(depth[pixel])
            order[starts[level]] = pixel
            starts[level] += 1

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
