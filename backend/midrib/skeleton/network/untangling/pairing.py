"""Pairs the strands that enter a bundle with those that leave it."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from scipy.linalg import solveh_banded

from midrib.skeleton.arrays import Ints
from midrib.skeleton.network.graph import HalfEdge, points_of
from midrib.skeleton.network.untangling.flow import Run
from midrib.skeleton.network.untangling.junctions import Junctions
from midrib.skeleton.network.untangling.outline import Outline

_WINDOW = 8  # widths before and after a bundle that count
_STIFFNESS = 3.0
_PLAY = 0.1  # widths that a strand may lie off the axis of a stroke that it has to itself
_SLACK = 1.0
_ABREAST_COST = 0.3
_PINCH = 1.25
_MAX_EXCESS = 0.5
_ROUNDS = 3
_SIDE = 0.2


class Pairing:
    """Swaps the tails of two strands wherever that makes them likelier.

    Strands bend little, and change sides only where the stroke narrows to the width of one.
    """

    def __init__(self, junctions: Junctions, outline: Outline) -> None:
        self._junctions, self._outline = junctions, outline
        self._places = junctions.graph.axis.points @ np.array([1, 1j])

    def improve(self, runs: list[Run]) -> None:
        sharing: dict[HalfEdge, list[Run]] = defaultdict(list)
        for run in runs:
            for arm in run.arms:
                sharing[arm].append(run)
        for arm in _ROUNDS * list(sharing):
            for one, other in combinations(sharing[arm], 2):
                i, j = one.arms.index(arm), other.arms.index(arm)
                if (
                    (i or j)
                    and one.arms[:i][-1:] != other.arms[:j][-1:]
                    and self._gain(one, i, other, j) > 0
                ):
                    for run, taker, start in (one, other, i), (other, one, j):
                        for later in run.arms[start + 1 :]:
                            sharing[later][sharing[later].index(run)] = taker
                    one.arms[i:], other.arms[j:] = other.arms[j:], one.arms[i:]
                    one.stop, other.stop = other.stop, one.stop

    def _gain(self, one: Run, i: int, other: Run, j: int) -> float:
        """Returns the gain of a swap, for two runs that meet at their arms `i` and `j`."""
        (a, c), (b, d) = self._parts(one, i), self._parts(other, j)
        common = min(len(c), len(d))
        common = int(np.argmax(np.append(c[:common] != d[:common], True)))
        step = max(round(self._junctions.width), 2)
        heads = [head[::-step][_WINDOW:0:-1] for head in (a, b)]
        tails = [tail[: common + _WINDOW * step : step] for tail in (c, d)]
        (ac, ad), (bc, bd) = ([self._bending(np.append(h, t)) for t in tails] for h in heads)

        places, reach = self._places, 2 * step

        def side(first: Ints, second: Ints, back: int) -> float:
            origin = places[first[0]]
            x, y = (places[p[min(reach, len(p) - 1)]] - origin for p in (first, second))
            u = origin - places[back]
            return float(np.sign(np.angle(x / (u or 1)) - np.angle(y / (u or 1))))

        entering = -side(a[::-1], b[::-1], c[min(reach, common - 1)])
        if common < min(len(c), len(d)):
            leaving = side(c[common - 1 :], d[common - 1 :], c[max(common - 1 - reach, 0)])
        elif len(c) == len(d):
            return 0
        else:
            longer = max(c, d, key=len)
            bulge = self._outline.bulge(longer, common - 1)
            leaving = float(np.clip(bulge / _SIDE, -1, 1)) * (1 if longer is d else -1)
        narrowest = np.percentile(self._outline.at_points[c[:common]], 5) / self._outline.usual
        excess = min(narrowest - _PINCH, _MAX_EXCESS)
        return float(ac + bd - ad - bc - _ABREAST_COST * excess * entering * leaving) - 1e-9

    def _parts(self, run: Run, index: int) -> tuple[Ints, Ints]:
        """Returns the run's points up to the start of one of its arms, and from there on."""
        behind = points_of(self._junctions.path_along(run.arms[: index + 1]))
        ahead = points_of(self._junctions.path_along(run.arms[index:]))
        return (
            behind[: len(behind) - run.arms[index].length],
            ahead[: len(ahead) - run.arms[-1].length + run.stop],
        )

    def _bending(self, points: Ints) -> float:
        """Returns the energy of a springy rod held to the axis, loosely where that is wide."""
        if len(points) < 4:
            return 0
        width = self._junctions.width
        line = (self._places[points] - self._places[points[0]]) / width
        slack = np.maximum(self._junctions.radii[points] / width - 0.5, 0)
        holds = _PLAY**2 / (_PLAY**2 + _SLACK * slack**2)
        # the bands of the squared second differences
        bands = np.repeat([[6.0], [-4], [1]], len(points), axis=1)
        bands[0, [0, -1]], bands[0, [1, -2]], bands[1, [0, -2]] = 1, 5, -2
        bands *= _STIFFNESS
        bands[0] += holds
        rod = solveh_banded(bands, holds * line, lower=True, check_finite=False)
        return float(np.vdot(holds * line, line - rod).real)
