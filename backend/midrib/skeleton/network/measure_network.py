"""Measures the branches and strands of a network's skeleton in pixels, for the exports."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from math import nan
from typing import NamedTuple

import numpy as np

from midrib.choices import Structure
from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.axis.graph import Axis, node_points
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.courses import Course, MaskCourses, traced_course
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.drawn_widths import drawn_links
from midrib.skeleton.network.graph import Graph, HalfEdge
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.network.results import (
    MeasuredBranch,
    MeasuredNetwork,
    MeasuredNode,
    MeasuredRoot,
    MeasuredStrand,
)
from midrib.skeleton.network.strands import Strand, components, network_strands, tree_strands
from midrib.skeleton.network.untangling.soma import find_soma
from midrib.skeleton.traced.traced_graph import FIRST_FORK

_JUNCTION_SIZE = 2  # px; on a mask, nodes that are this close count as one junction
_TRACED_JUNCTION_SIZE = 3 * FIRST_FORK  # a step to such a fork may start beside the line


def measure_network(
    axis: Axis,
    shape: Mask,
    choice: Choice,
    structure: Structure,
    aspect: float = 1,
    drawn: Mask | None = None,
) -> MeasuredNetwork:
    """`aspect` is a pixel's height divided by its width. No width is read on `drawn` pixels."""
    graph = Graph(CrossingRouter(axis), choice)
    strands = tree_strands(graph) if structure == "tree" else network_strands(graph)
    return _NetworkMeasurer(graph, shape, strands, aspect, drawn).result


class _Row(NamedTuple):
    """The stretch of a strand that becomes one measured branch."""

    first: int  # the first of the strand's segments that it has
    nodes: tuple[int, int]  # their numbers in the result
    label: str


