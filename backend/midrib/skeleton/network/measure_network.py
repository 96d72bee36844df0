"""Measures the branches and strands of a network's skeleton in pixels, for the exports."""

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
    MeasuredRoot,
    MeasuredStrand,
)
from midrib.skeleton.network.strands import Strand, network_strands, tree_strands

_JUNCTION_SIZE = 2  # px; nodes that are this close count as one junction
_BUMP_RADII = 1.5


def measure_network(
    axis: Axis, shape: Mask, choice: Choice, structure: Structure, aspect: float = 1
) -> MeasuredNetwork:
    """`aspect` is a pixel's height divided by its width."""
    graph = Graph(CrossingRouter(axis), choice)
    strands = tree_strands(graph) if structure == "tree" else network_strands(graph)
    return _NetworkMeasurer(graph, shape, strands, aspect).result


class _NetworkMeasurer:
    def __init__(self, graph: Graph, shape: Mask, strands: list[Strand], aspect: float) -> None:
        self._aspect = aspect
        self._graph, self._shape, self._labels = graph, shape, dict(graph.choice.labels)
        self._merged_into: dict[int, int] = {}  # the node that represents each merged node
        self._inner = {
            half_edge.branch for half_edge in graph.branches if self._merge_if_tiny(half_edge)
        }
        self._numbers: dict[int, int] = {}
        self._roots: dict[int, int] = {}
        self._points_at: list[dict[int, int]] = []  # for each strand, its point at each node
        self.result = MeasuredNetwork([], [], [], [])
        new_indices: dict[int | None, int | None] = {None: None}
        for index, (half_edges, parent, order) in enumerate(strands):
            new_indices[index] = new_indices[parent]
            if not self._inner.issuperset(half_edge.branch for half_edge in half_edges):
                above, new_indices[index] = new_indices[parent], len(self.result.strands)
                if order is not None:
                    order = 0 if above is None else (self.result.strands[above].order or 0) + 1
                self._add_strand(half_edges, above, order)

    def _merge_if_tiny(self, half_edge: HalfEdge) -> bool:
        start, end = self._junction(half_edge.start), self._junction(half_edge.end)
        is_inner = (
            min(len(half_edge.successors), len(half_edge.reverse.successors)) > 1 and start != end
        )
        if is_inner and half_edge.length <= _JUNCTION_SIZE:
            self._merged_into[end] = start
        return end in self._merged_into

    def _junction(self, node: int) -> int:
        while node in self._merged_into:
            node = self._merged_into[node]
        return node

    def _number(self, node: int) -> int:
        if (node := self._junction(node)) not in self._numbers:
            self._numbers[node] = len(self.result.nodes)
            x, y, depth = self._graph.axis.nodes[self._graph.axis_nodes[node]].tolist()
            self.result.nodes.append(MeasuredNode(x, y, depth**0.5))
        return self._numbers[node]

    def _root(self, node: int) -> int:
        if (junction := self._junction(node)) not in self._roots:
            self._roots[junction] = len(self.result.roots)
            x, y, depth = self._graph.axis.nodes[self._graph.axis_nodes[node]].tolist()
            self.result.roots.append(MeasuredRoot(x, y, 0, depth**0.5, is_soma=False))
        return self._roots[junction]

    def _fork(self, parent: int, node: int) -> int:
        points = self._points_at[parent]
        return points[node] if node in points else points[self._junction(node)]

    @cached_property
    def _is_width_unreliable(self) -> Mask:
        """Tells for each point of the axis whether it is a junction or lies on two strands."""
        graph, axis = self._graph, self._graph.axis
        uses = np.bincount(
            [segment for half_edge in graph.branches for segment, _ in half_edge.steps],
            minlength=len(axis.ends),
        )
        # A branch that was pruned or cut still widens the shape at its base. A small bump does not.
        radii = np.sqrt(axis.nodes[axis.ends, 2].max(axis=1))
        has_mouth = (uses > 0) | (np.diff(axis.offsets) - 1 > _BUMP_RADII * (radii + 1))
        has_mouth[list(graph.choice.cuts)] = True
        degrees = np.bincount(axis.ends[has_mouth].flat, minlength=len(axis.nodes))
        unreliable = np.repeat(uses > 1, np.diff(axis.offsets))
        unreliable[axis.offsets[:-1]] |= degrees[axis.ends[:, 0]] > 2
        unreliable[axis.offsets[1:] - 1] |= degrees[axis.ends[:, 1]] > 2
        return unreliable

    def _add_strand(
        self, half_edges: list[HalfEdge], parent: int | None, order: int | None
    ) -> None:
        """Smooths the strand as a whole, so that kinks at junctions add nothing to its length."""
        axis, points = self._graph.axis, points_of(half_edges)
        line, radii = (
            length_and_width.smoothed(axis.points[points]),
            np.sqrt(axis.depths[points], dtype=float),
        )
        widths, along = (
            length_and_width.widths_along(self._shape, line, radii),
            length_and_width.distances_along(line),
        )
        is_clear = length_and_width.away_from_junctions(self._is_width_unreliable[points], radii)
        if is_clear.any():
            widths = length_and_width.smoothed(np.interp(along, along[is_clear], widths[is_clear]))

        rows = [
            index
            for index, half_edge in enumerate(half_edges)
            if half_edge.branch not in self._inner
        ]
        starts = np.cumsum([0, *(half_edge.length for half_edge in half_edges)])
        bounds = [0, *starts[rows[1:]], len(points) - 1]
        for index, first, last in zip(rows, bounds, bounds[1:], strict=False):
            span = slice(first, last + 1)
            clear = widths[span][is_clear[span]] if is_clear[span].any() else widths[span]
            nodes = self._number(half_edges[index].start), self._number(half_edges[index].end)
            label = self._label([half_edges[index]])
            true_line = line[span] * (1, self._aspect)
            length = float(length_and_width.distances_along(true_line)[-1])
            chord = float(np.hypot(*(true_line[-1] - true_line[0])))
            self.result.branches.append(
                MeasuredBranch(
                    nodes, line[span], clear, len(self.result.strands), label, length, length, chord
                )
            )
        start = half_edges[0].start
        passed = dict(
            zip([start, *(each.end for each in half_edges)], starts.tolist(), strict=True)
        )
        self._points_at.append({self._junction(node): at for node, at in passed.items()} | passed)
        labels = [
            self._labels.get(segment, "")
            for half_edge in half_edges
            for segment, _ in half_edge.steps
            for _ in range(axis.offsets[segment + 1] - axis.offsets[segment] - 1)
        ]
        self.result.strands.append(
            MeasuredStrand(
                line,
                widths,
                parent,
                order,
                self._label(half_edges),
                z=np.zeros(len(line)),
                labels=(labels[0] if labels else "", *labels),
                fork=None if parent is None else self._fork(parent, start),
                root=self._root(start) if order == 0 else None,
                is_traced=False,
                is_attached=False,
            )
        )

    def _label(self, half_edges: list[HalfEdge]) -> str:
        """Returns the label that covers the most length."""
        lengths, offsets = Counter[str](), self._graph.axis.offsets
        for segment in (
            segment
            for half_edge in half_edges
            for segment in half_edge.own_segments
            if segment in self._labels
        ):
            lengths[self._labels[segment]] += int(offsets[segment + 1] - offsets[segment])
        return max(sorted(lengths), key=lengths.__getitem__, default="")
