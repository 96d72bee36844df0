"""States a tree's strands as the cuts, crossings and continuations of a choice."""

from collections import Counter
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice, SegmentPair
from midrib.skeleton.network.crossing_routes import CrossingRouter, DirectedSegment
from midrib.skeleton.network.crossings_from_strands import crossings_of
from midrib.skeleton.network.graph import Graph, HalfEdge, points_of
from midrib.skeleton.network.splitting import SplitAxis
from midrib.skeleton.network.strands import tree_strands
from midrib.skeleton.network.tree_faults import tree_faults
from midrib.skeleton.pruned_skeleton import kept_segments


class FoundStrand(NamedTuple):
    half_edges: list[HalfEdge]
    length: int  # It may end anywhere along its last half-edge.


def marked_up(graph: Graph, strands: list[FoundStrand], roots: list[int]) -> tuple[Axis, Choice]:
    """Returns the axis with the nodes that the strands need. List parents first."""
    starts = Counter(strand.half_edges[0] for strand in strands)
    passed = {half_edge for strand in strands for half_edge in strand.half_edges[1:]}
    ends = [points_of(strand.half_edges)[strand.length] for strand in strands]
    # Strands that start together all leave the next node, so it must not be a junction.
    forks = [first.points[1] for first, count in starts.items() if count > 1 or first in passed]
    split = SplitAxis(graph.axis, ends + forks)
    paths = [
        split.steps((step for edge in strand.half_edges for step in edge.steps), strand.length)
        for strand in strands
    ]
    paths = list(filter(None, paths))
    router = CrossingRouter(split.axis)
    choice = graph.choice._replace(roots=tuple(sorted(roots)))
    is_unused = kept_segments(split.axis, choice.tips, (), choice.roots)
    is_unused[[segment for path in paths for segment, _ in path]] = False
    # A lone pixel is a segment of no length, which no path has.
    cuts = tuple(filter(router.lengths.__getitem__, np.flatnonzero(is_unused).tolist()))
    tree = _as_tree(router, choice._replace(cuts=cuts, crossings=crossings_of(router, paths)))
    return split.axis, _with_continuations(router, tree, paths)


def _as_tree(router: CrossingRouter, choice: Choice) -> Graph:
    """Joins each loose part again, and then opens each loop.

    Both can occur in a tangle, where a crossing's shortest route is not always its strand's.
    """
    while (faults := tree_faults(graph := Graph(router, choice))).total:
        along = {pair: _segments_of(router, pair) for pair in choice.crossings}
        crossed = set[int]().union(*along.values())
        cuts, spoilt = set(choice.cuts), set[int]()
        for part in faults.loose_parts:
            steps = (step for node in part for each in graph.outgoing[node] for step in each.steps)
            nodes = {router.ends[segment][side] for segment, side in steps}
            around = {segment for node in nodes for segment, _ in router.incident[node]}
            spoilt |= set() if around & cuts else around
            cuts -= around
        for closing in [] if faults.loose_parts else faults.loops:
            if free := [segment for segment in closing.own_segments if segment not in crossed]:
                cuts.add(min(free, key=router.lengths.__getitem__))
            else:
                spoilt.update(segment for segment, _ in closing.steps)
        crossings = tuple(pair for pair in choice.crossings if spoilt.isdisjoint(along[pair]))
        choice = choice._replace(cuts=tuple(sorted(cuts)), crossings=crossings)
        if choice == graph.choice:
            break
    return graph


def _segments_of(router: CrossingRouter, crossing: SegmentPair) -> set[int]:
    route = router.route(crossing)
    return {*crossing, *(segment for segment, _ in (route.shared if route else []))}


def _with_continuations(
    router: CrossingRouter, graph: Graph, paths: list[list[DirectedSegment]]
) -> Choice:
    """Names the forks at which the automatic rule would take another arm."""

    def pair(one: DirectedSegment, other: DirectedSegment) -> SegmentPair:
        return min(one[0], other[0]), max(one[0], other[0])

    wanted = {pair(*steps) for path in paths for steps in pairwise(path)} & {
        pair(one.steps[0], other.steps[0])
        for outgoing in graph.outgoing.values()
        for one, other in combinations(outgoing, 2)
    }
    while True:
        taken = {
            pair(one.steps[-1], other.steps[0])
            for strand in tree_strands(graph)
            for one, other in pairwise(strand.half_edges)
        }
        named = tuple(sorted({*graph.choice.continuations, *(wanted - taken)}))
        if named == graph.choice.continuations:
            return graph.choice
        graph = Graph(router, graph.choice._replace(continuations=named))
