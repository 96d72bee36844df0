"""AutoSke (Shen, Bai, Yang and Latecki, 2013): trades reconstruction against length."""

import math
from itertools import accumulate
from operator import sub

import numpy as np

from midrib.skeleton.arrays import Ints, Tips
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.kernels.coverage import DiscRuns, trace_disc_runs
from midrib.skeleton.kernels.pruning import (
    CoverageCounts,
    count_discs,
    prune_greedily,
    prune_in_order,
    strip_tips,
)
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.ladder import Ladder, nested_ladder

# Both values are from the published method.
_WEIGHT = 9
_REFERENCE_TIPS = 50
# A smooth shape's axis has far fewer than 50 tips, and its small |S0| / L would then weigh
# reconstruction so lightly that an apple lost its leaf. This is about what 50 tips give.
_MIN_PATHS = 14


def autoske_ladder(axis: Axis) -> Ladder:
    """Returns a rung for each number of tips. The pool lists all tips, the last to go first."""
    tips, areas, lengths = prune_greedily(*_covered(axis), axis.tip_count).T.tolist()
    never_removed = set(range(axis.tip_count)).difference(tips)
    pool = (*sorted(never_removed), *reversed(tips))
    weight = _WEIGHT * weight_scale(axis, pool, len(never_removed))

    # J = a RE + ln(|S| / L), less the terms that are the same on every rung.
    sizes = list(accumulate(lengths, sub, initial=count_pixels(axis)))
    losses = accumulate(areas, initial=0)
    costs = np.log(sizes) + [weight * loss / axis.area for loss in losses]
    simplest_of_the_best = len(costs) - 1 - int(costs[::-1].argmin())
    return nested_ladder(pool, len(never_removed), axis.tip_count - simplest_of_the_best)


def weight_scale(axis: Axis, pool: Tips, min_tips: int) -> float:
    """Returns ln(|S0| / L). The paper's factor a is this times the weight."""
    # Without a loop every pixel lies on a path, so |S0| / L is at most the number of tips.
    if axis.tip_count < _MIN_PATHS and not _has_loops(axis):
        return math.log(_MIN_PATHS)
    reference = Skeleton(axis, pool[: max(_REFERENCE_TIPS, min_tips)])
    return math.log(max(1 / reference.simplicity - 1, _MIN_PATHS))


def count_pixels(axis: Axis) -> int:
    lone_pixels = int(np.count_nonzero(_steps(axis) == 0))
    return len(axis.points) - 2 * len(axis.ends) + lone_pixels + len(axis.nodes)


def measure_rungs(axis: Axis, ladder: Ladder) -> Ints:
    """Returns a row for each tip that the ladder adds: its area, pixels and fork's depth."""
    removals = np.array(ladder.pool[ladder.rungs[-1].stop :][::-1], np.int32)
    return prune_in_order(*_covered(axis), removals)[::-1]


def _steps(axis: Axis) -> Ints:
    return axis.offsets[1:] - axis.offsets[:-1] - 1


def _has_loops(axis: Axis) -> bool:
    """A component of one pixel counts as a loop."""
    return bool(
        strip_tips(axis.ends, len(axis.nodes), np.zeros(axis.tip_count, np.bool_)).min() < 0
    )


def _covered(axis: Axis) -> tuple[CoverageCounts, DiscRuns, Ints, Ints, Ints]:
    """Returns the pruning kernels' input: the whole axis, and how many discs cover each pixel."""
    left, top, width, height = axis.box
    discs = axis.nodes - np.array([left, top, 0], np.int32)
    points = axis.points.copy()
    points[:, 0] -= left  # by columns, since numpy is slow over rows of two
    points[:, 1] -= top
    disc_runs = trace_disc_runs(points, axis.depths, axis.offsets, height)
    counts = np.zeros((height, width), np.uint16)
    count_discs(counts, disc_runs, axis.ends, discs, axis.tip_count)
    return counts, disc_runs, axis.ends, discs, _steps(axis)
