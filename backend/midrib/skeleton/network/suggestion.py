"""Suggests the cuts, crossings and roots that the editor first shows for a network."""

from typing import NamedTuple

from midrib.choices import Structure
from midrib.skeleton.arrays import Mask, Tips
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_candidates import (
    MAX_CROSSING_COST,
    is_on_a_loop,
)
from midrib.skeleton.network.crossing_fit import fitted_candidates
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.uncrossed_tree import uncrossed_tree
from midrib.skeleton.network.untangling.untangle import untangle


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
    tree = Suggestion(*untangle(graph, shape))
    return tree if strands_cross else tree._replace(choice=uncrossed_tree(tree.axis, tree.choice))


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
