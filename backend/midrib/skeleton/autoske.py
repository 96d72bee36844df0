"""AutoSke (Shen, Bai, Yang and Latecki, 2013): trades reconstruction against length."""

import math

import numpy as np

from midrib.skeleton.arrays import Ints, Tips
from midrib.skeleton.axis import Axis
from midrib.skeleton.kernels.coverage import Sweeps, sweep_discs
from midrib.skeleton.kernels.pruning import Counts, count_discs, prune_greedily, prune_in_order
from midrib.skeleton.ladder import Ladder, nested_ladder
from midrib.skeleton.pixels import Skeleton

# Both from the published method.
_WEIGHT = 9
_REFERENCE_TIPS = 50
# A smooth shape's axis has far fewer than 50 tips, and its small |S0| / L would then weigh
# reconstruction so lightly that an apple lost its leaf. This is about what 50 tips give.
_LEAST_PATHS = 14


def autoske_ladder(axis: Axis) -> Ladder:
    """A rung for each number of tips. Its pool lists all tips, those kept longest first."""
    tips, areas, lengths = prune_greedily(*_covered(axis), axis.tip_count).T
    never_removed = set(range(axis.tip_count)).difference(tips.tolist())
    pool = (*sorted(never_removed), *tips[::-1].tolist())
    weight = _WEIGHT * weight_scale(axis, pool, len(never_removed))

    # J = a RE + ln(|S| / L), less the terms that are the same on every rung.
    sizes = count_pixels(axis) - np.cumsum([0, *lengths])
    costs = weight * np.cumsum([0, *areas]) / axis.area + np.log(sizes)
    simplest_of_the_best = len(costs) - 1 - int(np.argmin(costs[::-1]))
    return nested_ladder(pool, len(never_removed), axis.tip_count - simplest_of_the_best)


def weight_scale(axis: Axis, pool: Tips, fewest: int) -> float:
    """ln(|S0| / L), by which the weight is multiplied to give a."""
    reference = Skeleton(axis, pool[: max(_REFERENCE_TIPS, fewest)])
    return math.log(max(1 / reference.simplicity - 1, _LEAST_PATHS))


def count_pixels(axis: Axis) -> int:
    return int(np.maximum(np.diff(axis.offsets) - 1, 1).sum()) - len(axis.ends) + len(axis.nodes)


def measure_rungs(axis: Axis, ladder: Ladder) -> Ints:
    """What each tip of AutoSke's ladder adds, in its order: area, pixels, and its fork's depth."""
    removals = np.array(ladder.pool[ladder.rungs[-1].stop :][::-1], np.int32)
    return prune_in_order(*_covered(axis), removals)[::-1]


def _covered(axis: Axis) -> tuple[Counts, Sweeps, Ints, Ints, Ints]:
    """What pruning starts from: the whole axis, with its discs counted over each pixel."""
    left, top, width, height = axis.box
    corner = np.array([left, top, 0], np.int32)
    discs = axis.nodes - corner
    sweeps = sweep_discs(axis.points - corner[:2], axis.depths, axis.offsets, height)
    counts = np.zeros((height, width), np.uint16)
    count_discs(counts, sweeps, axis.ends, discs, axis.tip_count)
    return counts, sweeps, axis.ends, discs, np.diff(axis.offsets) - 1
