"""Reads from a stroke's width how many strands it holds, and where one of them ends."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from midrib.skeleton.arrays import Mask
from midrib.skeleton.network.graph import HalfEdge
from midrib.skeleton.network.length_and_width import smoothed, widths_along
from midrib.skeleton.network.untangling.junctions import Junctions

_WIDER = 0.12  # k strands side by side are wider than k - 1 by this share of one
_NOISE = 0.3  # px
_SHOULDER_SPAN = 0.7  # widths
_MIN_SHOULDER = 0.08  # widths
_OVERLAP_COST = 0.02  # for each width of length that a strand runs unseen
_BUNDLE_GAIN = 0.2  # for each width of length that is too wide without it
_MAX_ABREAST = 4
_MOUTH_RADII = 1.1


class Stretch(NamedTuple):
    """A part of an arm, which stops where a strand may end."""

    stop: int  # the index of its last point in the arm
    costs: list[float]  # of the second strand in it, the third, and so on
    shoulder: float  # how far the outline stands out at its stop, in widths


class Outline:
    def __init__(self, junctions: Junctions, shape: Mask) -> None:
        self._junctions = junctions
        branches, axis = junctions.graph.branches, junctions.graph.axis
        points = np.hstack([branch.points for branch in branches])
        line = np.vstack([smoothed(axis.points[branch.points]) for branch in branches])
        widths = uniform_filter1d(widths_along(shape, line, junctions.radii[points]), 3)
        self.usual = float(np.percentile(widths, 35))
        # A node is a point of each of its segments, and a reversed branch names the other one.
        self.widths = np.zeros(len(axis.points))
        self.widths[np.hstack([branch.reverse.points[::-1] for branch in branches])] = widths
        self.widths[points] = widths

    def single_width(self, mains: list[list[HalfEdge]]) -> float:
        """Returns the width above which a stroke is a bundle: no branch is wider than its trunk."""
        trunks = (np.hstack([self.widths[arm.points] for arm in main]) for main in mains)
        return max(float(np.percentile(trunk[: len(trunk) // 2 + 1], 25)) for trunk in trunks)

    def stretches(self, arm: HalfEdge, single: float, follows_merge: bool) -> list[Stretch]:
        widths, unit = self.widths[arm.points], self._junctions.width
        first, last = (_MOUTH_RADII * self._junctions.radii[arm.points[[0, -1]]]).astype(int)
        last = arm.length - (last if arm.successors else int(1.6 * unit))
        clear = widths[first : max(last, first)]
        if not len(clear) or clear.max() < min(clear.min(), single) + _NOISE + _MIN_SHOULDER * unit:
            return [Stretch(arm.length, [_OVERLAP_COST * len(clear) / unit], 0)]
        # Two strands that close in on each other make a wedge. One that ends leaves a shoulder.
        span = int(_SHOULDER_SPAN * unit) + 1
        shoulders = np.zeros(len(widths))
        if len(clear) > span:
            index = np.arange(len(clear))
            around = clear.take([index - span, index + span], mode="clip").mean(axis=0)
            shoulders[first:last] = (clear - around - _NOISE) / unit
        # A junction's mouth flares like a shoulder, but few strands end there unless they merge.
        if not follows_merge:
            shoulders[: first + span] = 0
        if arm.successors:
            shoulders[max(last - span // 2, 0) :] = 0
        is_stop = (shoulders > _MIN_SHOULDER) & (shoulders == maximum_filter1d(shoulders, 2 * span))
        excess = (clear[:, None] - _NOISE) / single - _WIDER - np.arange(1, _MAX_ABREAST + 1)
        if len(wide := np.flatnonzero(excess[:, 0] > 0)):
            is_stop[first + wide[-1]] = True
        is_stop[0], is_stop[-1] = False, True
        costs = np.zeros((len(widths), _MAX_ABREAST))
        costs[first : first + len(clear)] = np.clip(-excess, -_BUNDLE_GAIN, _OVERLAP_COST) / unit
        stops = np.flatnonzero(is_stop)
        sums = np.add.reduceat(costs, [0, *stops[:-1]])
        return list(map(Stretch, stops.tolist(), sums.tolist(), shoulders[stops].tolist()))
