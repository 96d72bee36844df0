"""Finds where four arms of a network meet, and judges whether two strands cross or touch there."""

from collections.abc import Iterable, Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from midrib.skeleton.network.graph import Graph, HalfEdge, Heading, heading_cost

MAX_CROSSING_COST = 0.25  # the limit for the worse of the two strands' continuation costs
_SPARE_LENGTH = 1.4  # a shared run may be this much longer than straight strands would make it
_MAX_NODES = 2000  # limits the search for the rest of a loop


class CrossingCandidate(NamedTuple):
    cost: float
    nodes: tuple[int, int]
    pairs: list[tuple[HalfEdge, HalfEdge]]
    neck: HalfEdge | None = None  # the link between them, if they only touch


def ways_to_pair_arms(graph: Graph) -> Iterator[CrossingCandidate]:
    """Yields each pairing of four arms, with the continuation cost of its worse pair."""
    for node, (first, *others) in graph.outgoing.items():
        if len(others) == 3:
            for other in others:
                rest = [half_edge for half_edge in others if half_edge is not other]
                yield _candidate((node, node), [(first, other), (rest[0], rest[1])])
    for run in graph.branches:
        if run.start != run.end and len(run.successors) == len(run.reverse.successors) == 2:
            yield from _candidates_along(run)


def cheapest_at_each_junction(found: Iterable[CrossingCandidate]) -> list[CrossingCandidate]:
    candidates, used = [], set[int]()
    for candidate in sorted(found, key=lambda candidate: candidate.cost):
        if candidate.cost < 2 * MAX_CROSSING_COST and used.isdisjoint(candidate.nodes):
            used.update(candidate.nodes)
            candidates.append(candidate)
    return candidates


def is_on_a_loop(half_edge: HalfEdge, without: set[int]) -> bool:
    """Tells whether the half-edge is on a loop that avoids the branches in `without`."""
    nodes, seen = [half_edge.start], {half_edge.start}
    for node in nodes:
        for neighbour in half_edge.graph.outgoing[node]:
            if (
                neighbour.end not in seen
                and neighbour.branch != half_edge.branch
                and neighbour.branch not in without
            ):
                seen.add(neighbour.end)
                nodes.append(neighbour.end)
        if half_edge.end in seen or len(seen) > _MAX_NODES:
            break
    return half_edge.end in seen


def _candidates_along(run: HalfEdge) -> Iterator[CrossingCandidate]:
    (a, b), (c, d), nodes = run.reverse.successors, run.successors, (run.start, run.end)
    radii = np.sqrt(run.graph.axis.depths[run.points])
    if run.length <= radii[0] + radii[-1] + 2 and radii.min() < min(radii[0], radii[-1]) - 0.9:
        yield _candidate(nodes, [(a, b), (c, d)])._replace(neck=run)
    if run.length <= _SPARE_LENGTH * min(_overlap(a, b), _overlap(c, d)) + 2:
        yield _candidate(nodes, [(a, c), (b, d)])
        yield _candidate(nodes, [(a, d), (b, c)])


def _overlap(one: HalfEdge, other: HalfEdge) -> float:
    """Returns the length over which two straight strands at this angle merge into one stroke."""
    return max(
        (a.radius + b.radius) / sqrt(max((1 - a.x * b.x - a.y * b.y) / 2, 1e-3))
        for a in _headings_past_junction(one)
        for b in _headings_past_junction(other)
    )


def _candidate(nodes: tuple[int, int], pairs: list[tuple[HalfEdge, HalfEdge]]) -> CrossingCandidate:
    worst = max(
        heading_cost(_headings_past_junction(one), _headings_past_junction(other))
        for one, other in pairs
    )
    return CrossingCandidate(worst, nodes, pairs)


def _headings_past_junction(half_edge: HalfEdge) -> list[Heading]:
    """Measures beyond the junction, where the axis bends and hides how shallow a crossing is."""
    axis, points = half_edge.graph.axis, half_edge.points
    radius = sqrt(axis.depths[points[0]])
    if half_edge.length < 4 * radius + 4:
        return half_edge.headings
    ahead = points[int(2 * radius) : int(8 * radius) + 12]
    x, y = (axis.points[ahead[-1]] - axis.points[ahead[0]]).tolist()
    norm = sqrt(x * x + y * y) or 1
    return [Heading(x / norm, y / norm, float(np.sqrt(axis.depths[ahead]).mean()))]
