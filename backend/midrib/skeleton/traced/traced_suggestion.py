"""Builds a tracing's axis, and the suggestion that says what its file says."""

from midrib.choices import Structure
from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.from_skeleton import depths_in
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.strands import roots_of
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
    roots = sorted(roots_of(Graph(CrossingRouter(axis), choice)))
    guessed = sorted(set(roots).difference(choice.roots))
    return Suggestion(axis, choice._replace(roots=tuple(roots)), guessed)
