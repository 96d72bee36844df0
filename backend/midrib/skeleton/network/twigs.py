"""Which tips of a network are branches, and which only mark a bump in a stroke's edge."""

from math import dist, sqrt

from midrib.skeleton.arrays import Tips
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.pruning.ladder import Ladder, nested_ladder

# A twig stands out from the disc of its fork by this much. A stroke's corner does by 0.41 radii.
_LEAST_RADII, _LEAST_PIXELS = 0.5, 1.5


def network_ladder(tree: AxisTree, autoske: Ladder) -> Ladder:
    """AutoSke's order, with the twigs first. Its best rung has them all, however thin they are."""
    nodes, fewest = tree.axis.nodes.tolist(), autoske.rungs[-1].stop
    inward = _hung_from(tree, autoske.pool[:fewest])
    kept: set[int] = set()
    twigs, bumps = [], []
    for place, tip in enumerate(autoske.pool):
        path = [tip]
        while path[-1] not in kept and path[-1] in inward:
            path.append(inward[path[-1]])
        x, y, depth = nodes[path[-1]]
        beyond = dist(nodes[tip][:2], (x, y)) - sqrt(depth)
        if place < fewest or beyond > max(_LEAST_RADII * sqrt(depth), _LEAST_PIXELS):
            kept.update(path)
            twigs.append(tip)
        else:
            bumps.append(tip)
    return nested_ladder([*twigs, *bumps], fewest, len(twigs))


def _hung_from(tree: AxisTree, tips: Tips) -> dict[int, int]:
    """Each node's way in: to a loop, or else to one of `tips` in its component."""
    inward = {node: parent for node, (_, parent) in tree.inward.items()}
    lasting = set(tips)
    for component in tree.components:
        if component.min_tips and (own := lasting.intersection(component.tips)):
            path = [min(own)]
            while path[-1] in inward:
                path.append(inward.pop(path[-1]))
            inward.update(zip(path[1:], path, strict=False))
    return inward
