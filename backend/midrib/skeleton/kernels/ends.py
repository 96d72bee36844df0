"""Thins the ridge, shortens the ends that mark no feature, and extends the rest to the boundary.

A round limb ends in a fan of faint branches, and keeping any one of them would look like a hook. So
an end is first shortened until the contour ahead of it bulges out of its disc. It is then extended
straight to the middle of that stretch of contour.
"""

import math

import numpy as np
from numpy.typing import NDArray

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel
from midrib.skeleton.kernels.contours import arc_between, crack_along, side_step
from midrib.skeleton.kernels.distances import DistanceField, crack_facing
from midrib.skeleton.kernels.neighbours import (
    BLUNT_END,
    COUNT,
    DX,
    DY,
    FIRST,
    SIMPLE,
    neighbours,
    step,
)
from midrib.skeleton.kernels.ridge import MIN_ARC, SET, TIP

Keys = NDArray[np.int64]

QUEUED = 8

MAX_TIP_DEPTH = 4  # an endpoint lies within 2 px of the background
_MIN_BULGE = 1.2  # px; digitisation alone moves a contour by up to 1
_BULGE_PER_RADIUS = 0.02
_MAX_OVERSHOOT = 4.2  # px; how far beyond its disc a small end may be extended
_STEM = 6  # px of a branch that give its direction


