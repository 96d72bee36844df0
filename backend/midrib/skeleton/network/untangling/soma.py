"""Finds a tree's soma: a compact body that is much wider than all that leaves it."""

from dataclasses import dataclass, field

import numpy as np

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.network.graph import Graph, HalfEdge

# All lengths are in radii of the widest disc.
_BODY = 0.5  # The body is the axis as far as its discs are this wide.
_MAX_EXTENT = 3.5  # A longer body is a trunk or a bundle. A pyramidal cell's tapers this far.
_RIVAL_DISTANCE = 2.5  # Outside the body, a wide disc any nearer may be a lump of it.
_LUMP = 1.0  # A twig that ends this soon after the body marks a lump in its outline.
_MAX_DENDRITE = 0.45
_MAX_RIVAL = 0.5  # any disc elsewhere in the tree


@dataclass
class Soma:
    centre: int  # a point of the axis
    nodes: list[int] = field(default_factory=list)  # those in its body
    lumps: list[int] = field(default_factory=list)  # tips


def find_soma(graph: Graph, nodes: list[int]) -> Soma | None:
    """Returns the soma of the component with these nodes, if it has a clear one."""
    axis = graph.axis
    half_edges = [each for node in nodes for each in graph.outgoing[node] if not each.is_reversed]
    widest = max(half_edges, key=lambda half_edge: axis.depths[half_edge.points].max())
    peak = int(axis.depths[widest.points].argmax())
    soma, depth = Soma(widest.points[peak]), axis.depths[widest.points[peak]]
    radius = np.sqrt(depth)

    def radii_of(points: Ints) -> Floats:
        return np.sqrt(axis.depths[points] / max(depth, 1), dtype=float)

    body, dendrites, seen = [], [], {widest.branch}
    # each with the length that is left before a twig becomes a dendrite, or None in the body
    ways: list[tuple[HalfEdge, Ints, int | None]]
    ways = [(widest, widest.points[peak:], None), (widest.reverse, widest.points[peak::-1], None)]
    for half_edge, points, left in ways:
        if left is None:
            inside = int(np.argmax(np.append(radii_of(points) < _BODY, True)))
            body += points[:inside].tolist()
            if inside < len(points):
                left = inside + int(_LUMP * radius)
            else:
                soma.nodes.append(half_edge.end)
        if left is not None and left < len(points):
            dendrites.append(float(radii_of(points[left])))
        elif not half_edge.successors:
            soma.lumps.append(half_edge.end)
        else:
            for onward in (each for each in half_edge.successors if each.branch not in seen):
                seen.add(onward.branch)
                ways.append((onward, onward.points, left and left - len(points) + 1))

    # Only the widest discs count, or a tapering dendrite would draw the middle towards itself.
    middle = np.average(axis.points[body], axis=0, weights=axis.depths[body] ** 6.0 + 1)
    points = np.hstack([half_edge.points for half_edge in half_edges])
    reaches = np.where(np.isin(points, body), _MAX_EXTENT, _RIVAL_DISTANCE) * radius
    is_far = np.hypot(*(axis.points[points] - middle).T) > reaches
    if (
        not dendrites
        or max(dendrites) > _MAX_DENDRITE
        or radii_of(points[is_far]).max(initial=0) > _MAX_RIVAL
    ):
        return None
    # A junction near the middle saves a node.
    junctions = [graph.outgoing[node][0].points[0] for node in soma.nodes]
    candidates = np.array([*junctions, *body])
    distances = np.hypot(*(axis.points[candidates] - middle).T)
    distances[: len(junctions)] -= radius / 5
    soma.centre = int(candidates[distances.argmin()])
    return soma
