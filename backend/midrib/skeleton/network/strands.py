"""Strands: the runs of branches that a person would call one vessel, or one root."""

import heapq
from collections.abc import Iterable
from itertools import combinations
from math import sqrt
from typing import NamedTuple

from midrib.skeleton.network.graph import (
    Graph,
    HalfEdge,
    continuation_cost,
    heading_at_end,
    heading_cost,
)

MAX_CONTINUATION_COST = 0.9  # a sharper turn ends a network's strand
_REACH_WEIGHT = 0.5
_NEARLY_AS_WIDE = 0.8


class Strand(NamedTuple):
    ways: list[HalfEdge]
    parent: int | None = None  # its place in the list, where parents come first
    order: int | None = None  # 0 at a tree's root, and None in a network


def network_strands(graph: Graph) -> list[Strand]:
    """At each junction, the two ways that fit best continue each other."""
    partner: dict[HalfEdge, HalfEdge] = {}
    for own in graph.ways.values():
        pair = min(combinations(own, 2), key=lambda pair: continuation_cost(*pair), default=None)
        if pair and continuation_cost(*pair) < MAX_CONTINUATION_COST:
            partner[pair[0]], partner[pair[1]] = pair[1], pair[0]
    strands, seen = [], set[int]()
    ways = [way for forth in graph.branches for way in (forth, forth.back)]
    for first in (*(way for way in ways if way not in partner), *graph.branches):
        run: list[HalfEdge] = []
        way: HalfEdge | None = first
        while way and way.branch not in seen:
            seen.add(way.branch)
            run.append(way)
            way = partner.get(way.back)
        if run:
            strands.append(Strand(run))
    return strands


def tree_strands(graph: Graph) -> list[Strand]:
    """Each grows from its root or its parent, and ends at an endpoint or where it closes a loop."""
    strands: list[Strand] = []
    seen, reached = set[int](), set[int]()
    for root in roots_of(graph):
        reach = downstream_lengths(graph, root)
        reached.add(root)
        seeds: list[tuple[HalfEdge, int | None, int]] = [(way, None, 0) for way in graph.ways[root]]
        for first, parent, order in seeds:
            if first.branch in seen:
                continue
            run = [first]
            seen.add(first.branch)
            while (last := run[-1]).end not in reached:
                reached.add(last.end)
                if onward := [way for way in last.onward if way.branch not in seen]:
                    run.append(best_continuation(run, onward, reach))
                    seen.add(run[-1].branch)
                    seeds += [(way, len(strands), order + 1) for way in onward]
            strands.append(Strand(run, parent, order))
    return strands


def best_continuation(
    run: list[HalfEdge], onward: list[HalfEdge], reach: dict[HalfEdge, int]
) -> HalfEdge:
    """The straightest and most equally wide, and the one that leads farthest."""
    farthest = max(reach.get(way, 0) for way in onward) or 1
    behind = [heading_at_end(run)]

    def cost(way: HalfEdge) -> float:
        return heading_cost(behind, way.sights) - _REACH_WEIGHT * reach.get(way, 0) / farthest

    return min(onward, key=cost)


def downstream_lengths(graph: Graph, root: int) -> dict[HalfEdge, int]:
    """How far each way leads on, among the shortest paths from the root."""
    arrivals: dict[int, HalfEdge] = {}
    queue = sorted((way.length, 2 * way.branch + way.is_reversed, way) for way in graph.ways[root])
    while queue:
        distance, _, way = heapq.heappop(queue)
        if way.end not in arrivals and way.end != root:
            arrivals[way.end] = way
            for own in way.onward:
                heapq.heappush(
                    queue, (distance + own.length, 2 * own.branch + own.is_reversed, own)
                )
    reach: dict[HalfEdge, int] = {}
    for way in reversed(arrivals.values()):
        reach[way] = way.length + max((reach.get(own, 0) for own in way.onward), default=0)
    return reach


def roots_of(graph: Graph) -> list[int]:
    """A node for each component: the first root that was set, or else its likeliest."""
    places = {root: place for place, root in enumerate(graph.choice.roots)}
    return [
        min(given, key=places.__getitem__)
        if (given := [node for node in nodes if node in places])
        else likeliest_root(graph, nodes)
        for nodes in components(graph)
    ]


def likeliest_root(graph: Graph, nodes: list[int]) -> int:
    """Of the endpoints that are nearly as wide as any, the highest in the picture."""
    ends = [node for node in nodes if len(graph.ways[node]) == 1]
    ends = [node for node in ends if node < graph.axis.tip_count] or ends or nodes
    radii = [end_radius(graph.ways[node][0]) for node in ends]
    least = _NEARLY_AS_WIDE * max(radii)
    wide = [node for node, radius in zip(ends, radii, strict=True) if radius >= least]
    return min(wide, key=lambda node: (graph.axis.nodes[graph.places[node], 1], node))


def end_radius(way: HalfEdge) -> float:
    """The largest of the discs that reach to about its start."""
    radii = [sqrt(depth) for depth in way.graph.axis.depths[way.points].tolist()]
    return max(radius for steps, radius in enumerate(radii) if steps <= 2 * radius)


def components(graph: Graph) -> Iterable[list[int]]:
    seen: set[int] = set()
    for first in sorted(graph.ways):
        if first not in seen:
            seen.add(first)
            nodes = [first]
            for node in nodes:
                for way in graph.ways[node]:
                    if way.end not in seen:
                        seen.add(way.end)
                        nodes.append(way.end)
            yield nodes
