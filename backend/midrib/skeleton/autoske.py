"""AutoSke (Shen, Bai, Yang and Latecki, 2013): trades reconstruction against length."""

import math

import numpy as np

from midrib.skeleton.axis import Axis
from midrib.skeleton.kernels.coverage import sweep_discs
from midrib.skeleton.kernels.pruning import count_discs, prune_greedily
from midrib.skeleton.ladder import Ladder, Rung
from midrib.skeleton.pixels import Skeleton

# Both from the published method.
_WEIGHT = 9
_REFERENCE_TIPS = 50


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
    weight = _WEIGHT * math.log(1 / reference.simplicity - 1)

    # J = a RE + ln(|S| / L), less the terms that are the same on every rung.
    whole = int(steps.sum()) - len(steps) + len(discs)
    costs = weight * np.cumsum([0, *areas]) / axis.area + np.log(whole - np.cumsum([0, *lengths]))
    sizes = range(axis.tip_count, len(never_removed) - 1, -1)
    simplest_of_the_best = len(costs) - 1 - int(np.argmin(costs[::-1]))
    return Ladder(pool, tuple(Rung(size, 0, size) for size in sizes), simplest_of_the_best)
