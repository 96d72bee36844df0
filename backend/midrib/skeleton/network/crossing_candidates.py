"""The places in a network where four arms meet, and whether two strands cross or touch there."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from midrib.skeleton.network.graph import Graph, HalfEdge, Heading, heading_cost

MAX_CROSSING_COST = 0.25  # of the worse of the two strands
_SPARE_LENGTH = 1.4  # a shared run may be this much longer than straight strands would make it
_MOST_NODES = 2000  # of a search for the rest of a loop


class CrossingCandidate(NamedTuple):
    strain: float
    nodes: tuple[int, int]
    pairs: list[tuple[HalfEdge, HalfEdge]]
    neck: HalfEdge | None = None  # where they only touch


def crossing_candidates(graph: Graph) -> list[CrossingCandidate]:
    """The best fitting first, and no junction in two."""
    found = []
    for node, (first, *others) in graph.ways.items():
        if len(others) == 3:
            for other in others:
                rest = [way for way in others if way is not other]
                found.append(_meeting((node, node), [(first, other), (rest[0], rest[1])]))
    for run in graph.branches:
        if run.start != run.end and len(run.onward) == len(run.back.onward) == 2:
            found += _along(run)
    meetings, met = [], set[int]()
    for meeting in sorted(found, key=lambda meeting: meeting.strain):
        if meeting.strain < 2 * MAX_CROSSING_COST and met.isdisjoint(meeting.nodes):
            met.update(meeting.nodes)
            meetings.append(meeting)
    return meetings


def is_on_a_loop(way: HalfEdge, without: set[int]) -> bool:
    """`without` holds branches."""
    nodes, seen = [way.start], {way.start}
    for node in nodes:
        for own in way.graph.ways[node]:
            if own.end not in seen and own.branch != way.branch and own.branch not in without:
                seen.add(own.end)
                nodes.append(own.end)
        if way.end in seen or len(seen) > _MOST_NODES:
            break
    return way.end in seen


def _along(run: HalfEdge) -> Iterator[CrossingCandidate]:
    (a, b), (c, d), nodes = run.back.onward, run.onward, (run.start, run.end)
    radii = np.sqrt(run.graph.axis.depths[run.points])
    if run.length <= radii[0] + radii[-1] + 2 and radii.min() < min(radii[0], radii[-1]) - 0.9:
        yield _meeting(nodes, [(a, b), (c, d)])._replace(neck=run)
    if run.length <= _SPARE_LENGTH * min(_overlap(a, b), _overlap(c, d)) + 2:
        yield _meeting(nodes, [(a, c), (b, d)])
        yield _meeting(nodes, [(a, d), (b, c)])


def _overlap(one: HalfEdge, other: HalfEdge) -> float:
    """The length over which two straight strands at this angle are one stroke."""
    return max(
        (a.radius + b.radius) / sqrt(max((1 - a.x * b.x - a.y * b.y) / 2, 1e-3))
        for a in _headings(one)
        for b in _headings(other)
    )


def _meeting(nodes: tuple[int, int], pairs: list[tuple[HalfEdge, HalfEdge]]) -> CrossingCandidate:
    worst = max(heading_cost(_headings(one), _headings(other)) for one, other in pairs)
    return CrossingCandidate(worst, nodes, pairs)


def _headings(way: HalfEdge) -> list[Heading]:
    """From beyond the junction, whose pull would hide how shallow a crossing is."""
    axis, points = way.graph.axis, way.points
    radius = sqrt(axis.depths[points[0]])
    if way.length < 4 * radius + 4:
        return way.sights
    ahead = points[int(2 * radius) : int(8 * radius) + 12]
    x, y = (axis.points[ahead[-1]] - axis.points[ahead[0]]).tolist()
    norm = sqrt(x * x + y * y) or 1
    return [Heading(x / norm, y / norm, float(np.sqrt(axis.depths[ahead]).mean()))]
