"""Builds the graph of a choice. In it, strands that cross share no node."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Ints
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter, DirectedSegment
from midrib.skeleton.pruned_skeleton import kept_segments

# A half-edge's heading is measured at this distance from its junction: so many radii plus so many
# pixels.
_HEADING_RADII, _HEADING_PIXELS = 4, 8
_HEADING_JUNCTIONS = 3
_WIDTH_WEIGHT = 0.8

# each node's edges, with the side of the edge that it is on
_LinksByNode = dict[int, list[tuple[int, int]]]


class Edge(NamedTuple):
    segment: int
    nodes: list[int]
    is_shared: bool = False  # a copy of the segment, for a second strand


class Heading(NamedTuple):
    """A unit direction and the mean radius in that direction."""

    x: float
    y: float
    radius: float


@dataclass(eq=False)
class HalfEdge:
    """A branch, in one of its two directions."""

    graph: "Graph" = field(repr=False)
    branch: int
    start: int
    end: int
    steps: list[DirectedSegment]
    own_segments: list[int]  # without those that it shares with another strand
    length: int  # in steps from pixel to pixel
    reverse: "HalfEdge" = field(init=False, repr=False)

    @cached_property
    def points(self) -> Ints:
        """The indices of its points in `Axis.points`."""
        offsets = self.graph.axis.offsets
        runs = [np.arange(offsets[s], offsets[s + 1])[:: 1 - 2 * side] for s, side in self.steps]
        return np.concatenate([runs[0], *(run[1:] for run in runs[1:])]).astype(np.int32)

    @property
    def is_reversed(self) -> bool:
        return self is not self.graph.branches[self.branch]

    @property
    def successors(self) -> list["HalfEdge"]:
        """The other half-edges that leave its end."""
        return [
            half_edge
            for half_edge in self.graph.outgoing[self.end]
            if half_edge is not self.reverse
        ]

    @cached_property
    def headings(self) -> list[Heading]:
        """Its heading or, if it forks soon, the heading of each half-edge that it leads to."""
        axis, origin = self.graph.axis, self.points[0]
        ahead = self._ahead(_reach_at(axis, origin), _HEADING_JUNCTIONS)
        return [_heading(axis, origin, points, index) for points, index in ahead]

    def _ahead(self, reach: int, junctions: int) -> Iterator[tuple[Ints, int]]:
        if 2 * self.length < reach and junctions and (successors := self.successors):
            for half_edge in successors:
                yield from half_edge._ahead(reach - self.length, junctions - 1)
        else:
            yield self.points, min(reach, self.length)


def points_of(half_edges: list[HalfEdge]) -> Ints:
    return np.concatenate(
        [half_edges[0].points[:1], *(half_edge.points[1:] for half_edge in half_edges)]
    )


def heading_at_end(run: list[HalfEdge]) -> Heading:
    """Returns the heading from the end of a strand, looking back along the strand."""
    axis = run[-1].graph.axis
    reach = _reach_at(axis, origin := run[-1].points[-1])
    points = points_of(run[-reach:])[::-1]
    return _heading(axis, origin, points, min(reach, len(points) - 1))


def _reach_at(axis: Axis, point: int) -> int:
    return int(_HEADING_RADII * sqrt(axis.depths[point])) + _HEADING_PIXELS


def _heading(axis: Axis, origin: int, points: Ints, index: int) -> Heading:
    x, y = (axis.points[points[index]] - axis.points[origin]).tolist()
    radii = [sqrt(axis.depths[points[index * part // 4]]) for part in (2, 3, 4)]
    norm = sqrt(x * x + y * y) or 1
    return Heading(x / norm, y / norm, (radii[0] + radii[1] + radii[2]) / 3)


def continuation_cost(one: HalfEdge, other: HalfEdge) -> float:
    """Returns the cost of joining two half-edges that leave a node into one strand.

    It is 0 if they are straight and equally wide, and 1 at a right angle.
    """
    return heading_cost(one.headings, other.headings)


def heading_cost(ones: list[Heading], others: list[Heading]) -> float:
    return min(
        1
        + a.x * b.x
        + a.y * b.y
        + _WIDTH_WEIGHT * abs(a.radius - b.radius) / (a.radius + b.radius + 1)
        for a in ones
        for b in others
    )


class Graph:
    """The graph has the axis's nodes, followed by the extra nodes that crossings need."""

    def __init__(self, router: CrossingRouter, choice: Choice) -> None:
        self.axis, self.choice, self._router = router.axis, choice, router
        self.axis_nodes = list(range(len(self.axis.nodes)))  # the axis node that each node lies on
        is_kept = kept_segments(self.axis, choice.tips, choice.cuts, choice.roots)
        kept = np.flatnonzero(is_kept).tolist()
        self.breaks = {node for node in choice.breaks if node < len(self.axis_nodes)}
        self._stops = self.breaks | {node for node in choice.roots if node < len(self.axis_nodes)}
        self._continuations: dict[int, set[int]] = defaultdict(set)  # by segment, both ways
        for one, other in choice.continuations:
            self._continuations[one].add(other)
            self._continuations[other].add(one)
        self._edges = {segment: Edge(segment, router.ends[segment][:]) for segment in kept}
        self._next_edge = len(router.ends)
        passed, doubled = self._lift_crossings()
        self._duplicate_shared_ends(doubled, self._drop_abandoned(passed))
        self.branches: list[HalfEdge] = []
        # from each endpoint, junction, root and break
        self.outgoing: dict[int, list[HalfEdge]] = defaultdict(list)
        self._join_branches()

    def is_continuation(self, one: HalfEdge, other: HalfEdge) -> bool:
        """Whether the choice says that two half-edges which leave a node are one strand."""
        return other.steps[0][0] in self._continuations.get(one.steps[0][0], ())

    def continuations_at(self, node: int) -> list[tuple[HalfEdge, HalfEdge]]:
        """Returns those pairs of a node's arms, in order. A soma has too many arms to try all."""
        arms, places = self.outgoing[node], defaultdict(list)
        for place, arm in enumerate(arms):
            places[arm.steps[0][0]].append(place)
        pairs = sorted(
            (first, second)
            for first, arm in enumerate(arms)
            for segment in self._continuations.get(arm.steps[0][0], ())
            for second in places[segment]
            if first < second
        )
        return [(arms[first], arms[second]) for first, second in pairs]

    def _lift_crossings(self) -> tuple[set[int], list[tuple[DirectedSegment, int]]]:
        """Gives each crossing strand its own nodes, and its own copies of shared segments.

        Returns the segments that crossings only pass along, and the segment ends that two of them
        name.
        """
        claimed: set[DirectedSegment] = set()
        doubled: list[tuple[DirectedSegment, int]] = []
        passed: set[int] = set()
        for pair in self.choice.crossings:
            if not (route := self._router.route(pair)):
                continue
            along = [segment for segment, _ in route.shared]
            if not all(segment in self._edges for segment in (*pair, *along)):
                continue
            passed.update(along)
            node = first = self._new_node(*route.first)
            for segment, side in route.shared:
                self._share((segment, side), node, node := self._new_node(segment, 1 - side))
            for step, index in ((route.first, first), (route.last, node)):
                if step in claimed:
                    doubled.append((step, index))
                else:
                    claimed.add(step)
                    self._edges[step[0]].nodes[step[1]] = index
        return passed - {segment for segment, _ in claimed}, doubled

    def _duplicate_shared_ends(
        self, doubled: list[tuple[DirectedSegment, int]], links: _LinksByNode
    ) -> None:
        """Gives each strand its own end, where two start or end along the same segment."""
        for (segment, side), index in doubled:
            far = self._edges[segment].nodes[1 - side]
            is_end = len(links[far]) == 1
            self._share(
                (segment, side), index, self._new_node(segment, 1 - side) if is_end else far
            )

    def _new_node(self, segment: int, side: int) -> int:
        self.axis_nodes.append(self._router.ends[segment][side])
        return len(self.axis_nodes) - 1

    def _share(self, step: DirectedSegment, start: int, end: int) -> None:
        nodes = [end, start] if step[1] else [start, end]
        self._edges[self._next_edge] = Edge(step[0], nodes, is_shared=True)
        self._next_edge += 1

    def _links(self) -> _LinksByNode:
        links = defaultdict(list)
        for index, edge in self._edges.items():
            for side in (0, 1):
                links[edge.nodes[side]].append((index, side))
        return links

    def _drop_abandoned(self, passed: set[int]) -> _LinksByNode:
        """Removes shared segments that lead nowhere once every strand has its own copy."""
        links = self._links()
        nodes = [node for segment in sorted(passed) for node in self._edges[segment].nodes]
        for node in nodes:
            if len(links[node]) == 1 and links[node][0][0] in passed:
                index, side = links[node].pop()
                nodes.append(far := self._edges.pop(index).nodes[1 - side])
                links[far].remove((index, 1 - side))
        return links

    def _join_branches(self) -> None:
        links, seen = self._links(), set[int]()
        passed = {node for node in links if len(links[node]) == 2} - self._stops
        # A ring has no endpoint or junction to start from, so the second pass starts anywhere.
        for rings in (False, True):
            for start in sorted(node for node in links if (node in passed) == rings):
                for link in links[start]:
                    run, node = [], start
                    while link[0] not in seen:
                        seen.add(link[0])
                        run.append((self._edges[link[0]], link[1]))
                        node = run[-1][0].nodes[1 - link[1]]
                        if node in passed:
                            link = links[node][links[node][0][0] == link[0]]
                    if run:
                        self._add_branch(start, node, run)

    def _add_branch(self, start: int, end: int, run: list[tuple[Edge, int]]) -> None:
        steps = [(edge.segment, side) for edge, side in run]
        own_segments = [edge.segment for edge, _ in run if not edge.is_shared]
        length = sum(self._router.lengths[segment] for segment, _ in steps)
        backwards = [(segment, 1 - side) for segment, side in reversed(steps)]
        forward = HalfEdge(self, len(self.branches), start, end, steps, own_segments, length)
        forward.reverse = HalfEdge(
            self, forward.branch, end, start, backwards, own_segments[::-1], length
        )
        forward.reverse.reverse = forward
        self.branches.append(forward)
        self.outgoing[start].append(forward)
        self.outgoing[end].append(forward.reverse)
