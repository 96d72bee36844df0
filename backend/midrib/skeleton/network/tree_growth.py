"""Follows a tree's strands through the places where they touch, cross or run together."""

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
_TURN_A_JUNCTION = 0.1  # so that of two like ways off, the nearer is taken
_MOST_SHARED = 40  # branches in a row
_HEADING_SPAN = 40  # px
_DOUBLE, _DOUBLE_PIXELS = 1.15, 0.5  # two strands side by side are this much wider than one
_END_WIDTHS = 3  # a strand's last stretch may swell of itself
_BRIDGE_RADII = 2.5


@dataclass(frozen=True)
class GrownStrand:
    ways: list[HalfEdge]
    short_by: int = 0  # points; a strand may end beside another, anywhere along it

    @property
    def points(self) -> Ints:
        points = points_of(self.ways)
        return points[: len(points) - self.short_by]


class TreeGrowth:
    """Strands grow by order, so each lateral is followed to its end before any branches off it."""

    def __init__(self, graph: Graph, shape: Mask) -> None:
        self.strands: list[GrownStrand] = []
        self.bridges: list[HalfEdge] = []
        self.certainties: dict[int, float] = {}  # by node, from 0 to 1
        self._axis, self._shape = graph.axis, shape
        self._taken, self._dropped, self._reached = set[HalfEdge](), set[int](), set[int]()
        self._exits = {
            one.back: other
            for strain, _, pairs, neck in crossing_candidates(graph)
            for pair in (pairs if strain < MAX_CROSSING_COST and not neck else [])
            for one, other in (pair, pair[::-1])
        }
        self.roots = roots_of(graph)
        for root in self.roots:
            self._reach = downstream_lengths(graph, root)
            self._reached.add(root)
            self._seeds = list(graph.ways[root])
            for seed in filter(self._is_free, self._seeds):
                if seed.start != root and seed.end in self._reached and self._is_short(seed):
                    self._dropped.add(seed.branch)
                    self.bridges.append(seed)
                    self._doubt(seed.end, 0.5)
                else:
                    self.strands.append(self._grow(seed))

    def _is_free(self, way: HalfEdge) -> bool:
        return not (way in self._taken or way.back in self._taken or way.branch in self._dropped)

    def _is_short(self, way: HalfEdge) -> bool:
        radii = np.sqrt(self._axis.depths[way.points[[0, -1]]])
        return bool(way.length <= _BRIDGE_RADII * radii.sum())

    def _doubt(self, node: int, certainty: float) -> None:
        self.certainties[node] = min(max(certainty, 0), self.certainties.get(node, 1))

    def _grow(self, seed: HalfEdge) -> GrownStrand:
        run = [seed]
        while True:
            last = run[-1]
            self._taken.add(last)
            if last.end not in self._reached:
                self._reached.add(last.end)
                if not (onward := [way for way in last.onward if self._is_free(way)]):
                    return GrownStrand(run)
                self._seeds += onward
                run.append(self._across(run, onward) or best_continuation(run, onward, self._reach))
            elif passage := min(self._passages(run), key=lambda own: own[0], default=None):
                self._doubt(last.end, 1 - passage[0] / _LEAVING_TURN)
                run += passage[1]
            else:
                strand = self._with_tail(run)
                # The longer that it runs beside others, the less is known of where it ends.
                self._doubt(last.end, 0.7 / (1 + len(strand.ways) - len(run)))
                return strand

    def _across(self, run: list[HalfEdge], onward: list[HalfEdge]) -> HalfEdge | None:
        """At a plain crossing, the way to its far side. The shared run does not show which."""
        exits = [self._exits[way] for way in run[-2:] if way in self._exits]
        ways = (way for own in exits for way in onward if own is way or own in way.onward)
        return next(ways, None)

    def _turn(self, run: list[HalfEdge], way: HalfEdge) -> float:
        """From the run's heading before its last junction, whose pull would bend it."""
        points = points_of(run[-8:])
        stop = len(points) - 1
        stop -= min(int(2 * np.sqrt(self._axis.depths[points[-1]])), len(points) // 3)
        behind, ahead = self._axis.points[points[[max(stop - _HEADING_SPAN, 0), stop]]]
        x, y = (ahead - behind) / (np.hypot(*(ahead - behind)) or 1)
        return float(min(1 - x * sight.x - y * sight.y for sight in way.sights))

    def _alongside(self, run: list[HalfEdge]) -> list[list[HalfEdge]]:
        """The ways on from its end, along other strands and in their direction."""
        paths: list[list[HalfEdge]] = [[]]
        seen = {run[0].start, *(way.end for way in run)}
        for path in paths:
            for way in (path or run)[-1].onward:
                is_open = way in self._taken and way.end not in seen and len(path) < _MOST_SHARED
                if is_open and self._turn(run + path, way) < _JOINING_TURN:
                    seen.add(way.end)
                    paths.append([*path, way])
        return paths

    def _passages(self, run: list[HalfEdge]) -> Iterator[tuple[float, list[HalfEdge]]]:
        for path in self._alongside(run):
            for way in filter(self._is_free, (path or run)[-1].onward):
                if (turn := self._turn(run + path, way)) < _LEAVING_TURN:
                    yield turn + _TURN_A_JUNCTION * len(path), [*path, way]

    def _with_tail(self, run: list[HalfEdge]) -> GrownStrand:
        """With no way off, it goes as far as the stroke is too wide for one strand."""
        path = max(self._alongside(run), key=lambda path: sum(way.length for way in path))
        if not path:
            return GrownStrand(run)
        single = np.percentile(self._widths(run), 25)
        is_double = self._widths(path) > _DOUBLE * single + _DOUBLE_PIXELS
        if not path[-1].onward:
            end = max(int(_END_WIDTHS * single), 1)
            if is_double[-2 * end : -end].all():
                return GrownStrand(run + path)
            is_double[-end:] = False
        short_by = len(is_double) - 1 - int(np.flatnonzero(is_double).max(initial=0))
        while path and short_by >= path[-1].length - 2:
            short_by = max(short_by - path.pop().length, 0)
        return GrownStrand(run + path, short_by if path and short_by > 2 else 0)

    def _widths(self, ways: list[HalfEdge]) -> Floats:
        points = points_of(ways)
        line, radii = smoothed(self._axis.points[points]), np.sqrt(self._axis.depths[points])
        widths: Floats = median_filter(widths_along(self._shape, line, radii), 5, mode="nearest")
        return widths
