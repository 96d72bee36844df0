"""Suggests a tree's strands, by following each one through touches, crossings and overlaps."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from midrib.skeleton.arrays import Floats, Ints, Mask
from midrib.skeleton.network.crossing_candidates import MAX_CROSSING_COST, crossing_candidates
from midrib.skeleton.network.graph import Graph, HalfEdge, points_of
from midrib.skeleton.network.length_and_width import smoothed, widths_along
from midrib.skeleton.network.strands import best_continuation, downstream_lengths, roots_of

# A turn is 1 less the cosine. A strand may turn this much onto another, and this much off it.
_JOINING_TURN, _LEAVING_TURN = 1.0, 0.7
_TURN_PER_JUNCTION = 0.1  # Of two similar exits, this makes the nearer one win.
_MAX_SHARED = 40  # branches in a row
_HEADING_SPAN = 40  # px
_DOUBLE_WIDTH_RATIO, _DOUBLE_PIXELS = (
    1.15,
    0.5,
)  # two strands side by side are this much wider than one
_END_WIDTHS = 3  # in widths; the end of a single strand may be wider for this long
_BRIDGE_RADII = 2.5


@dataclass(frozen=True)
class GrownStrand:
    half_edges: list[HalfEdge]
    trimmed_points: int = 0  # It may end anywhere along another strand.

    @property
    def points(self) -> Ints:
        points = points_of(self.half_edges)
        return points[: len(points) - self.trimmed_points]


class TreeGrowth:
    """Grows the strands by order: each lateral reaches its end before any branches off it."""

    def __init__(self, graph: Graph, shape: Mask) -> None:
        self.strands: list[GrownStrand] = []
        self.bridges: list[HalfEdge] = []
        self.certainties: dict[int, float] = {}  # by node, from 0 to 1
        self._axis, self._shape = graph.axis, shape
        self._taken, self._dropped, self._reached = set[HalfEdge](), set[int](), set[int]()
        self._exits = {
            one.reverse: other
            for strain, _, pairs, neck in crossing_candidates(graph)
            for pair in (pairs if strain < MAX_CROSSING_COST and not neck else [])
            for one, other in (pair, pair[::-1])
        }
        self.roots = roots_of(graph)
        for root in self.roots:
            self._lengths = downstream_lengths(graph, root)
            self._reached.add(root)
            self._seeds = list(graph.outgoing[root])
            for seed in filter(self._is_free, self._seeds):
                if seed.start != root and seed.end in self._reached and self._is_short(seed):
                    self._dropped.add(seed.branch)
                    self.bridges.append(seed)
                    self._lower_certainty(seed.end, 0.5)
                else:
                    self.strands.append(self._grow(seed))

    def _is_free(self, half_edge: HalfEdge) -> bool:
        return not (
            half_edge in self._taken
            or half_edge.reverse in self._taken
            or half_edge.branch in self._dropped
        )

    def _is_short(self, half_edge: HalfEdge) -> bool:
        radii = np.sqrt(self._axis.depths[half_edge.points[[0, -1]]])
        return bool(half_edge.length <= _BRIDGE_RADII * radii.sum())

    def _lower_certainty(self, node: int, certainty: float) -> None:
        self.certainties[node] = min(max(certainty, 0), self.certainties.get(node, 1))

    def _grow(self, seed: HalfEdge) -> GrownStrand:
        run = [seed]
        while True:
            last = run[-1]
            self._taken.add(last)
            if last.end not in self._reached:
                self._reached.add(last.end)
                if not (
                    successors := [
                        half_edge for half_edge in last.successors if self._is_free(half_edge)
                    ]
                ):
                    return GrownStrand(run)
                self._seeds += successors
                run.append(
                    self._across(run, successors)
                    or best_continuation(run, successors, self._lengths)
                )
            elif passage := min(self._passages(run), key=lambda option: option[0], default=None):
                self._lower_certainty(last.end, 1 - passage[0] / _LEAVING_TURN)
                run += passage[1]
            else:
                strand = self._with_tail(run)
                # The longer it runs beside other strands, the less certain its end is.
                self._lower_certainty(last.end, 0.7 / (1 + len(strand.half_edges) - len(run)))
                return strand

    def _across(self, run: list[HalfEdge], successors: list[HalfEdge]) -> HalfEdge | None:
        """Returns the half-edge towards the far side of a simple crossing, if the run is at one.

        The direction of the shared stretch does not tell which exit belongs to which strand.
        """
        exits = [self._exits[half_edge] for half_edge in run[-2:] if half_edge in self._exits]
        half_edges = (
            half_edge
            for exit_edge in exits
            for half_edge in successors
            if exit_edge is half_edge or exit_edge in half_edge.successors
        )
        return next(half_edges, None)

    def _turn(self, run: list[HalfEdge], half_edge: HalfEdge) -> float:
        """Measures the turn from the run's heading before the bend at its last junction."""
        points = points_of(run[-8:])
        stop = len(points) - 1
        stop -= min(int(2 * np.sqrt(self._axis.depths[points[-1]])), len(points) // 3)
        behind, ahead = self._axis.points[points[[max(stop - _HEADING_SPAN, 0), stop]]]
        x, y = (ahead - behind) / (np.hypot(*(ahead - behind)) or 1)
        return float(min(1 - x * heading.x - y * heading.y for heading in half_edge.headings))

    def _alongside(self, run: list[HalfEdge]) -> list[list[HalfEdge]]:
        """Returns the paths that continue the run along other strands, in their direction."""
        paths: list[list[HalfEdge]] = [[]]
        seen = {run[0].start, *(half_edge.end for half_edge in run)}
        for path in paths:
            for half_edge in (path or run)[-1].successors:
                is_open = (
                    half_edge in self._taken
                    and half_edge.end not in seen
                    and len(path) < _MAX_SHARED
                )
                if is_open and self._turn(run + path, half_edge) < _JOINING_TURN:
                    seen.add(half_edge.end)
                    paths.append([*path, half_edge])
        return paths

    def _passages(self, run: list[HalfEdge]) -> Iterator[tuple[float, list[HalfEdge]]]:
        """Yields each path that runs along other strands and then leaves them, with its cost."""
        for path in self._alongside(run):
            for half_edge in filter(self._is_free, (path or run)[-1].successors):
                if (turn := self._turn(run + path, half_edge)) < _LEAVING_TURN:
                    yield turn + _TURN_PER_JUNCTION * len(path), [*path, half_edge]

    def _with_tail(self, run: list[HalfEdge]) -> GrownStrand:
        """Extends a run that has no exit, while the stroke is too wide for one strand."""
        path = max(
            self._alongside(run), key=lambda path: sum(half_edge.length for half_edge in path)
        )
        if not path:
            return GrownStrand(run)
        single = np.percentile(self._widths(run), 25)
        is_double = self._widths(path) > _DOUBLE_WIDTH_RATIO * single + _DOUBLE_PIXELS
        if not path[-1].successors:
            end = max(int(_END_WIDTHS * single), 1)
            if is_double[-2 * end : -end].all():
                return GrownStrand(run + path)
            is_double[-end:] = False
        trimmed_points = len(is_double) - 1 - int(np.flatnonzero(is_double).max(initial=0))
        while path and trimmed_points >= path[-1].length - 2:
            trimmed_points = max(trimmed_points - path.pop().length, 0)
        return GrownStrand(run + path, trimmed_points if path and trimmed_points > 2 else 0)

    def _widths(self, half_edges: list[HalfEdge]) -> Floats:
        points = points_of(half_edges)
        line, radii = smoothed(self._axis.points[points]), np.sqrt(self._axis.depths[points])
        widths: Floats = median_filter(widths_along(self._shape, line, radii), 5, mode="nearest")
        return widths
