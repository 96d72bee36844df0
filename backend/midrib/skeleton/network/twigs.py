"""Tells a network's real end branches (twigs) from those that mark a bump in a stroke's edge."""

from math import dist, sqrt

from midrib.skeleton.arrays import Tips
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.pruning.ladder import Ladder, nested_ladder

# A twig extends at least this far beyond the disc of its fork. The corner of a stroke extends by
# 0.41 radii.
_MIN_RADII, _MIN_PIXELS = 0.5, 1.5


def network_ladder(tree: AxisTree, autoske: Ladder) -> Ladder:
    """Reorders AutoSke's ladder to put the twigs first. The best rung has all, however thin."""
    nodes, min_tips = tree.axis.nodes.tolist(), autoske.rungs[-1].stop
    inward = _parents_towards(tree, autoske.pool[:min_tips])
    kept: set[int] = set()
    twigs, bumps = [], []
    for rank, tip in enumerate(autoske.pool):
        path = [tip]
        while path[-1] not in kept and path[-1] in inward:
            path.append(inward[path[-1]])
        x, y, depth = nodes[path[-1]]
        beyond = dist(nodes[tip][:2], (x, y)) - sqrt(depth)
        if rank < min_tips or beyond > max(_MIN_RADII * sqrt(depth), _MIN_PIXELS):
            kept.update(path)
            twigs.append(tip)
        else:
            bumps.append(tip)
    return nested_ladder([*twigs, *bumps], min_tips, len(twigs))


def _parents_towards(tree: AxisTree, tips: Tips) -> dict[int, int]:
    """Returns each node's parent on the path to a loop, or else to one of `tips`."""
    inward = {node: parent for node, (_, parent) in tree.inward.items()}
    always_kept = set(tips)
    for component in tree.components:
        if component.min_tips and (kept_tips := always_kept.intersection(component.tips)):
            path = [min(kept_tips)]
            while path[-1] in inward:
                path.append(inward.pop(path[-1]))
            inward.update(zip(path[1:], path, strict=False))
    return inward
