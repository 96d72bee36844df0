"""Finds what keeps a choice from being a tree: its loops and its loose parts."""

from collections import defaultdict
from typing import NamedTuple

from midrib.skeleton.axis.tree import node_components
from midrib.skeleton.network.graph import Graph, HalfEdge
from midrib.skeleton.network.strands import rooted_components


class TreeFaults(NamedTuple):
    loops: list[HalfEdge]  # for each loop, one branch whose removal would open it
    loose_parts: list[list[int]]  # the nodes of each, as the graph numbers them

    @property
    def total(self) -> int:
        return len(self.loops) + len(self.loose_parts)


def tree_faults(graph: Graph) -> TreeFaults:
    return TreeFaults(_closing_branches(graph), _loose_parts(graph))


def _closing_branches(graph: Graph) -> list[HalfEdge]:
    """A root and its copies count as one node, so two strands from it that meet make a loop."""
    roots, on_axis = set(graph.choice.roots), graph.axis_nodes
    merged = {node: on_axis[node] if on_axis[node] in roots else node for node in graph.outgoing}
    outgoing = defaultdict[int, list[HalfEdge]](list)
    for node in sorted(merged):
        outgoing[merged[node]] += graph.outgoing[node]
    closing, reached, met = [], set[int](), set[int]()
    for first in graph.branches:
        nodes = [] if merged[first.start] in reached else [merged[first.start]]
        reached.update(nodes)
        for node in nodes:
            for half_edge in outgoing[node]:
                if half_edge.branch in met or not half_edge.length:  # a lone pixel is no loop
                    continue
                met.add(half_edge.branch)
                if (end := merged[half_edge.end]) in reached:
                    closing.append(half_edge)
                else:
                    reached.add(end)
                    nodes.append(end)
    return closing


def _loose_parts(graph: Graph) -> list[list[int]]:
    """Returns the components that have no root, although the axis joins them to another.

    Where none of those that the axis joins has a root, the longest counts as the tree.
    """
    pieces = node_components(graph.axis)
    rooted, unrooted = set[int](), defaultdict[int, list[list[int]]](list)
    for nodes, root in rooted_components(graph):
        piece = pieces[graph.axis_nodes[nodes[0]]]
        if root is None:
            unrooted[piece].append(nodes)
        else:
            rooted.add(piece)

    def length(nodes: list[int]) -> int:
        return sum(half_edge.length for node in nodes for half_edge in graph.outgoing[node])

    for piece in unrooted.keys() - rooted:
        unrooted[piece].remove(max(unrooted[piece], key=length))
    return sorted(nodes for parts in unrooted.values() for nodes in parts)