class _NetworkMeasurer:
    def __init__(
        self, graph: Graph, shape: Mask, strands: list[Strand], aspect: float, drawn: Mask | None
    ) -> None:
        self._graph, self._lines, self._labels = graph, graph.axis.lines, dict(graph.choice.labels)
        self._mask_courses = MaskCourses(graph, shape, aspect, drawn)
        self._is_link_drawn = drawn_links(self._lines, drawn) if self._lines else np.zeros(0, bool)
        self._stretch = np.array([1, aspect, 1])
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
        arms = len(half_edge.successors), len(half_edge.reverse.successors)
        if self._lines:
            length = sum(self._segment_sizes[segment] for segment, _ in half_edge.steps)
            is_tiny = max(arms) > 1 and 0 < length < _TRACED_JUNCTION_SIZE
        else:
            is_tiny = min(arms) > 1 and half_edge.length <= _JUNCTION_SIZE
        if is_tiny and start != end:
            self._merged_into[end] = start
        return end in self._merged_into

    def _junction(self, node: int) -> int:
        while node in self._merged_into:
            node = self._merged_into[node]
        return node

    @cached_property
    def _places(self) -> list[list[float]]:
        """x, y, z and the radius of each node of the axis."""
        axis, lines = self._graph.axis, self._lines
        if not lines:
            nodes = zip(axis.nodes.tolist(), self._mask_courses.node_radii().tolist(), strict=True)
            return [[x, y, 0, radius] for (x, y, _), radius in nodes]
        index = node_points(axis.ends, lines.offsets)
        # A node that only drawn links reach has no radius of the file's.
        is_own = ~self._is_link_drawn[
            [np.minimum(lines.offsets[:-1] + 1, lines.offsets[1:] - 1), lines.offsets[1:] - 1]
        ].T
        radii = np.where(np.isin(range(len(index)), axis.ends[is_own]), lines.radii[index], nan)
        places: list[list[float]] = np.column_stack([lines.points[index], radii]).tolist()
        for node, radius in lines.somas.items():
            places[node][3] = radius
        return places

    def _number(self, node: int) -> int:
        if (node := self._junction(node)) not in self._numbers:
            self._numbers[node] = self._add_node(self._graph.axis_nodes[node])
        return self._numbers[node]

    def _add_node(self, axis_node: int) -> int:
        x, y, _, radius = self._places[axis_node]
        self.result.nodes.append(MeasuredNode(x, y, radius))
        return len(self.result.nodes) - 1

    def _root(self, node: int) -> int:
        if (junction := self._junction(node)) not in self._roots:
            self._roots[junction] = len(self.result.roots)
            x, y, z, radius = self._places[self._graph.axis_nodes[node]]
            self.result.roots.append(MeasuredRoot(x, y, z, radius, node in self._soma_nodes))
        return self._roots[junction]

    @cached_property
    def _soma_nodes(self) -> set[int]:
        graph, lines = self._graph, self._lines
        if lines:
            return {node for node, on_axis in enumerate(graph.axis_nodes) if on_axis in lines.somas}
        somas = (find_soma(graph, nodes) for nodes in components(graph))
        return {node for soma in somas if soma for node in soma.nodes}

    def _fork(self, parent: int, node: int) -> int:
        points = self._points_at[parent]
        return points[node] if node in points else points[self._junction(node)]

    def _add_strand(
        self, half_edges: list[HalfEdge], parent: int | None, order: int | None
    ) -> None:
        steps = [step for half_edge in half_edges for step in half_edge.steps]
        course = (
            traced_course(self._lines, steps, self._is_link_drawn)
            if self._lines
            else self._mask_courses.of(half_edges)
        )
        if self._lines:  # A soma along a strand keeps its size in the exports of trees.
            for (segment, side), at in zip(steps, course.starts[1:], strict=True):
                if (node := self._graph.axis.ends[segment, 1 - side]) in self._lines.somas:
                    course.widths[at] = 2 * self._lines.somas[node]
        rows = list(self._rows(half_edges))
        bounds = [0, *(course.starts[row.first] for row in rows[1:]), course.starts[-1]]
        for row, first, last in zip(rows, bounds, bounds[1:], strict=False):
            self._add_branch(course, row, first, last)

        # The attachments with which a strand starts are no part of its line.
        skipped = int(np.append(course.is_attachment, False).argmin())
        start = half_edges[0].start
        at_nodes = course.starts[np.cumsum([len(each.steps) for each in half_edges])] - skipped
        passed = {start: -skipped} | {
            half_edge.end: at for half_edge, at in zip(half_edges, at_nodes.tolist(), strict=True)
        }
        self._points_at.append({self._junction(node): at for node, at in passed.items()} | passed)
        fork = None if parent is None else self._fork(parent, start)
        labels = np.array([row.label for row in rows], object)
        of_links = labels.repeat(np.diff(bounds))[skipped:].tolist()
        self.result.strands.append(
            MeasuredStrand(
                course.points[skipped:, :2],
                course.widths[skipped:],
                parent,
                order,
                self._label([segment for each in half_edges for segment in each.own_segments]),
                z=course.points[skipped:, 2],
                labels=(of_links[0] if of_links else labels[-1], *of_links),
                fork=fork and max(fork, 0),
                root=self._root(start) if order == 0 else None,
                is_traced=bool(self._lines),
                is_attached=skipped > 0 or (fork or 0) < 0,
                is_after_gap=np.append(False, course.is_attachment[skipped:]),
            )
        )

    def _rows(self, half_edges: list[HalfEdge]) -> Iterator[_Row]:
        """Gives a row for each branch. A traced branch is divided where its label changes."""
        first = 0
        for half_edge in half_edges:
            if half_edge.branch not in self._inner:
                owned, start, at = set(half_edge.own_segments), self._number(half_edge.start), 0
                for stop in (*self._label_changes(half_edge, owned), len(half_edge.steps)):
                    if stop < len(half_edge.steps):
                        segment, side = half_edge.steps[stop]
                        end = self._add_node(self._graph.axis.ends[segment, side])
                    else:
                        end = self._number(half_edge.end)
                    segments = [s for s, _ in half_edge.steps[at:stop] if s in owned]
                    yield _Row(first + at, (start, end), self._label(segments))
                    start, at = end, stop
            first += len(half_edge.steps)

    def _label_changes(self, half_edge: HalfEdge, owned: set[int]) -> list[int]:
        if not self._lines:
            return []
        labelled = [
            (at, self._labels.get(segment))
            for at, (segment, _) in enumerate(half_edge.steps)
            if segment in owned and not self._lines.is_attachment[segment]
        ]
        return [at for (_, before), (at, label) in pairwise(labelled) if label != before]

    def _add_branch(self, course: Course, row: _Row, first: int, last: int) -> None:
        first += int(np.append(course.is_attachment[first:last], False).argmin())
        span = slice(first, last + 1)
        points, widths, is_clear = course.points[span], course.widths[span], course.is_clear[span]
        moves = np.diff(points, axis=0) * self._stretch
        moves[is_attachment := course.is_attachment[first:last]] = 0
        chord = float(np.linalg.norm(moves.sum(axis=0)))
        lengths = np.linalg.norm(moves, axis=1)
        if course.link_widths is not None:
            # A file's points are not evenly spaced, so each counts by the length beside it.
            at_ends = course.link_widths[first:last]
            links, sides = np.nonzero(~np.isnan(at_ends) & ~is_attachment[:, None])
            widths = at_ends[links, sides]
            mean_width = _weighted_mean(widths, lengths[links])
        else:
            at_ends, has_width = np.column_stack([widths[:-1], widths[1:]]), ~np.isnan(widths)
            widths = widths[
                is_clear & has_width if is_clear.any() else np.full(len(widths), has_width.all())
            ]
            mean_width = float(widths.mean()) if len(widths) else nan
        measured_shares = (~np.isnan(at_ends)).mean(axis=1) * bool(len(widths))
        self.result.branches.append(
            MeasuredBranch(
                row.nodes,
                points[:, :2],
                widths,
                len(self.result.strands),
                row.label,
                length=float(lengths.sum()),
                projected_length=float(np.linalg.norm(moves[:, :2], axis=1).sum()),
                chord=chord,
                mean_width=mean_width,
                measured_length=float((lengths * measured_shares).sum()),
            )
        )

    @cached_property
    def _segment_sizes(self) -> list[float]:
        """The length of each traced segment, or the pixels of each segment of a mask."""
        if not (lines := self._lines):
            return [float(count) for count in np.diff(self._graph.axis.offsets)]
        along = distances_along(lines.points)
        lengths = along[lines.offsets[1:] - 1] - along[lines.offsets[:-1]]
        sizes: list[float] = np.where(lines.is_attachment, 0, lengths).tolist()
        return sizes

    def _label(self, segments: list[int]) -> str:
        """Returns the label that covers the most length."""
        sizes = defaultdict[str, float](float)
        lines = self._lines
        for segment in [s for s in segments if not (lines and lines.is_attachment[s])] or segments:
            if segment in self._labels:
                sizes[self._labels[segment]] += self._segment_sizes[segment]
        return max(sorted(sizes), key=sizes.__getitem__, default="")


def _weighted_mean(values: Floats, weights: Floats) -> float:
    if weights.any():
        return float(values @ weights / weights.sum())
    return float(values.mean()) if len(values) else nan
