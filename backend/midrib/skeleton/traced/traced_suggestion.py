"""Builds a tracing's axis, and the suggestion that says what its file says."""

from midrib.choices import Structure
from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.from_skeleton import depths_in
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.strands import likeliest_root, rooted_components
from midrib.skeleton.network.suggestion import Suggestion
from midrib.skeleton.traced.drawing import axis_of_lines
from midrib.skeleton.traced.segments import segments_of
from midrib.skeleton.traced.traced_graph import TracedGraph


def traced_suggestion(tracing: TracedGraph, shape: Mask, structure: Structure) -> Suggestion:
    """The only doubts are the roots of those trees for which the file states none."""
    ends, lines, choice = segments_of(tracing)
    axis = axis_of_lines(ends, lines, depths_in(shape))
    if structure == "shape":
        return Suggestion(axis, Choice(choice.tips), [])
    if structure == "network":
        return Suggestion(axis, choice._replace(roots=()), [])
    graph = Graph(CrossingRouter(axis), choice)
    roots = sorted(
        likeliest_root(graph, _off_side_lines(graph, nodes)) if root is None else root
        for nodes, root in rooted_components(graph)
    )
    guessed = sorted(set(roots).difference(choice.roots))
    return Suggestion(axis, choice._replace(roots=tuple(roots)), guessed)


def _off_side_lines(graph: Graph, nodes: list[int]) -> list[int]:
    """A line that ends on the middle of another grows from it, so no root lies beyond that end."""
    beyond = []
    for node in nodes:
        if passing := {arm for pair in graph.continuations_at(node) for arm in pair}:
            beyond += [arm for arm in graph.outgoing[node] if arm not in passing]
    seen = set(beyond)
    for half_edge in beyond:  # The list grows during the loop.
        beyond += [each for each in half_edge.successors if each not in seen]
        seen.update(half_edge.successors)
    return sorted(set(nodes).difference(half_edge.end for half_edge in beyond)) or nodes
