"""A backbone: the part of the axis that describes a shape most briefly."""

from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Floats, Ints, Mask
from midrib.skeleton.kernels.compiler import kernel


class Limbs(NamedTuple):
    """A row for each node. A limb is all that lies beyond a fork by way of one segment."""

    parent: Ints  # the fork, or -1 at a root and on a loop
    point: Ints  # the node's own
    omission_cost: Floats  # the ribs of the whole limb, when they start at its fork
    segment_cost: Floats  # the ribs and the turning of the segment from the fork to the node
    turn_cost: Floats  # the turn at the fork, for a branch that goes on through it


@kernel
def shortest_backbone(limbs: Limbs, outward: Ints, branch_cost: float) -> Mask:
    """The nodes of the backbone with the shortest description. `outward` lists parents first.

    A limb is left out, starts a new branch, or carries its fork's branch on, which only one at a
    fork can do. The best of each follows from the limbs beyond it, so one pass is exact.
    """
    count = len(limbs.parent)
    beyond, saving, continuation = np.zeros(count), np.zeros(count), np.full(count, -1, np.int32)
    kept = np.ones(count, np.bool_)
    for index in range(len(outward) - 1, -1, -1):
        node = outward[index]
        fork, cost = limbs.parent[node], limbs.segment_cost[node] + beyond[node] - saving[node]
        kept[node] = cost + branch_cost < limbs.omission_cost[node]
        separate_cost = min(cost + branch_cost, limbs.omission_cost[node])
        beyond[fork] += separate_cost
        if limbs.parent[fork] >= 0 and separate_cost - cost - limbs.turn_cost[node] > saving[fork]:
            saving[fork], continuation[fork] = separate_cost - cost - limbs.turn_cost[node], node
    for node in outward:
        fork = limbs.parent[node]
        kept[node] = kept[fork] and (kept[node] or continuation[fork] == node)
    return kept


@kernel
def backbone_ends(parent: Ints, outward: Ints, kept: Mask, in_fan: Mask) -> Mask:
    """The nodes at which a backbone ends, each drawn back out of the fan of its limb's end."""
    arms, ends = np.zeros(len(parent), np.int32), np.zeros(len(parent), np.bool_)
    for node in outward:
        arms[parent[node]] += kept[node]
    for node in outward:
        if kept[node] and arms[node] == 0:
            end = node
            while in_fan[end] and arms[parent[end]] == 1 and parent[parent[end]] >= 0:
                end = parent[end]
            ends[end] = True
    return ends
