"""Finds on an axis the strands that someone has traced."""

import heapq
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.crossing_routes import CrossingRouter, DirectedSegment
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.network.traced_strand import TracedStrand

_ASTRAY = 4  # px beyond its own radius that a segment may lie from a tracing
_SHORTFALL_COST = 4  # for each pixel between an end of the tracing and that of its path


def evenly_spaced(line: Floats) -> Floats:
    """A point for about each pixel of a polyline."""
    along = distances_along(line)
    at = np.linspace(0, along[-1], int(along[-1]) + 2)
    return np.column_stack([np.interp(at, along, own) for own in line.T])


def match_strands(
    routes: CrossingRouter, strands: Sequence[TracedStrand]
) -> list[list[DirectedSegment]]:
    """For each, the segments that keep closest to it, from its parent's on. Empty if none does."""
    points = KDTree(routes.axis.points)
    paths: list[list[DirectedSegment]] = []
    for strand in strands:
        above = [] if strand.parent is None else paths[strand.parent]
        starts = {node for segment, _ in above for node in routes.ends[segment]}
        paths.append(_path(routes, points, evenly_spaced(strand.points), starts))
    return paths


def _path(
    routes: CrossingRouter, points: KDTree, line: Floats, starts: set[int]
) -> list[DirectedSegment]:
    axis = routes.axis
    if starts:  # a lateral is often traced from a little way off its parent
        places = axis.nodes[sorted(starts), :2]
        line = evenly_spaced(np.vstack([places[np.hypot(*(places - line[0]).T).argmin()], line]))
    traced = KDTree(line)
    near = points.query(line, k=min(16, points.n))[1].ravel()
    costs = {}
    for segment in np.unique(np.searchsorted(axis.offsets, near, side="right") - 1).tolist():
        away = traced.query(axis.points[axis.span(segment)])[0]
        if np.median(away - np.sqrt(axis.depths[axis.span(segment)])) <= _ASTRAY:
            costs[segment] = float((1 + away / _ASTRAY)[1:].sum())

    def shortfall(node: int, end: Floats) -> float:
        return _SHORTFALL_COST * float(np.hypot(*(axis.nodes[node, :2] - end)))

    nodes = {node for segment in costs for node in routes.ends[segment]}
    queue = sorted((shortfall(node, line[0]), node, (-1, 0)) for node in nodes & starts or nodes)
    found: dict[int, tuple[float, DirectedSegment]] = {}
    while queue:
        cost, node, step = heapq.heappop(queue)
        if node not in found:
            found[node] = cost, step
            for segment, side in routes.around[node]:
                if segment in costs:
                    onward = routes.ends[segment][1 - side]
                    heapq.heappush(queue, (cost + costs[segment], onward, (segment, side)))
    if not found:
        return []
    node, path = min(found, key=lambda own: found[own][0] + shortfall(own, line[-1])), []
    while (step := found[node][1])[0] >= 0:
        path.append(step)
        node = routes.ends[step[0]][step[1]]
    return path[::-1]
