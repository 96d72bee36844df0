"""Groups branches into strands: the runs that a person would call one vessel, or one root."""

import heapq
from collections.abc import Iterable, Iterator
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
    half_edges: list[HalfEdge]
    parent: int | None = None  # its index in the list, where parents come first
    order: int | None = None  # 0 at a tree's root, and None in a network


def network_strands(graph: Graph) -> list[Strand]:
    """Joins half-edges in pairs at each junction."""
    partner: dict[HalfEdge, HalfEdge] = {}
    for node in graph.outgoing:
        for one, other in _joined_at(graph, node):
            if one not in partner and other not in partner:
                partner[one], partner[other] = other, one
    strands, seen = [], set[int]()
    half_edges = [
        half_edge for forward in graph.branches for half_edge in (forward, forward.reverse)
    ]
    for first in (
        *(half_edge for half_edge in half_edges if half_edge not in partner),
        *graph.branches,
    ):
        run: list[HalfEdge] = []
        half_edge: HalfEdge | None = first
        while half_edge and half_edge.branch not in seen:
            seen.add(half_edge.branch)
            run.append(half_edge)
            half_edge = partner.get(half_edge.reverse)
        if run:
            strands.append(Strand(run))
    return strands


def _joined_at(graph: Graph, node: int) -> list[tuple[HalfEdge, HalfEdge]]:
    """Returns the pairs that the choice names, or else the one with the lowest cost."""
    arms, named = graph.outgoing[node], graph.continuations_at(node)
    if named or len(arms) < 2 or node in graph.breaks:
        return named
    best = min(combinations(arms, 2), key=lambda pair: continuation_cost(*pair))
    return [best] if continuation_cost(*best) < MAX_CONTINUATION_COST else []


def tree_strands(graph: Graph) -> list[Strand]:
    """Grows each strand from the root or its parent, until it ends or closes a loop."""
    strands: list[Strand] = []
    seen, reached = set[int](), set[int]()
    for root in roots_of(graph):
        lengths = downstream_lengths(graph, root)
        reached.add(root)
        seeds: list[tuple[HalfEdge, int | None, int]] = [
            (half_edge, None, 0) for half_edge in graph.outgoing[root]
        ]
        for first, parent, order in seeds:
            if first.branch in seen:
                continue
            run = [first]
            seen.add(first.branch)
            while (last := run[-1]).end not in reached:
                reached.add(last.end)
                successors = [each for each in last.successors if each.branch not in seen]
                seeds += [(half_edge, len(strands), order + 1) for half_edge in successors]
                if onward := _continuation(run, successors, lengths):
                    run.append(onward)
                    seen.add(onward.branch)
            strands.append(Strand(run, parent, order))
    return strands


def _continuation(
    run: list[HalfEdge], successors: list[HalfEdge], lengths: dict[HalfEdge, int]
) -> HalfEdge | None:
    """Returns the successor that the choice names, none at a break, or else the best one."""
    last = run[-1]
    named = next(
        (each for each in successors if last.graph.is_continuation(last.reverse, each)), None
    )
    if named or not successors or last.end in last.graph.breaks:
        return named
    return best_continuation(run, successors, lengths)


def best_continuation(
    run: list[HalfEdge], successors: list[HalfEdge], lengths: dict[HalfEdge, int]
) -> HalfEdge:
    """Prefers the successor that is straight, is equally wide, and leads far."""
    farthest = max(lengths.get(half_edge, 0) for half_edge in successors) or 1
    behind = [heading_at_end(run)]

    def cost(half_edge: HalfEdge) -> float:
        return (
            heading_cost(behind, half_edge.headings)
            - _REACH_WEIGHT * lengths.get(half_edge, 0) / farthest
        )

    return min(successors, key=cost)


def downstream_lengths(graph: Graph, root: int) -> dict[HalfEdge, int]:
    """Returns how far each half-edge leads, in the tree of shortest paths from the root."""
    arrivals: dict[int, HalfEdge] = {}
    queue = sorted(
        (half_edge.length, 2 * half_edge.branch + half_edge.is_reversed, half_edge)
        for half_edge in graph.outgoing[root]
    )
    while queue:
        distance, _, half_edge = heapq.heappop(queue)
        if half_edge.end not in arrivals and half_edge.end != root:
            arrivals[half_edge.end] = half_edge
            for successor in half_edge.successors:
                heapq.heappush(
                    queue,
                    (
                        distance + successor.length,
                        2 * successor.branch + successor.is_reversed,
                        successor,
                    ),
                )
    lengths: dict[HalfEdge, int] = {}
    for half_edge in reversed(arrivals.values()):
        lengths[half_edge] = half_edge.length + max(
            (lengths.get(successor, 0) for successor in half_edge.successors), default=0
        )
    return lengths


def roots_of(graph: Graph) -> list[int]:
    """Returns a root for each component: the first one that was set, or else the likeliest."""
    return [
        likeliest_root(graph, nodes) if root is None else root
        for nodes, root in rooted_components(graph)
    ]


def rooted_components(graph: Graph) -> Iterator[tuple[list[int], int | None]]:
    """Yields the nodes of each component, with the first root that was set in it, if any.

    Strands that start together along one segment each have a copy of its root, which counts last.
    """
    ranks = {root: rank for rank, root in enumerate(graph.choice.roots)}
    for nodes in components(graph):
        given = [
            (node != on_axis, ranks[on_axis], node)
            for node in nodes
            if (on_axis := graph.axis_nodes[node]) in ranks
        ]
        yield nodes, min(given)[2] if given else None


def likeliest_root(graph: Graph, nodes: list[int]) -> int:
    """Returns the highest in the picture of the endpoints that are nearly as wide as the widest."""
    ends = [node for node in nodes if len(graph.outgoing[node]) == 1]
    ends = [node for node in ends if node < graph.axis.tip_count] or ends or nodes
    radii = [end_radius(graph.outgoing[node][0]) for node in ends]
    least = _NEARLY_AS_WIDE * max(radii)
    wide = [node for node, radius in zip(ends, radii, strict=True) if radius >= least]
    return min(wide, key=lambda node: (graph.axis.nodes[graph.axis_nodes[node], 1], node))


def end_radius(half_edge: HalfEdge) -> float:
    """Returns the largest radius among the discs that reach to about the half-edge's start."""
    radii = [sqrt(depth) for depth in half_edge.graph.axis.depths[half_edge.points].tolist()]
    return max(radius for steps, radius in enumerate(radii) if steps <= 2 * radius)


def components(graph: Graph) -> Iterable[list[int]]:
    seen: set[int] = set()
    for first in sorted(graph.outgoing):
        if first not in seen:
            seen.add(first)
            nodes = [first]
            for node in nodes:
                for half_edge in graph.outgoing[node]:
                    if half_edge.end not in seen:
                        seen.add(half_edge.end)
                        nodes.append(half_edge.end)
            yield nodes
