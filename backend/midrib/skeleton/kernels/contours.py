"""Traces contours as chains of cracks. A crack is a pixel side between object and background."""

from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel

UP, RIGHT, DOWN, LEFT = range(4)

# Arc length is kept in tenths of a pixel, from one crack's middle to the next.
ARC_UNIT = 10
_CORNER_STEP = 7
_LEFT_TRACED = 2


class Contours(NamedTuple):
    """Cracks are numbered along each contour in turn, with the object on the right."""

    pixel: Ints  # the object pixel of each crack
    side: Bytes  # which of that pixel's sides it is
    contour: Ints
    arc: Ints  # from the contour's first crack
    starts: Ints  # each contour's first crack, then the number of cracks
    lengths: Ints
    lookup: Ints  # read with `crack_at`


@inline
def side_step(side: int, width: int) -> int:
    across = width if side % 2 == 0 else 1
    return across if side == RIGHT or side == DOWN else -across  # noqa: SIM109


@inline
def _slot(pixel: int, side: int, width: int) -> int:
    """Returns a crack's index in `lookup`.

    A crack belongs to the pixel below it or to its right.
    """
    owner = pixel + max(side_step(side, width), 0)
    return 2 * owner + side % 2


@inline
def crack_at(contours: Contours, pixel: int, side: int, width: int) -> int:
    crack: int = contours.lookup[_slot(pixel, side, width)]
    return crack


@inline
def arc_between(contours: Contours, first: int, second: int) -> float:
    """Returns the shorter arc in pixels, or infinity if the cracks are on different contours."""
    contour = contours.contour[first]
    if contour != contours.contour[second]:
        return np.inf
    arc = abs(contours.arc[first] - contours.arc[second])
    shorter: int = min(arc, contours.lengths[contour] - arc)
    return shorter / ARC_UNIT


@lean_kernel
def crack_along(contours: Contours, first: int, second: int, share: float, shorter: bool) -> int:
    """Returns the crack at `share` of the shorter or longer arc between two cracks of a contour."""
    contour = contours.contour[first]
    start = contours.starts[contour]
    count = contours.starts[contour + 1] - start
    low, high = min(first, second), max(first, second)
    direct = 2 * (contours.arc[high] - contours.arc[low]) <= contours.lengths[contour]
    if direct != shorter:
        low, high = high, low + count
    crack: int = start + (low + int((high - low) * share + 0.5) - start) % count
    return crack


@kernel
def trace_contours(grid: Bytes, width: int, runs: Ints, most: int) -> Contours:
    """Follow every contour, giving up once there are more than `most`.

    `runs` holds the first pixel of each row's runs of object, and the pixel after the last.
    """
    above, below = grid[:-width], grid[width:]
    total = 2 * len(runs)
    for index in range(len(below)):
        total += above[index] ^ below[index]
    pixels, sides = np.empty(total, np.int32), np.empty(total, np.uint8)
    owners, arcs = np.empty(total, np.int32), np.empty(total, np.int32)
    starts, lengths = np.zeros(len(runs) + 1, np.int32), np.empty(len(runs), np.int32)
    lookup = np.empty(2 * len(grid), np.int32)

    crack = found = 0
    for run in range(len(runs)):
        first = runs[run, 0]
        if grid[first] & _LEFT_TRACED or found > most:
            continue
        pixel, side, arc = first, LEFT, 0
        while True:
            pixels[crack], sides[crack], owners[crack], arcs[crack] = pixel, side, found, arc
            lookup[_slot(pixel, side, width)] = crack
            grid[pixel] |= _LEFT_TRACED if side == LEFT else 0
            crack += 1
            ahead = pixel + side_step((side + 1) % 4, width)
            if grid[ahead + side_step(side, width)]:
                pixel, side = ahead + side_step(side, width), (side + 3) % 4
                arc += _CORNER_STEP
            elif grid[ahead]:
                pixel = ahead
                arc += ARC_UNIT
            else:
                side = (side + 1) % 4
                arc += _CORNER_STEP
            if pixel == first and side == LEFT:
                break
        lengths[found] = arc
        found += 1
        starts[found] = crack
    for pixel in pixels[:crack]:
        grid[pixel] = 1
    return Contours(pixels, sides, owners, arcs, starts[: found + 1], lengths[:found], lookup)
