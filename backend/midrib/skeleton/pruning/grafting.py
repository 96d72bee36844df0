"""Grafting (Yang et al., 2020): finds the backbone that describes a shape best, and extends it."""

import numpy as np

from midrib.skeleton.arrays import Ints, Mask, Tips
from midrib.skeleton.axis.tree import TWIN_REACH
from midrib.skeleton.kernels.backbones import backbone_ends, shortest_backbone
from midrib.skeleton.pruning.description_length import limb_costs
from midrib.skeleton.pruning.ladder import Ladder, ladder_of
from midrib.skeleton.pruning.shape_analysis import ShapeAnalysis

BEST_COST = 6.3
_DECADE = (10, 16, 25, 40, 63)  # evenly spaced in the logarithm
# A long limb saves so much that only a very high cost takes it away.
_COSTS = (*(value * 10**power / 100 for power in range(6) for value in _DECADE), 100_000.0)


def grafting_ladder(analysis: ShapeAnalysis) -> Ladder:
    """Returns a rung for each cost of a branch, in nats."""
    if not analysis.axis.tip_count:
        return ladder_of({BEST_COST: ()}, BEST_COST)
    limbs, outward = limb_costs(analysis), np.array(list(analysis.tree.inward), np.int32)
    grafts = _Grafts(analysis, limbs.parent, outward)
    skeletons = {cost: grafts.tips(shortest_backbone(limbs, outward, cost)) for cost in _COSTS}
    return ladder_of(skeletons, BEST_COST)


class _Grafts:
    """Extends each end of a backbone to the tip beyond it that AutoSke keeps longest."""

    def __init__(self, analysis: ShapeAnalysis, parents: Ints, outward: Ints) -> None:
        tree, pool, nodes = analysis.tree, analysis.autoske.pool, analysis.axis.nodes
        self._analysis, self._parents, self._outward = analysis, parents, outward
        tip_ranks = {tip: rank for rank, tip in enumerate(pool)}
        ranks = [tip_ranks.get(node, len(pool) - 1) for node in range(len(nodes))]
        at_roots: dict[int, list[int]] = {}
        for node, (_, fork) in reversed(tree.inward.items()):
            ranks[fork] = min(ranks[fork], ranks[node])
            if fork not in tree.inward and not tree.on_loop[fork]:
                at_roots.setdefault(fork, []).append(node)
        self._root_limbs = [sorted(limbs, key=ranks.__getitem__) for limbs in at_roots.values()]
        # In a shape as thin as a line, the widest node may be a tip.
        self._root_tips = [root for root in at_roots if root in tip_ranks]
        self._tips = np.array(pool, np.int32)[ranks]
        # Tips this near to a fork mark one limb, on which the methods should agree.
        gaps = np.hypot(*(nodes[self._tips, :2] - nodes[parents, :2]).T)
        self._in_fan = gaps <= TWIN_REACH * np.sqrt(nodes[parents, 2])

    def tips(self, backbone: Mask) -> Tips:
        kept = backbone.copy()
        # A backbone that ends at its root, or is only a root, is extended from there too.
        for limbs in self._root_limbs:
            spare = [node for node in limbs if not kept[node]]
            kept[spare[: max(2 - len(limbs) + len(spare), 0)]] = True
        ends = backbone_ends(self._parents, self._outward, kept, self._in_fan)
        return self._analysis.top_up([*self._root_tips, *self._tips[ends].tolist()])
