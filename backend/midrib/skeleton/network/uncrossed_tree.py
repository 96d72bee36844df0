"""Makes a suggested tree fit for strands that never cross."""

from scipy.cluster.hierarchy import DisjointSet

from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.strands import rooted_components


def uncrossed_tree(axis: Axis, choice: Choice) -> Choice:
    """Drops the crossings. A loop is then a touch, and is cut at its thinnest branch."""
    graph = Graph(CrossingRouter(axis), choice := choice._replace(crossings=()))
    joined, cuts = DisjointSet(graph.outgoing), set(choice.cuts)
    for branch in sorted(graph.branches, key=lambda branch: -axis.depths[branch.points].min()):
        if branch.length and not joined.merge(branch.start, branch.end):
            cuts.update(branch.own_segments)
    roots = sorted(
        graph.axis_nodes[root] for _, root in rooted_components(graph) if root is not None
    )
    return choice._replace(cuts=tuple(sorted(cuts)), roots=tuple(roots))
