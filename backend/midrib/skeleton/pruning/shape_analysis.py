"""Computes what every pruning method starts from: a shape's axis, and AutoSke's ladder on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import cKDTree

from midrib.choices import Structure
from midrib.skeleton.arrays import Ints, Tips
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.medial import FramedShape, find_ridge, frame_shape, trace_axis
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.kernels.hooks import FAN_REACH, straighten_hooks
from midrib.skeleton.kernels.ridge import TIP
from midrib.skeleton.kernels.tracing import thin_to_tips
from midrib.skeleton.network.twigs import network_ladder
from midrib.skeleton.pruning.autoske import autoske_ladder
from midrib.skeleton.pruning.ladder import Ladder, nested_ladder


@dataclass(frozen=True)
class ShapeAnalysis:
    """The input of a pruning method. `autoske.pool` ranks all tips, the most important first."""

    framed: FramedShape
    axis: Axis
    autoske: Ladder

    @cached_property
    def tree(self) -> AxisTree:
        return AxisTree(self.axis)

    def top_up(self, tips: Iterable[int]) -> Tips:
        """Adds the most important tips wherever a component has too few, and sorts them."""
        return self.tree.top_up(tips, self.autoske.pool)


def analyse(shape: ArrayLike, structure: Structure = "shape") -> ShapeAnalysis:
    """Computes the axis and its ladder, and straightens the hooks at the ends of limbs.

    Only pruning shows which tip stands for a limb, so hooks are straightened after it.
    """
    framed = frame_shape(shape)
    ridge, pixels = find_ridge(framed)
    axis = trace_axis(framed, ridge, pixels)
    ladder = ladder_for(axis, structure)
    pool, best = np.array(ladder.pool, np.int32), ladder.rungs[ladder.best].stop
    path = framed.frame.pixels(axis.points)
    drawn, hooks = straighten_hooks(framed.field, ridge, path, axis.offsets, axis.ends, pool, best)
    if not len(hooks):
        return ShapeAnalysis(framed, axis, ladder)

    order = _promote_straight_tips(framed, _tip_pixels(framed, axis)[pool], hooks, best)
    if len(drawn):
        pixels = np.sort(np.append(pixels, drawn))
        thin = thin_to_tips(ridge, framed.frame.width, pixels, ridge[pixels] & TIP > 0)
        axis = trace_axis(framed, ridge, pixels[thin])
    tips = np.searchsorted(_tip_pixels(framed, axis), order).tolist()
    return ShapeAnalysis(framed, axis, nested_ladder(tips, ladder.rungs[-1].stop, best))


def ladder_for(axis: Axis, structure: Structure) -> Ladder:
    autoske = autoske_ladder(axis)
    return autoske if structure == "shape" else network_ladder(AxisTree(axis), autoske)


def _tip_pixels(framed: FramedShape, axis: Axis) -> Ints:
    return framed.frame.pixels(axis.nodes[: axis.tip_count])


def _promote_straight_tips(framed: FramedShape, order: Ints, hooks: Ints, best: int) -> list[int]:
    """Gives each straight tip its hook's rank. The hook is ranked with the next tip of its fan."""
    ranks: dict[int, float] = {tip: rank for rank, tip in enumerate(order.tolist())}
    points, elbows = framed.frame.points(order), framed.frame.points(hooks[:, 2])
    reaches = FAN_REACH * np.sqrt(framed.field.depth[hooks[:, 2]])
    fans = cKDTree(points).query_ball_point(elbows, reaches)
    for (hook, straight, _), fan in zip(hooks.tolist(), fans, strict=True):
        first_free = max(ranks[hook] + 1, best)
        if ranks.get(straight, first_free) >= first_free:
            later = [rank - 0.5 for rank in fan if rank >= first_free]
            ranks[straight], ranks[hook] = ranks[hook], min(later, default=len(order))
    return sorted(ranks, key=ranks.__getitem__)
