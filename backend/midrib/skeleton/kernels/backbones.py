"""Finds a backbone: the part of the axis that gives a shape its shortest description."""

from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Floats, Ints, Mask
from midrib.skeleton.kernels.compiler import kernel


class Limbs(NamedTuple):
    """The costs of each node's limb. A limb is all that lies beyond a fork through one segment."""

    parent: Ints  # the fork, or -1 at a root and on a loop
    point: Ints  # the index of the node's point on the axis
    omission_cost: Floats  # the cost of the whole limb's ribs, if they must start at its fork
    segment_cost: Floats  # the cost of the ribs and bends between the fork and the node
    turn_cost: Floats  # the cost of the turn at the fork, for a branch that continues through it


@kernel
def shortest_backbone(limbs: Limbs, outward: Ints, branch_cost: float) -> Mask:
    """Returns the nodes of the backbone with the shortest description.

    `outward` lists the nodes, parents first. A limb is left out, starts a new branch, or continues
    its fork's branch, and only one limb at a fork can continue it. The best cost of each option
    depends only on the limbs beyond, so one pass from the tips inward is exact.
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
    """Returns the end nodes of a backbone, each moved back out of the fan at its limb's end."""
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
