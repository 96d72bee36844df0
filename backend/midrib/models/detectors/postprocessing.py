"""Turns a predicted shape into a skeleton: its axis, with the tips that a map supports."""

from dataclasses import dataclass

import numpy as np

from midrib.evaluation.detection.graphs import DetectedTarget, components, without_spurs
from midrib.skeleton.arrays import Floats, Mask, Singles, Tips
from midrib.skeleton.pruning.shape_analysis import ShapeAnalysis, analyse
from midrib.skeleton.shapes.cleaning import without_noise

# The shape's threshold is a little over 0.5, which keeps two legs from merging. The excess is a
# share of the way to the map's peak, since a briefly trained model has no high values.
_OVER_HALF = 0.2
_STRENGTHS = np.linspace(1, 0.05, 20)
_DEMAND = 0.5  # what a branch must average on the map, to have the strength 1
# The cost of a tip, and its bonus if AutoSke would keep it. The unit is the evidence along a line
# of value 1 that is as long as the picture's diagonal.
_TIP_COST, _AUTOSKE_CREDIT = 0.005, 0.0075
_FULL_SIZE = 0.45  # of the largest part's area. A smaller part is weaker, as the root of its area.
_MAX_PARTS = 50


@dataclass(frozen=True)
class RankedShapes:
    extent: tuple[int, ...]
    parts: list[dict[float, DetectedTarget]]  # each part's skeletons by strength, strongest first

    @property
    def soft(self) -> Singles:
        """Each pixel has the strength of its branch, so that every threshold gives whole trees."""
        soft = np.zeros(self.extent, np.float32)
        for part in self.parts:
            for strength, (_, skeleton) in reversed(part.items()):
                for branch in skeleton.branches:
                    soft[branch.points[:, 1], branch.points[:, 0]] = strength
        return soft

    def targets(self, level: float) -> list[DetectedTarget]:
        weakest = (
            min((strength for strength in part if strength >= level), default=0)
            for part in self.parts
        )
        return [
            part[strength] for part, strength in zip(self.parts, weakest, strict=True) if strength
        ]


def rank_shapes(shape: Singles, skeleton: Singles) -> RankedShapes:
    """Ranks each part's branches by strength. `shape` and `skeleton` are maps from 0 to 1."""
    inside = shape > 0.5 + _OVER_HALF * (min(shape.max(), 1) - 0.5)
    parts = components(without_noise(inside), _MAX_PARTS)
    areas = np.array([np.count_nonzero(part) for part in parts])
    tops = np.sqrt(areas / (_FULL_SIZE * areas.max(initial=1)))
    ranked = [_rank(part, skeleton, top) for part, top in zip(parts, tops, strict=True)]
    return RankedShapes(shape.shape, ranked)


def _rank(shape: Mask, evidence: Singles, top: float) -> dict[float, DetectedTarget]:
    analysis, diagonal = analyse(shape), np.hypot(*shape.shape)
    axis, autoske = analysis.axis, analysis.autoske
    x, y = axis.points.T
    sums, lengths = np.add.reduceat(evidence[y, x], axis.offsets[:-1]), np.diff(axis.offsets)
    prizes = np.full(axis.tip_count, -_TIP_COST * diagonal)
    prizes[list(autoske.tips(autoske.best))] += _AUTOSKE_CREDIT * diagonal
    ranked, kept = {}, None
    for strength in _STRENGTHS[top >= _STRENGTHS].tolist():
        tips = analysis.top_up(_best_tips(analysis, sums - _DEMAND * strength * lengths, prizes))
        if tips != kept:
            ranked[strength], kept = DetectedTarget(shape, without_spurs(axis, tips)), tips
            prizes[list(tips)] = len(axis.points)  # so that the weaker skeletons keep them
    return ranked


def _best_tips(analysis: ShapeAnalysis, gains: Floats, prizes: Floats) -> Tips:
    """Returns the tips whose paths gain the most. A path must continue to a tip, even at a loss."""
    inward, count = analysis.tree.inward, len(analysis.axis.nodes)
    profits, worth, least_bad = [0.0] * count, dict[int, float](), dict[int, int]()
    for node, (segment, parent) in reversed(inward.items()):
        beyond = prizes[node] if node < len(prizes) else profits[node] or worth[least_bad[node]]
        worth[node] = beyond + gains[segment]
        profits[parent] += max(worth[node], 0)
        if worth[node] > worth[least_bad.setdefault(parent, node)]:
            least_bad[parent] = node
    kept = set()
    for node, (_, parent) in inward.items():
        is_reached = parent in kept or parent not in inward
        if is_reached and (worth[node] > 0 or (parent in kept and least_bad[parent] == node)):
            kept.add(node)
    # A root that is itself a tip has no parent, and is always kept.
    return tuple(tip for tip in range(len(prizes)) if tip in kept or tip not in inward)
