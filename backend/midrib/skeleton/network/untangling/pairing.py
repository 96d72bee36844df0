"""Pairs the strands that enter a bundle with those that leave it.

Two strands in a bundle lie along its two edges, and can change sides only where it is narrowest.
Of the ways to pair them, the one that bends them least is the likeliest.
"""

from cmath import phase
from collections import defaultdict
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import zpbsv
from scipy.ndimage import uniform_filter1d

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.network.graph import HalfEdge, points_of
from midrib.skeleton.network.untangling.flow import Run
from midrib.skeleton.network.untangling.junctions import Junctions
from midrib.skeleton.network.untangling.outline import Outline

_WINDOW = 5  # widths before and after a bundle that count
_STIFFNESS = 8.0
_PLAY = 0.1  # widths that a strand may lie off the axis of a stroke that it has to itself
_EDGE_HOLD = 0.3  # how surely a strand lies at a bundle's edge, where a lone stroke has 1
_CROSSING_SHARE = 0.75  # Strands that meet cross more often than not, so their bending counts less.
_ROUNDS = 3

_Line = NDArray[np.complex128]


class Pairing:
    def __init__(self, junctions: Junctions, outline: Outline) -> None:
        self._junctions, self._outline = junctions, outline
        self._places = junctions.graph.axis.points @ np.array([1, 1j])
        self._width = max(round(junctions.width), 2)
        # The wider a stroke is, the less its axis says about the strands in it.
        slack = np.maximum(junctions.radii / self._width - 0.5, 0)
        self._holds = _PLAY**2 / (_PLAY**2 + slack**2)

    def improve(self, runs: list[Run]) -> None:
        """Swaps the tails of two runs wherever that makes them likelier."""
        sharing: dict[HalfEdge, list[Run]] = defaultdict(list)
        for run in runs:
            for arm in run.arms:
                sharing[arm].append(run)
        settled = set()
        for arm in _ROUNDS * list(sharing):
            for one, other in combinations(sharing[arm], 2):
                i, j = one.arms.index(arm), other.arms.index(arm)
                if one.arms[:i][-1:] == other.arms[:j][-1:]:
                    continue
                if _state(arm, one, other) not in settled and self._is_swap_better(
                    one, i, other, j
                ):
                    for run, taker, start in (one, other, i), (other, one, j):
                        for later in run.arms[start + 1 :]:
                            sharing[later][sharing[later].index(run)] = taker
                    one.arms[i:], other.arms[j:] = other.arms[j:], one.arms[i:]
                    one.stop, other.stop = other.stop, one.stop
                settled.add(_state(arm, one, other))

    def _is_swap_better(self, one: Run, i: int, other: Run, j: int) -> bool:
        """The two runs meet at their arms `i` and `j`."""
        (a, c), (b, d) = self._parts(one, i), self._parts(other, j)
        shorter, longer = sorted((c, d), key=len)
        count = int(np.argmax(np.append(shorter != longer[: len(shorter)], True)))
        if count == len(longer):
            return False
        shared, reach, has_end = c[:count], 2 * self._width, count == len(shorter)
        entry = -self._side(a[::-1], b[::-1], shared[min(reach, count - 1)])
        if has_end:
            exits = [1, -1]
        else:
            exits = [self._side(c[count - 1 :], d[count - 1 :], shared[max(count - reach, 0)])]
        to_edge, is_before = self._edges(longer, count, has_end)

        def bending(head: Ints, tail: Ints, side_in: int, side_out: int) -> float:
            sideways = to_edge * np.where(is_before, side_in, side_out)
            share = 1 if side_in == side_out else _CROSSING_SHARE
            return share * self._bending(head[:-1], shared, sideways, tail[count:])

        kept, swapped = (
            min(bending(first, c, side, out) + bending(second, d, -side, -out) for out in exits)
            for first, second, side in ((a, b, entry), (b, a, -entry))
        )
        return swapped < kept

    def _parts(self, run: Run, index: int) -> tuple[Ints, Ints]:
        """Returns the run's points up to the start of one of its arms, and from there on."""
        behind = points_of(self._junctions.path_along(run.arms[: index + 1]))
        ahead = points_of(self._junctions.path_along(run.arms[index:]))
        return (
            behind[: len(behind) - run.arms[index].length],
            ahead[: len(ahead) - run.arms[-1].length + run.stop],
        )

    def _side(self, one: Ints, other: Ints, behind: int) -> int:
        """Returns 1 if `one` forks off right of `other` as seen from `behind`, or else -1."""
        origin = self._places[one[0]]
        heading = origin - self._places[behind] or 1
        first, second = (
            phase((self._places[way[: 2 * self._width + 1][-1]] - origin) / heading)
            for way in (one, other)
        )
        return 1 if first > second else -1

    def _edges(self, points: Ints, count: int, has_end: bool) -> tuple[_Line, NDArray[np.bool_]]:
        """For a bundle on the first `count` points, gives the steps to the strand on its right.

        Also tells for each point whether it comes before the narrowest.
        """
        index, widths = np.arange(count), self._outline.widths[points[:count]]
        ahead, behind = (points.take(index + s, mode="clip") for s in (self._width, -self._width))
        right = 1j * np.exp(1j * np.angle(self._places[ahead] - self._places[behind]))
        # Where a strand ends, the bundle narrows for that reason.
        stop = max(count - has_end * self._width, 1)
        narrowest = uniform_filter1d(widths, self._width)[:stop].argmin()
        return right * np.maximum(widths - self._outline.usual, 0) / 2, index < narrowest

    def _bending(self, head: Ints, shared: Ints, sideways: _Line, tail: Ints) -> float:
        """Returns the energy of a springy rod that is held to a strand's course."""
        head, tail = head[-_WINDOW * self._width :], tail[: _WINDOW * self._width]
        points = np.concatenate([head, shared, tail])
        line, holds = self._places[points], self._holds[points]
        line[len(head) : len(head) + len(shared)] += sideways
        first, last = self._junctions.radii[shared[[0, -1]]].astype(int)
        between_forks = holds[len(head) : len(head) + max(len(shared) - last, 0)][first:]
        np.maximum(between_forks, _EDGE_HOLD, out=between_forks)
        step = self._width // 2
        count = len(points) // step
        line, holds = (
            each[: count * step].reshape(-1, step).sum(1) / step for each in (line, holds)
        )
        return _rod_energy(line - line[0], holds) if count >= 4 else 0


def _state(arm: HalfEdge, one: Run, other: Run) -> tuple[object, ...]:
    return arm, tuple(one.arms), one.stop, tuple(other.arms), other.stop


def _rod_energy(line: _Line, holds: Floats) -> float:
    # the bands of the squared second differences
    bands = np.repeat(_STIFFNESS * np.array([[6], [-4], [1]]), len(line), axis=1)
    bands[0, :2] = bands[0, :-3:-1] = _STIFFNESS, 5 * _STIFFNESS
    bands[1, 0] = bands[1, -2] = -2 * _STIFFNESS
    bands[0] += holds
    _, rod, _ = zpbsv(bands, holds * line, lower=1)  # `solveh_banded` takes ten times as long
    return float(np.vdot(holds * line, line - rod).real)
