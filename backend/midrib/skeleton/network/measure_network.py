"""A skeleton as measured branches and strands, in pixels. This is what is exported."""

from collections import Counter
from functools import cached_property

import numpy as np

from midrib.choices import Structure
from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network import length_and_width
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph, HalfEdge, points_of
from midrib.skeleton.network.results import (
    MeasuredBranch,
    MeasuredNetwork,
    MeasuredNode,
    MeasuredStrand,
)
from midrib.skeleton.network.strands import Strand, network_strands, tree_strands

_JUNCTION_SIZE = 2  # one junction can be several nodes, so many pixels apart
_BUMP_RADII = 1.5


def measure_network(
    axis: Axis, shape: Mask, choice: Choice, structure: Structure
) -> MeasuredNetwork:
    graph = Graph(CrossingRouter(axis), choice)
    strands = tree_strands(graph) if structure == "tree" else network_strands(graph)
    return _Measuring(graph, shape, strands).result


class _Measuring:
    def __init__(self, graph: Graph, shape: Mask, strands: list[Strand]) -> None:
        self._graph, self._shape, self._labels = graph, shape, dict(graph.choice.labels)
        self._same: dict[int, int] = {}  # for a node of a junction, the one that stands for it
        self._inner = {way.branch for way in graph.branches if self._absorbs(way)}
        self._numbers: dict[int, int] = {}
        self.result = MeasuredNetwork([], [], [])
        places: dict[int | None, int | None] = {None: None}
        for index, (ways, parent, order) in enumerate(strands):
            places[index] = places[parent]
            if not self._inner.issuperset(way.branch for way in ways):
                above, places[index] = places[parent], len(self.result.strands)
                if order is not None:
                    order = 0 if above is None else (self.result.strands[above].order or 0) + 1
                self._add_strand(ways, above, order)

    def _absorbs(self, way: HalfEdge) -> bool:
        start, end = self._junction(way.start), self._junction(way.end)
        is_inner = min(len(way.onward), len(way.back.onward)) > 1 and start != end
        if is_inner and way.length <= _JUNCTION_SIZE:
            self._same[end] = start
        return end in self._same

    def _junction(self, node: int) -> int:
        while node in self._same:
            node = self._same[node]
        return node

    def _number(self, node: int) -> int:
        if (node := self._junction(node)) not in self._numbers:
            self._numbers[node] = len(self.result.nodes)
            x, y, depth = self._graph.axis.nodes[self._graph.places[node]].tolist()
            self.result.nodes.append(MeasuredNode(x, y, depth**0.5))
        return self._numbers[node]

    @cached_property
    def _unclear(self) -> Mask:
        """For each point of the axis: whether it is a junction, or two strands have it."""
        graph, axis = self._graph, self._graph.axis
        uses = np.bincount(
            [segment for way in graph.branches for segment, _ in way.steps],
            minlength=len(axis.ends),
        )
        # A branch that was pruned or cut leaves its mouth in the shape. A mere bump has none.
        radii = np.sqrt(axis.nodes[axis.ends, 2].max(axis=1))
        has_mouth = (uses > 0) | (np.diff(axis.offsets) - 1 > _BUMP_RADII * (radii + 1))
        has_mouth[list(graph.choice.cuts)] = True
        degrees = np.bincount(axis.ends[has_mouth].flat, minlength=len(axis.nodes))
        unclear = np.repeat(uses > 1, np.diff(axis.offsets))
        unclear[axis.offsets[:-1]] |= degrees[axis.ends[:, 0]] > 2
        unclear[axis.offsets[1:] - 1] |= degrees[axis.ends[:, 1]] > 2
        return unclear

    def _add_strand(self, ways: list[HalfEdge], parent: int | None, order: int | None) -> None:
        """It is smoothed whole, so that its junctions put no kinks into its length."""
        axis, points = self._graph.axis, points_of(ways)
        line, radii = (
            length_and_width.smoothed(axis.points[points]),
            np.sqrt(axis.depths[points], dtype=float),
        )
        widths, along = (
            length_and_width.widths_along(self._shape, line, radii),
            length_and_width.distances_along(line),
        )
        is_clear = length_and_width.away_from_junctions(self._unclear[points], radii)
        if is_clear.any():
            widths = length_and_width.smoothed(np.interp(along, along[is_clear], widths[is_clear]))

        rows = [at for at, way in enumerate(ways) if way.branch not in self._inner]
        starts = np.cumsum([0, *(way.length for way in ways)])
        bounds = [0, *starts[rows[1:]], len(points) - 1]
        for at, first, last in zip(rows, bounds, bounds[1:], strict=False):
            own = slice(first, last + 1)
            clear = widths[own][is_clear[own]] if is_clear[own].any() else widths[own]
            nodes = self._number(ways[at].start), self._number(ways[at].end)
            label = self._label([ways[at]])
            self.result.branches.append(
                MeasuredBranch(nodes, line[own], clear, len(self.result.strands), label)
            )
        self.result.strands.append(MeasuredStrand(line, widths, parent, order, self._label(ways)))

    def _label(self, ways: list[HalfEdge]) -> str:
        """That of most of the labelled length."""
        lengths, offsets = Counter[str](), self._graph.axis.offsets
        for segment in (own for way in ways for own in way.own if own in self._labels):
            lengths[self._labels[segment]] += int(offsets[segment + 1] - offsets[segment])
        return max(sorted(lengths), key=lengths.__getitem__, default="")
