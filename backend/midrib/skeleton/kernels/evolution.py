"""Simplifies the outer contours by discrete curve evolution, and selects a tip for each corner."""

import heapq
import math

import numpy as np
from numpy.typing import NDArray

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel
from midrib.skeleton.kernels.contours import Contours, arc_between
from midrib.skeleton.kernels.neighbours import DX, DY

# Above this many vertices the triangles are slivers, so they are not checked for other vertices.
_CHECK_CROSSINGS_BELOW = 200
# A tip counts as nearest to a corner within this share of the corner's shorter edge.
_CLOSE = 0.25


@inline
def _cross(points: Floats, a: int, b: int, c: int) -> float:
    """Is positive if a, b, c turn clockwise on the screen, as at convex outer corners."""
    ab_x, ab_y = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
    cross: float = ab_x * (points[c, 1] - points[b, 1]) - ab_y * (points[c, 0] - points[b, 0])
    return cross


@inline
def _length(points: Floats, a: int, b: int) -> float:
    return math.sqrt((points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2)


@lean_kernel
def _relevance(points: Floats, a: int, b: int, c: int) -> float:
    first, second = _length(points, a, b), _length(points, b, c)
    dot = (_length(points, a, c) ** 2 - first**2 - second**2) / 2
    return abs(math.atan2(_cross(points, a, b, c), dot)) * first * second / (first + second)


@lean_kernel
def _contains_vertex(points: Floats, after: NDArray[np.int_], a: int, b: int, c: int) -> bool:
    turn, other = _cross(points, a, b, c), after[c]
    while other != a:
        sides = (
            _cross(points, a, b, other),
            _cross(points, b, c, other),
            _cross(points, c, a, other),
        )
        if turn * sides[0] > 0 and turn * sides[1] > 0 and turn * sides[2] > 0:
            return True
        other = after[other]
    return False


@kernel
def _evolve(points: Floats) -> Ints:
    """Returns for each vertex the number of vertices of the smallest polygon that still has it."""
    count = len(points)
    before, after = (np.arange(count) + count - 1) % count, (np.arange(count) + 1) % count
    relevance = np.array([_relevance(points, before[v], v, after[v]) for v in range(count)])
    queue = [(relevance[vertex], vertex) for vertex in range(count)]
    heapq.heapify(queue)
    passed_over, lasts_until = queue[:0], np.zeros(count, np.int32)
    while count > 3 and queue:
        weight, vertex = heapq.heappop(queue)
        if lasts_until[vertex] or weight != relevance[vertex]:
            continue
        a, c = before[vertex], after[vertex]
        if count < _CHECK_CROSSINGS_BELOW and _contains_vertex(points, after, a, vertex, c):
            passed_over.append((weight, vertex))
            continue
        lasts_until[vertex], after[a], before[c] = count, c, a
        count -= 1
        for neighbour in (a, c):
            relevance[neighbour] = _relevance(
                points, before[neighbour], neighbour, after[neighbour]
            )
            heapq.heappush(queue, (relevance[neighbour], neighbour))
        while passed_over:
            heapq.heappush(queue, passed_over.pop())
    return lasts_until


@kernel
def _tip_near(contours: Contours, cracks: Ints, a: int, b: int, c: int, slack: float) -> int:
    """Returns the first of `cracks` between corners a and c that is about as near to b as any."""
    arcs = np.full(len(cracks), np.inf)
    for index, crack in enumerate(cracks):
        if (a < crack < c) if a < c else (crack > a or crack < c):
            arcs[index] = arc_between(contours, crack, b)
    nearest = arcs.min()
    return int(np.argmax(arcs <= nearest + slack)) if nearest < np.inf else -1


@kernel
def select_by_corners(
    contours: Contours, width: int, tip_cracks: Ints, ks: Ints
) -> NDArray[np.bool_]:
    """Returns for each of `ks` which tips the convex corners select. The best tips come first."""
    selected = np.zeros((len(ks), len(tip_cracks)), np.bool_)
    tip_contours = contours.contour[tip_cracks]
    for contour in range(len(contours.lengths)):
        start, stop = contours.starts[contour], contours.starts[contour + 1]
        tips = np.flatnonzero(tip_contours == contour)
        points, area = np.empty((stop - start, 2)), 0.0
        for index in range(stop - start):
            pixel, direction = contours.pixel[start + index], 2 * contours.side[start + index]
            points[index, 0] = pixel % width + DX[direction] / 2
            points[index, 1] = pixel // width + DY[direction] / 2
            area += DX[direction] * points[index, 0]
        if area < 0 or len(tips) == 0:  # a hole's contour runs the other way round
            continue
        lasts_until, cracks = _evolve(points), tip_cracks[tips]
        for row, k in enumerate(ks):
            corners = np.flatnonzero(lasts_until <= k)
            for index in range(len(corners)):
                a, b, c = corners[index - 1], corners[index], corners[(index + 1) % len(corners)]
                if _cross(points, a, b, c) > 0:
                    slack = _CLOSE * min(_length(points, a, b), _length(points, b, c))
                    tip = _tip_near(contours, cracks, start + a, start + b, start + c, slack)
                    if tip >= 0:
                        selected[row, tips[tip]] = True
    return selected
