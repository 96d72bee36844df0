"""A scripted person who sees the true centre lines, and traces or corrects them with few clicks.

They always do what mends the most pixels for each click: trace the route with the most missing
centre line, through any junctions, or delete the strand with the most wrong centre line.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from benchmarks.support.line_graph import LineGraph
from benchmarks.support.trace_tool import ZOOM, TraceTool
from midrib.evaluation.detection.centre_lines import TOLERANCE, score_lines
from midrib.evaluation.kernels.thinning import thin
from midrib.skeleton.arrays import Floats, Ints, Mask

MISS = 3 / ZOOM  # the standard deviation of a click from its aim, in x and in y
_DETOUR = 0.02  # what a pixel that is traced already takes from a route's worth
_STRAYS = 0.05  # the share of a live path that may be wrong, or of its route that it may miss
_SHORTER = 0.75  # if the live path is wrong, the pointer comes back to this share of the way
_SHORTEST = 5  # px
_CLICKS_PER_ROUTE = 3  # as they expect it: two ends, and a click to finish
_STRANDS_LOOKED_AT = 6  # before each deletion


class Effort(NamedTuple):
    clicks: int
    deletions: int  # among the clicks
    first_f1: float
    f1: float


def is_near(points: Floats, others: KDTree) -> Mask:
    return np.asarray(others.query(points, distance_upper_bound=TOLERANCE + 1)[0] <= TOLERANCE)


class ScriptedTracer:
    def __init__(self, tool: TraceTool, truth: Mask, seed: int) -> None:
        self._tool, self._random = tool, np.random.default_rng(seed)
        self._true_lines = thin(truth)
        self.truth = LineGraph(self._true_lines)
        # Each place gets a few tries, so that one which the tool cannot mend does not stop them.
        self._tries = np.zeros(len(self.truth.points), np.int32)
        self._spared = np.zeros(truth.shape, np.bool_)

    def beside(self, point: Floats) -> Floats:
        return np.asarray(point + self._random.normal(0, MISS, 2))

    def work(self, goal: float) -> Effort:
        """Goes on until the F1 reaches the goal, or nothing is left to try."""
        scores, deletions = [], 0
        while True:
            lines = thin(self._tool.mask())
            scores.append(score_lines(lines, self._true_lines).f1)
            if scores[-1] >= goal:
                break
            traced = LineGraph(lines)
            is_missing = ~is_near(self.truth.points, traced.tree) & (self._tries < 3)
            route = self.truth.richest_route(np.where(is_missing, 1, -_DETOUR))
            gain = np.count_nonzero(is_missing[route]) / _CLICKS_PER_ROUTE
            if (point := self._best_deletion(traced, gain)) is not None:
                self._tool.delete(point)
                deletions += 1
            elif gain:
                self._tries[route] += is_missing[route]
                self._trace(route, is_missing, traced.tree)
            else:
                break
        return Effort(self._tool.clicks, deletions, scores[0], scores[-1])

    def _best_deletion(self, traced: LineGraph, least_gain: float) -> Floats | None:
        """They point at the longest wrong pieces, and see what a click would delete."""
        x, y = traced.points.T.astype(int)
        is_wrong = ~is_near(traced.points, self.truth.tree)
        pieces = traced.pieces(is_wrong)
        while True:
            sizes = np.bincount(pieces, is_wrong & ~self._spared[y, x], 1)
            longest = [n for n in np.argsort(-sizes)[:_STRANDS_LOOKED_AT] if sizes[n] > least_gain]
            best, most = None, least_gain
            for piece in longest:
                pixels = np.flatnonzero((pieces == piece) & ~self._spared[y, x])
                point = self.beside(traced.points[self._random.choice(pixels)])
                strand = self._tool.strand_at(point)
                goes = np.zeros_like(is_wrong) if strand is None else strand[y, x]
                gain = int(np.count_nonzero(goes & is_wrong) - np.count_nonzero(goes & ~is_wrong))
                if gain > most:
                    best, most = point, gain
                elif gain <= 0:
                    spared = pixels[goes[pixels]] if goes[pixels].any() else pixels
                    self._spared[y[spared], x[spared]] = True
            if best is not None or least_gain or not longest:
                return best

    def _trace(self, route: Ints, is_missing: Mask, traced: KDTree) -> None:
        """Each click goes as far along the route as the live path is right."""
        missing = np.flatnonzero(is_missing[route])
        route = route[missing[0] : missing[-1] + 1]
        points, is_wanted = self.truth.points[route], is_missing[route]
        # They join a route to the strand that it leaves, and end there, which saves a click.
        for _ in range(2):
            points, is_wanted = points[::-1], is_wanted[::-1]
            gap, nearest = traced.query(points[-1])
            if gap <= TOLERANCE + 1.5:
                points, is_wanted = (
                    np.vstack([points, traced.data[nearest]]),
                    np.append(is_wanted, False),
                )
        if not is_wanted[0]:
            points, is_wanted = points[::-1], is_wanted[::-1]

        at, goes_on = 0, False
        while at < len(points) - 1 or not at:
            if not goes_on:
                goes_on = self._tool.click(self.beside(points[at]))
            steps, point, is_straight = self._farthest(points[at:], is_wanted[at:], traced)
            goes_on = self._tool.click(point, straight=is_straight)
            at += max(steps, 1)
            if not is_wanted[at + 1 :].any():
                break
            if not goes_on:  # they begin again where the route leaves what is traced
                at += max(int(is_wanted[at:].argmax()) - TOLERANCE, 0)
        if goes_on:
            self._tool.end()

    def _farthest(
        self, points: Floats, is_wanted: Mask, traced: KDTree
    ) -> tuple[int, Floats, bool]:
        """Returns how many steps the next click gains, where it is, and whether Shift is held."""
        steps = len(points) - 1
        while True:
            point, wanted = self.beside(points[steps]), points[: steps + 1][is_wanted[: steps + 1]]
            for is_straight in (False, True):
                path = self._tool.aim(point, straight=is_straight)
                is_stray = ~is_near(path, self.truth.tree) & ~is_near(path, traced)
                faults = is_stray.sum() + np.count_nonzero(~is_near(wanted, KDTree(path)))
                if faults <= 1 + _STRAYS * len(wanted):
                    return steps, point, is_straight
            if steps <= _SHORTEST:
                return steps, point, True
            steps = int(steps * _SHORTER)
