"""Matches the strands of a tracing to paths on an axis."""

import heapq
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.crossing_routes import CrossingRouter, DirectedSegment
from midrib.skeleton.network.length_and_width import distances_along

_MAX_DEVIATION = 4  # px; how far beyond its radius a segment may lie from a tracing
_SHORTFALL_COST = 4  # for each pixel between an end of the tracing and that of its path


def evenly_spaced(line: Floats) -> Floats:
    """Resamples a polyline to about one point a pixel."""
    along = distances_along(line)
    index = np.linspace(0, along[-1], int(along[-1]) + 2)
    return np.column_stack([np.interp(index, along, coordinate) for coordinate in line.T])


def match_strands(router: CrossingRouter, lines: Sequence[Floats]) -> list[list[DirectedSegment]]:
    """Returns for each line the path that follows it most closely, or an empty one."""
    points = KDTree(router.axis.points)
    return [_path(router, points, evenly_spaced(line)) for line in lines]


def _path(router: CrossingRouter, points: KDTree, line: Floats) -> list[DirectedSegment]:
    axis = router.axis
    traced = KDTree(line)
    near = points.query(line, k=min(16, points.n))[1].ravel()
    costs = {}
    for segment in np.unique(np.searchsorted(axis.offsets, near, side="right") - 1).tolist():
        distances = traced.query(axis.points[axis.span(segment)])[0]
        if np.median(distances - np.sqrt(axis.depths[axis.span(segment)])) <= _MAX_DEVIATION:
            costs[segment] = float((1 + distances / _MAX_DEVIATION)[1:].sum())

    def shortfall(node: int, end: Floats) -> float:
        return _SHORTFALL_COST * float(np.hypot(*(axis.nodes[node, :2] - end)))

    nodes = {node for segment in costs for node in router.ends[segment]}
    queue = sorted((shortfall(node, line[0]), node, (-1, 0)) for node in nodes)
    found: dict[int, tuple[float, DirectedSegment]] = {}
    while queue:
        cost, node, step = heapq.heappop(queue)
        if node not in found:
            found[node] = cost, step
            for segment, side in router.incident[node]:
                if segment in costs:
                    next_node = router.ends[segment][1 - side]
                    heapq.heappush(queue, (cost + costs[segment], next_node, (segment, side)))
    if not found:
        return []
    node, path = (
        min(found, key=lambda end_node: found[end_node][0] + shortfall(end_node, line[-1])),
        [],
    )
    while (step := found[node][1])[0] >= 0:
        path.append(step)
        node = router.ends[step[0]][step[1]]
    return path[::-1]
