"""AutoSke (Shen, Bai, Yang and Latecki, 2013): trades reconstruction against length."""

import math

import numpy as np

from midrib.skeleton.axis import Axis
from midrib.skeleton.kernels.coverage import sweep_discs
from midrib.skeleton.kernels.pruning import count_discs, prune_greedily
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
    left, top, width, height = axis.box
    corner = np.array([left, top, 0], np.int32)
    discs = axis.nodes - corner
    sweeps = sweep_discs(axis.points - corner[:2], axis.depths, axis.offsets, height)
    counts = np.zeros((height, width), np.uint16)
    count_discs(counts, sweeps, axis.ends, discs, axis.tip_count)
    steps = np.diff(axis.offsets) - 1
    tips, areas, lengths = prune_greedily(counts, sweeps, axis.ends, discs, steps, axis.tip_count).T

    never_removed = set(range(axis.tip_count)).difference(tips.tolist())
    pool = (*sorted(never_removed), *tips[::-1].tolist())
    reference = Skeleton(axis, pool[: max(_REFERENCE_TIPS, len(never_removed))])
    weight = _WEIGHT * math.log(max(1 / reference.simplicity - 1, _LEAST_PATHS))

    # J = a RE + ln(|S| / L), less the terms that are the same on every rung.
    whole = int(np.maximum(steps, 1).sum()) - len(steps) + len(discs)
    costs = weight * np.cumsum([0, *areas]) / axis.area + np.log(whole - np.cumsum([0, *lengths]))
    simplest_of_the_best = len(costs) - 1 - int(np.argmin(costs[::-1]))
    return nested_ladder(pool, len(never_removed), axis.tip_count - simplest_of_the_best)
