"""Suggests the cuts, crossings and roots that the editor first shows for a network."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.spatial import KDTree

from midrib.choices import Structure
from midrib.skeleton.arrays import Mask, Tips
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_candidates import (
    MAX_CROSSING_COST,
    is_on_a_loop,
)
from midrib.skeleton.network.crossing_fit import fitted_candidates
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.crossings_from_strands import crossings_of
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.splitting import SplitAxis
from midrib.skeleton.network.strand_matching import match_strands
from midrib.skeleton.network.strands import roots_of
from midrib.skeleton.network.traced_strand import TracedStrand
from midrib.skeleton.network.tree_growth import TreeGrowth
from midrib.skeleton.network.uncrossed_tree import uncrossed_tree

_ROOT_CERTAINTY = 0.8


class Suggestion(NamedTuple):
    axis: Axis  # with a further node wherever a strand ends beside another
    choice: Choice
    doubts: list[int]  # the nodes at which it had to choose, the least sure first


def suggest(
    axis: Axis, shape: Mask, tips: Tips, structure: Structure, *, strands_cross: bool = True
) -> Suggestion:
    """Suggests markup from the directions and widths of the strands."""
    if structure == "shape":
        return Suggestion(axis, Choice(tips), [])
    graph = Graph(CrossingRouter(axis), Choice(tips))
    if structure == "network":
        return _as_network(graph, strands_cross)
    tree = _as_tree(graph, shape)
    return tree if strands_cross else tree._replace(choice=uncrossed_tree(tree.axis, tree.choice))


def suggest_from_tracing(
    axis: Axis, strands: Sequence[TracedStrand], structure: Structure
) -> Suggestion:
    """Suggests markup for an axis that was drawn from those strands.

    The only doubts are where the strands overlap.
    """
    tips = tuple(range(axis.tip_count))
    if structure == "shape":
        return Suggestion(axis, Choice(tips), [])
    axis = SplitAxis(
        axis, KDTree(axis.points).query([strand.points[-1] for strand in strands])[1]
    ).axis
    router = CrossingRouter(axis)
    paths = list(filter(None, match_strands(router, strands)))
    crossings = crossings_of(router, paths)
    choice = Choice(tips, crossings=crossings)
    if structure == "tree":
        used = {segment for path in paths for segment, _ in path}
        choice = choice._replace(cuts=_unused_loop_segments(Graph(router, choice), used))
        choice = _rooted(router, choice, [router.ends[path[0][0]][path[0][1]] for path in paths])
    firsts = (route.first for route in map(router.route, crossings) if route)
    return Suggestion(axis, choice, sorted({router.ends[s][side] for s, side in firsts}))


def _unused_loop_segments(graph: Graph, used: set[int]) -> tuple[int, ...]:
    """Finds the false loops that strands make by touching. No strand runs along these segments."""
    cut: set[int] = set()
    for half_edge in graph.branches:
        if used.isdisjoint(segment for segment, _ in half_edge.steps) and is_on_a_loop(
            half_edge, cut
        ):
            cut.add(half_edge.branch)
    segments = {segment for branch in cut for segment in graph.branches[branch].own_segments}
    return tuple(sorted(segments.intersection(AxisTree(graph.axis).loop_segments)))


def _as_network(graph: Graph, strands_cross: bool) -> Suggestion:
    cut, crossings, certainties = set[int](), [], {}
    for cost, nodes, pairs, neck in fitted_candidates(graph):
        if not (is_on_a_loop(neck, cut) if neck else strands_cross):
            continue
        certainties[nodes[0]] = abs(cost / MAX_CROSSING_COST - 1)
        if cost < MAX_CROSSING_COST and neck:
            cut.add(neck.branch)
        elif cost < MAX_CROSSING_COST:
            crossings += [sorted((one.steps[0][0], other.steps[0][0])) for one, other in pairs]
    choice = graph.choice._replace(
        cuts=tuple(
            sorted(segment for branch in cut for segment in graph.branches[branch].own_segments)
        ),
        crossings=tuple(sorted({(a, b) for a, b in crossings if a != b})),
    )
    return Suggestion(graph.axis, choice, sorted(certainties, key=certainties.__getitem__))


def _as_tree(graph: Graph, shape: Mask) -> Suggestion:
    growth = TreeGrowth(graph, shape)
    split = SplitAxis(
        graph.axis, [strand.points[-1] for strand in growth.strands if strand.trimmed_points]
    )
    strands = [
        split.steps(
            (step for half_edge in strand.half_edges for step in half_edge.steps),
            len(strand.points) - 1,
        )
        for strand in growth.strands
    ]
    cuts = (
        piece
        for half_edge in growth.bridges
        for segment in half_edge.own_segments
        for piece in split.pieces(segment)
    )
    router = CrossingRouter(split.axis)
    choice = Choice(graph.choice.tips, tuple(sorted(cuts)), crossings_of(router, strands))
    certainties = dict.fromkeys(growth.roots, _ROOT_CERTAINTY) | growth.certainties
    doubts = sorted(certainties, key=certainties.__getitem__)
    return Suggestion(split.axis, _rooted(router, choice, growth.roots), doubts)


def _rooted(router: CrossingRouter, choice: Choice, nodes: list[int]) -> Choice:
    """Roots each tree at the first of `nodes` that is one of its tips, or else at its likeliest."""
    tip_count = router.axis.tip_count
    given = tuple(node for node in nodes if node < tip_count)
    roots = roots_of(Graph(router, choice._replace(roots=given)))
    return choice._replace(roots=tuple(sorted(root for root in roots if root < tip_count)))
