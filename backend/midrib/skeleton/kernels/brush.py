"""Paints a brush stroke row by row, so that its cost grows with its outline and not its area."""

import math

from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.kernels.compiler import inline, lean_kernel

_SLACK = 1e-6  # pixels; more than any rounding error in finding a row's span


@inline
def _is_near(x: float, y: float, dx: float, dy: float, radius: float) -> bool:
    """Whether (x, y) is within `radius` of the segment from the origin to (dx, dy)."""
    squared_length = dx * dx + dy * dy
    share = min(max((x * dx + y * dy) / (squared_length if squared_length else 1.0), 0.0), 1.0)
    return math.hypot(x - share * dx, y - share * dy) <= radius


@inline
def _right_end(y: float, dx: float, dy: float, reach: float, drop: float) -> float:
    """Returns the largest x in row `y` within `reach` of the segment from the origin to (dx, dy).

    `drop` is how far a point of the right edge lies below the centre of its disc.
    """
    share = min(max((y - drop) / dy, 0.0), 1.0) if dy else 1.0 * (dx > 0)
    height = y - share * dy
    return share * dx + math.sqrt(max(reach * reach - height * height, 0.0))


@lean_kernel
def paint_stroke(mask: Mask, points: Floats, radius: float, value: bool) -> None:
    """Sets each pixel whose centre is within `radius` of the line through `points`, as (x, y)."""
    height, width = mask.shape
    reach = radius + _SLACK
    for index in range(len(points)):
        x, y = points[max(index - 1, 0), 0], points[max(index - 1, 0), 1]
        dx, dy = points[index, 0] - x, points[index, 1] - y
        drop = -math.copysign(reach, dy) * dx / math.hypot(dx, dy) if dy else 0.0
        top = max(math.ceil(y + min(dy, 0.0) - reach), 0)
        bottom = min(math.floor(y + max(dy, 0.0) + reach), height - 1)
        for row in range(top, bottom + 1):
            left = max(math.ceil(x - _right_end(row - y, -dx, dy, reach, -drop)), 0)
            right = min(math.floor(x + _right_end(row - y, dx, dy, reach, drop)), width - 1)
            # The span is a little too wide, and the exact test decides its ends.
            while left <= right and not _is_near(left - x, row - y, dx, dy, radius):
                left += 1
            while left < right and not _is_near(right - x, row - y, dx, dy, radius):
                right -= 1
            if left <= right:
                mask[row, left : right + 1] = value
