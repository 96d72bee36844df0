"""A shape's exact outline, along the sides of its pixels."""

from itertools import pairwise

import numpy as np

from midrib.skeleton.arrays import Point
from midrib.skeleton.axis.medial import FramedShape

# The heading along a pixel's upper, right, lower and left side, with the object on the right.
_HEADINGS = np.frombuffer(b"ESWN", np.uint8)


def trace_outline(framed: FramedShape) -> list[tuple[Point, str]]:
    """Returns for each contour the corner that it starts at, and a compass letter for each step."""
    contours = framed.field.contours
    steps = _HEADINGS[contours.side].tobytes().decode()
    # Every contour starts with a left side, and so at that pixel's lower left corner.
    corners = framed.frame.points(contours.pixel[contours.starts[:-1]]).tolist()
    spans = pairwise(contours.starts.tolist())
    return [((x, y + 1), steps[a:b]) for (x, y), (a, b) in zip(corners, spans, strict=True)]