@inline
def _distance(first: int, second: int, width: int) -> float:
    # Unsigned division in 32 bits is several times as fast.
    dy = np.int32(np.uint32(first) // np.uint32(width) - np.uint32(second) // np.uint32(width))
    return math.sqrt((first - second - dy * width) ** 2 + dy**2)


@inline
def _tolerance(radius: float) -> float:
    return max(_MIN_BULGE, _BULGE_PER_RADIUS * radius)


@lean_kernel
def _widest_gap(field: DistanceField, pixel: int) -> tuple[int, int, float]:
    """Returns the two cracks around `pixel` with the longest arc between them, and that arc."""
    nearest = widest = int(field.nearest[pixel])
    longest = 0.0
    for side in range(4):
        other = pixel + side_step(side, field.width)
        if field.grid[other] and field.depth[other] > field.depth[pixel]:
            continue
        crack = crack_facing(field, pixel, side)
        arc = arc_between(field.contours, nearest, crack)
        if longest < arc < np.inf:
            widest, longest = crack, arc
    return nearest, widest, longest


@lean_kernel
def _marks_a_bulge(field: DistanceField, pixel: int) -> bool:
    first, second, arc = _widest_gap(field, pixel)
    radius = math.sqrt(field.depth[pixel])
    if arc <= MIN_ARC or arc > 2 * math.pi * radius + MIN_ARC:
        return arc > MIN_ARC
    for quarter in range(1, 4):
        crack = crack_along(field.contours, first, second, quarter / 4, True)
        outside = field.contours.pixel[crack] + side_step(field.contours.side[crack], field.width)
        if _distance(pixel, outside, field.width) - radius > _tolerance(radius):
            return True
    return False


@inline
def _sift_up(heap: Keys, slot: int, key: int) -> None:
    """Puts a key into a heap, at that free slot or above it."""
    while slot > 0 and heap[np.uint32(slot - 1 >> 1)] > key:
        heap[np.uint32(slot)] = heap[np.uint32(slot - 1 >> 1)]
        slot = slot - 1 >> 1
    heap[np.uint32(slot)] = key


@inline
def _pop(heap: Keys, size: int) -> int:
    """Removes the least key, which leaves `size` keys.

    Unlike `heapq`, it descends without branching.
    """
    least: int = heap[0]
    slot = 0
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        child += heap[np.uint32(child + 1)] < heap[np.uint32(child)]
        heap[np.uint32(slot)] = heap[np.uint32(child)]
        slot = child
    _sift_up(heap, slot, heap[size])
    return least


@inline
def _enqueue(field: DistanceField, ridge: Bytes, heap: Keys, size: int, pixel: int) -> None:
    ridge[pixel] |= QUEUED
    # Of equally deep pixels the first in row-major order goes last.
    _sift_up(heap, size, (int(field.depth[pixel]) + 1 << 32) - pixel)


@lean_kernel
def _thin(
    field: DistanceField, ridge: Bytes, pixels: Ints, spare_blunt_ends: bool, heap: Keys
) -> None:
    """Clears every simple pixel, shallowest first, except for ends that mark a bulge.

    `heap` has room for the whole ridge.
    """
    width, size = field.width, 0
    for pixel in pixels:
        if ridge[pixel] and SIMPLE[neighbours(ridge, width, pixel)]:
            _enqueue(field, ridge, heap, size, pixel)
            size += 1
    while size:
        size -= 1
        pixel = -_pop(heap, size) & 0xFFFFFFFF
        ridge[pixel] &= 255 - QUEUED
        around = neighbours(ridge, width, pixel)
        if not SIMPLE[around] or ridge[pixel] & TIP:
            continue
        is_end = COUNT[around] == 1 or (spare_blunt_ends and BLUNT_END[around])
        if is_end and _marks_a_bulge(field, pixel):
            continue
        ridge[pixel] = 0
        while around:
            other = pixel + step(FIRST[around], width)
            around &= around - 1
            if not ridge[other] & QUEUED:
                _enqueue(field, ridge, heap, size, other)
                size += 1


@lean_kernel
def _stem(ridge: Bytes, width: int, end: int) -> tuple[int, int]:
    """Returns a pixel a short way back along the branch, and the number of steps to it."""
    previous, pixel, steps = -1, end, 0
    while steps < _STEM:
        around = neighbours(ridge, width, pixel)
        if COUNT[around] != min(steps + 1, 2):
            break
        for direction in range(8):
            other = pixel + step(direction, width)
            if around >> direction & 1 and other != previous:
                previous, pixel = pixel, other
                break
        steps += 1
    return pixel, steps


@lean_kernel
def _draw_to_boundary(
    field: DistanceField, ridge: Bytes, end: int, dx: float, dy: float, trail: Ints
) -> int:
    """Draw from `end` by (dx, dy) until the shape stops, touching no other part of the ridge.

    Returns the number of pixels written to `trail`, or -1, with nothing drawn, if the line ends
    too far from the boundary.
    """
    width, length = field.width, math.sqrt(dx * dx + dy * dy)
    pixel, x, y, drawn = end, 0, 0, 0
    while x * dx + y * dy < length * (length - 0.3) and drawn < len(trail):
        best, least = -1, 1.1 * length
        for direction in range(8):
            other = pixel + step(direction, width)
            if DX[direction] * dx + DY[direction] * dy < 0.5 * length or not field.grid[other]:
                continue
            deviation = abs((x + DX[direction]) * dy - (y + DY[direction]) * dx)
            if (
                deviation < least
                and not ridge[other]
                and COUNT[neighbours(ridge, width, other)] == 1
            ):
                best, least = direction, deviation
        if best < 0:
            break
        pixel, x, y = pixel + step(best, width), x + DX[best], y + DY[best]
        ridge[pixel], trail[drawn] = SET, pixel
        drawn += 1
    if field.depth[pixel] > MAX_TIP_DEPTH:
        for index in range(drawn):
            ridge[trail[index]] = 0
        return -1
    ridge[pixel] |= TIP
    return drawn


@lean_kernel
def _extend_end(field: DistanceField, ridge: Bytes, end: int, trail: Ints) -> int:
    """Extends an end to the stretch of contour that it marks, or else straight ahead."""
    width = field.width
    back, steps = _stem(ridge, width, end)
    ahead_x, ahead_y = end % width - back % width, end // width - back // width
    radius = math.sqrt(field.depth[end])
    reach = radius + max(_MAX_OVERSHOOT, radius / 4)
    first, second, _ = _widest_gap(field, end)
    for shorter in (True, False):
        goal = field.contours.pixel[crack_along(field.contours, first, second, 0.5, shorter)]
        dx, dy = goal % width - end % width, goal // width - end // width
        if dx * ahead_x + dy * ahead_y >= 0 and _distance(end, goal, width) <= reach:
            drawn = _draw_to_boundary(field, ridge, end, float(dx), float(dy), trail)
            if drawn >= 0:
                return drawn
    if steps < 3 and not ridge[back] & TIP:
        return -1  # a stub of the thinning, with no direction of its own
    scale = reach / _distance(end, back, width)
    return _draw_to_boundary(field, ridge, end, ahead_x * scale, ahead_y * scale, trail)


@lean_kernel
def _extend_point(field: DistanceField, ridge: Bytes, point: int, trail: Ints) -> int:
    """Draws the first half of a diameter, for a round component that has shrunk to its centre."""
    contours, width = field.contours, field.width
    contour = contours.contour[field.nearest[point]]
    goal, farthest = point, 0.0
    for pixel in contours.pixel[contours.starts[contour] : contours.starts[contour + 1]]:
        if _distance(point, pixel, width) > farthest:
            goal, farthest = pixel, _distance(point, pixel, width)
    dx, dy = goal % width - point % width, goal // width - point // width
    return _draw_to_boundary(field, ridge, point, float(dx), float(dy), trail)


@kernel
def finish_ends(field: DistanceField, ridge: Bytes, pixels: Ints) -> Ints:
    """Turn the ridge, whose pixels are given, into the axis. Returns its pixels, in any order."""
    width = field.width
    for spare_blunt_ends in (True, False):
        _thin(field, ridge, pixels, spare_blunt_ends, np.empty(len(pixels), np.int64))
    trail = np.empty(width + len(ridge) // width, np.int32)
    axis = [pixel for pixel in pixels if ridge[pixel]]
    unfinished = True
    while unfinished:
        unfinished = False
        for end in axis[:]:
            if not ridge[end] or ridge[end] & TIP:
                continue
            count = COUNT[neighbours(ridge, width, end)]
            if count > 1:
                continue
            if count == 0:
                drawn = _extend_point(field, ridge, end, trail)
                unfinished = True
            else:
                drawn = _extend_end(field, ridge, end, trail)
            for index in range(drawn):
                axis.append(trail[index])
            if drawn < 0 and count == 1:
                ridge[end] = 0
                for direction in range(8):
                    trail[direction] = end + step(direction, width)
                _thin(field, ridge, trail[:8], False, np.empty(len(axis), np.int64))
                unfinished = True
    kept, count = np.empty(len(axis), np.int32), 0
    for pixel in axis:  # A pixel that was cleared and drawn again is listed twice.
        if ridge[pixel] and not ridge[pixel] & QUEUED:
            ridge[pixel] |= QUEUED
            kept[count] = pixel
            count += 1
    for pixel in kept[:count]:
        ridge[pixel] &= 255 - QUEUED
    return kept[:count]
