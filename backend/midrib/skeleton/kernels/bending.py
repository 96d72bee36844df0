"""Computes the bending potential ratio (BPR) of axis pixels."""

import math

import numpy as np

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.kernels.compiler import inline, kernel
from midrib.skeleton.kernels.contours import arc_between
from midrib.skeleton.kernels.distances import DistanceField, crack_facing
from midrib.skeleton.kernels.neighbours import DX, DY, step


@inline
def _offset(field: DistanceField, pixel: int, crack: int) -> tuple[float, float]:
    """Returns the vector from a pixel's centre to the middle of a crack."""
    width, edge, direction = (
        field.width,
        field.contours.pixel[crack],
        2 * field.contours.side[crack],
    )
    dx, dy = edge % width - pixel % width, edge // width - pixel // width
    return dx + DX[direction] / 2, dy + DY[direction] / 2


@kernel
def bending_ratios(field: DistanceField, pixels: Ints) -> Floats:
    """Returns tan(t / 2) sqrt(l^2 / d^2 - 1) for each pixel.

    Of the cracks nearest to the pixel and its neighbours, it takes the two that lie farthest apart.
    They are d apart in a straight line and l along the contour, and make the angle t at the pixel.
    """
    ratios, cracks = np.empty(len(pixels)), np.empty(8, np.int32)
    for index, pixel in enumerate(pixels):
        for direction in range(8):
            other = pixel + step(direction, field.width)
            cracks[direction] = field.nearest[other if field.grid[other] else pixel]
            if direction % 2 == 0:
                cracks[direction] = crack_facing(field, pixel, direction // 2)
        arc, first, second = 0.0, cracks[0], cracks[0]
        for one in range(8):
            for other in range(one):
                between = arc_between(field.contours, cracks[one], cracks[other])
                if between > arc:
                    arc, first, second = between, cracks[one], cracks[other]
        (ax, ay), (bx, by) = _offset(field, pixel, first), _offset(field, pixel, second)
        chord = max(math.sqrt((ax - bx) ** 2 + (ay - by) ** 2), 0.5)
        angle = abs(math.atan2(ax * by - ay * bx, ax * bx + ay * by))
        bend = math.tan(angle / 2) * math.sqrt(max((arc / chord) ** 2 - 1, 0))
        ratios[index] = bend if arc < np.inf else np.inf
    return ratios
