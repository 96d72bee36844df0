"""Finds a limb that nobody would leave out of a skeleton. An attention check does just that."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Tips
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.pruned_skeleton import Skeleton

# `benchmarks.checks` shows what these limits give. The lengths are shares of the box's diagonal.
_LEAST_LENGTH = 0.3  # the simplest taste that is simulated keeps a branch of 0.25
_LEAST_PROTRUSION = 0.2  # beyond the disc at its base, which rules out a corner of a blob
_LEAST_AREA = 0.15  # the share of the shape that only this limb covers
_MOST_AREA = 0.6  # with any more gone, the rest no longer looks like a suggestion
_LEAST_DIAGONAL = 40  # in pixels. A smaller object is a blur on a tile.
_MENDING_SHARE = 0.5  # of the limb's length
_MOST_TRIED = 6


class Limb(NamedTuple):
    tip: int  # the tip that brings it back whole
    tips: Tips  # all of the axis's tips that lie on it
    mends: Tips  # those that bring back enough of it
    stub: int | None  # a tip near its base, for a skeleton that would have too few without it


def find_plain_limb(tree: AxisTree, kept: Tips) -> Limb | None:
    """The limb of the skeleton `kept` whose loss is plainest, if there is one that is plain."""
    axis = tree.axis
    diagonal = math.hypot(*axis.box[2:])
    if diagonal < _LEAST_DIAGONAL:
        return None
    distances = _distances_from_root(tree)
    candidates = []
    for first, tip in _farthest_tips(tree, kept, distances).items():
        base = tree.inward[first][1]
        length = distances[tip] - distances[base]
        protrusion = math.dist(axis.nodes[tip, :2], axis.nodes[base, :2])
        protrusion -= math.sqrt(axis.nodes[base, 2])
        if length >= _LEAST_LENGTH * diagonal and protrusion >= _LEAST_PROTRUSION * diagonal:
            candidates.append((length, first, tip))
    if not candidates:
        return None

    error, plain = Skeleton(axis, kept).reconstruction_error, []
    for _, first, tip in sorted(candidates, reverse=True)[:_MOST_TRIED]:
        limb = _limb_from(tree, kept, distances, first, tip)
        rest = set(kept).difference(limb.tips) | ({limb.stub} if limb.stub is not None else set())
        if tree.has_enough(rest):
            area = Skeleton(axis, rest).reconstruction_error - error
            if _LEAST_AREA <= area <= _MOST_AREA:
                plain.append((limb.stub is None, area, limb))
    return max(plain)[-1] if plain else None


def _distances_from_root(tree: AxisTree) -> defaultdict[int, float]:
    axis, distances = tree.axis, defaultdict[int, float](float)
    along = np.append(0, np.cumsum(np.hypot(*np.diff(axis.points, axis=0).T)))
    lengths = (along[axis.offsets[1:] - 1] - along[axis.offsets[:-1]]).tolist()
    for node, (segment, parent) in tree.inward.items():
        distances[node] = distances[parent] + lengths[segment]
    return distances


def _farthest_tips(tree: AxisTree, kept: Tips, distances: dict[int, float]) -> dict[int, int]:
    """For the first node of each branch that leaves a root or a junction, its farthest tip."""
    farthest, branches = dict[int, int](), defaultdict[int, int](int)
    for tip in sorted(kept, key=lambda tip: -distances[tip]):
        node = tip
        while node in tree.inward and node not in farthest:
            farthest[node] = tip
            node = tree.inward[node][1]
            branches[node] += 1
    return {
        node: tip
        for node, tip in farthest.items()
        if (base := tree.inward[node][1]) not in tree.inward or branches[base] > 1
    }


def _limb_from(
    tree: AxisTree, kept: Tips, distances: dict[int, float], first: int, tip: int
) -> Limb:
    nodes, base, inside = tree.axis.nodes, tree.inward[first][1], {first}
    for node, (_, parent) in tree.inward.items():
        if parent in inside:
            inside.add(node)
    component = next(component for component in tree.components if tip in component.tips)
    tips = tuple(each for each in component.tips if each in inside)
    far_enough = distances[base] + _MENDING_SHARE * (distances[tip] - distances[base])
    stub = None
    if not tree.has_enough(set(kept).difference(tips)):
        spare = set(component.tips).difference(tips, kept)
        stub = min(
            spare, key=lambda each: math.dist(nodes[each, :2], nodes[base, :2]), default=None
        )
    return Limb(tip, tips, tuple(each for each in tips if distances[each] >= far_enough), stub)
