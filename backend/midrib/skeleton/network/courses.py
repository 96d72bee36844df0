"""Gives a strand's points and widths: a tracing's own, or those that are measured on a mask."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import binary_dilation
from scipy.spatial import KDTree

from midrib.skeleton.arrays import Floats, Ints, Mask
from midrib.skeleton.axis.graph import node_points
from midrib.skeleton.axis.traced_lines import TracedLines
from midrib.skeleton.network import length_and_width
from midrib.skeleton.network.crossing_routes import DirectedSegment
from midrib.skeleton.network.drawn_widths import drawn_points
from midrib.skeleton.network.graph import Graph, HalfEdge, points_of

_BUMP_RADII = 1.5


@dataclass(frozen=True)
class Course:
    """The way that one strand takes. A link joins a point to the next."""

    points: Floats  # N x 3 of (x, y, z)
    widths: Floats  # for each point; NaN where it was drawn, or a tracing states none
    is_clear: Mask  # for each point: its width can be relied on
    is_attachment: Mask  # for each link
    starts: Ints  # the point at which each of the strand's segments starts, then the last point
    # Of a tracing: the width at both ends of each link. Segments that meet may differ there.
    link_widths: Floats | None = None


def traced_course(lines: TracedLines, steps: list[DirectedSegment], is_drawn: Mask) -> Course:
    """`is_drawn` is as `drawn_links` gives it."""
    runs = [np.arange(*lines.offsets[s : s + 2])[:: 1 - 2 * side] for s, side in steps]
    counts = [len(run) - 1 for run in runs]
    points = np.concatenate([runs[0][:1], *(run[1:] for run in runs)])
    starts, radii = np.cumsum([0, *counts], dtype=np.int32), lines.radii[points]
    is_attachment = lines.is_attachment[[segment for segment, _ in steps]]
    link_starts = np.concatenate([run[:-1] for run in runs])
    link_widths = 2 * np.column_stack([lines.radii[link_starts], radii[1:]])
    is_link_drawn = is_drawn[np.maximum(link_starts, points[1:])]
    link_widths[is_link_drawn] = np.nan
    if is_link_drawn.any():  # a point keeps its radius if one of its links is the file's
        on_both_sides = np.pad(is_link_drawn, 1, mode="edge")
        radii[on_both_sides[:-1] & on_both_sides[1:]] = np.nan
    return Course(
        lines.points[points],
        2 * radii,
        ~np.isnan(radii),
        is_attachment.repeat(counts),
        starts,
        link_widths,
    )


class MaskCourses:
    def __init__(self, graph: Graph, shape: Mask, aspect: float, drawn: Mask | None) -> None:
        self._graph, self._shape, self._aspect, self._drawn = graph, shape, aspect, drawn

    def node_radii(self) -> Floats:
        """Returns the distance from each node of the axis to the background, unless it is drawn."""
        axis = self._graph.axis
        is_drawn = self._is_drawn[node_points(axis.ends, axis.offsets)]
        return np.where(is_drawn, np.nan, self._node_depths())

    def _node_depths(self) -> Floats:
        nodes, stretch = self._graph.axis.nodes, [1, self._aspect]
        if self._aspect == 1:
            return np.sqrt(nodes[:, 2], dtype=float)
        framed = np.pad(self._shape, 1)
        beside = np.argwhere(binary_dilation(framed) & ~framed)[:, ::-1] - 1
        radii: Floats = KDTree(beside * stretch).query(nodes[:, :2] * stretch)[0]
        return radii

    def of(self, half_edges: list[HalfEdge]) -> Course:
        """Smooths the strand as a whole, so that kinks at junctions add nothing to its length."""
        axis, points = self._graph.axis, points_of(half_edges)
        radii = np.sqrt(axis.depths[points], dtype=float)
        is_clear = length_and_width.away_from_junctions(self._is_width_unreliable[points], radii)
        line = length_and_width.centre_line(axis.points[points], radii, is_clear)
        widths = length_and_width.widths_along(self._shape, line, radii)
        if self._aspect != 1:
            widths *= length_and_width.width_factors(line, self._aspect)
        along = length_and_width.distances_along(line)
        if (is_read := is_clear & ~self._is_drawn[points]).any():
            widths = length_and_width.smoothed(np.interp(along, along[is_read], widths[is_read]))
        widths[self._has_no_width(points, is_clear)] = np.nan
        segments = np.array([segment for each in half_edges for segment, _ in each.steps])
        counts = axis.offsets[segments + 1] - axis.offsets[segments] - 1
        return Course(
            np.column_stack([line, np.zeros(len(line))]),
            widths,
            is_clear,
            np.zeros(len(line) - 1, np.bool_),
            np.cumsum([0, *counts], dtype=np.int32),
        )

    def _has_no_width(self, points: Ints, is_clear: Mask) -> Mask:
        """Near a junction or an end, a point goes by the nearest clear one.

        So a drawn branch gets no width from its parent, and takes none from it.
        """
        is_drawn = self._is_drawn[points]
        if self._drawn is None or not is_clear.any():
            return np.full(len(points), is_drawn.any())
        clear = np.flatnonzero(is_clear)
        is_near_drawn = np.interp(np.arange(len(points)), clear, is_drawn[clear]) >= 0.5
        x, y = self._graph.axis.points[points].T
        return np.asarray(is_near_drawn | self._drawn[y, x])

    @cached_property
    def _is_drawn(self) -> Mask:
        return drawn_points(self._graph.axis, self._drawn)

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
