"""Chooses the tip from which a tree with no soma grows."""

from itertools import pairwise
from math import log
from statistics import median

from midrib.skeleton.network.strands import end_radius
from midrib.skeleton.network.untangling.growth import Growth
from midrib.skeleton.network.untangling.junctions import Junctions

_CANDIDATES = 3  # of the widest tips, and as many of the highest
# in the unit of a turn
_LENGTH_WEIGHT = 6.0
_BEND_WEIGHT = 1.0
_LEAN_WEIGHT = 1.5
_HEIGHT_WEIGHT = 4.5  # from the top of the tree to its bottom
_WIDE_WEIGHT = 9.0


def root_tip(junctions: Junctions, nodes: list[int]) -> int:
    """Prefers a tip that is wide and high in the picture.

    Its main strand should be long and straight, and the side branches should lean away from it.
    """
    graph = junctions.graph
    tips = [node for node in nodes if len(graph.outgoing[node]) == 1] or nodes[:1]
    rows = {node: int(graph.axis.nodes[node, 1]) for node in nodes}
    top, height = min(rows.values()), max(rows.values()) - min(rows.values()) + 1

    def radius(tip: int) -> float:
        """A stub has no width of its own: its discs are those of its fork."""
        arm = graph.outgoing[tip][0]
        is_stub = arm.successors and arm.length < 2 * junctions.radii[arm.points[-1]]
        return junctions.width / 2 if is_stub else end_radius(arm)

    def cost(tip: int) -> float:
        main = Growth(junctions, tip).mains[0]
        turns, leans = [0.0], []
        for arm, onward in pairwise(main):
            passages = junctions.passages(arm)
            turns.append(passages[onward].turn)
            leans += [passage.turn for side, passage in passages.items() if side is not onward]
        return (
            _BEND_WEIGHT * max(turns)
            + _LEAN_WEIGHT * median(leans or [0])
            + _HEIGHT_WEIGHT * (rows[tip] - top) / height
            - _LENGTH_WEIGHT * log(sum(edge.length for edge in junctions.path_along(main)) + 1)
            - _WIDE_WEIGHT * log(radii[tip] + 1)
        )

    radii = {tip: radius(tip) for tip in tips}
    widest = sorted(tips, key=lambda tip: -radii[tip])[:_CANDIDATES]
    highest = sorted(tips, key=rows.__getitem__)[:_CANDIDATES]
    return min(sorted({*widest, *highest}), key=cost)
