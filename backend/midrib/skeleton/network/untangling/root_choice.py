"""Chooses the node from which a tree with no soma grows."""

from functools import cache
from itertools import pairwise
from math import log
from statistics import fmean

import numpy as np

from midrib.skeleton.network.graph import HalfEdge, points_of
from midrib.skeleton.network.strands import end_radius
from midrib.skeleton.network.untangling.growth import main_strands
from midrib.skeleton.network.untangling.junctions import Junctions

_CANDIDATES = 3  # of the widest tips, and as many of the highest
# The weights are in the unit of a turn.
_BEND_WEIGHT = 2.0
_LEAN_WEIGHT, _SQUARE_LEAN = 3.5, 2.5
_HEIGHT_WEIGHT, _NEAR_TOP = 5.0, 0.1  # Half of it is due at this share of the tree's height.
_WIDE_WEIGHT = 10.0
_JUNCTION_COST = 4.5
_BASE = 1 / 8  # of the main strand


def likeliest_base(junctions: Junctions, nodes: list[int]) -> int:
    """Prefers a tip that is high in the picture, and starts a wide strand with no sharp turn.

    The side branches should lean away from it. A seed may also be a junction, the highest.
    """
    graph = junctions.graph
    rows = {node: int(graph.axis.nodes[node, 1]) for node in nodes}
    top, height = min(rows.values()), max(rows.values()) - min(rows.values()) + 1
    by_height = sorted(nodes, key=rows.__getitem__)
    tips = [node for node in by_height if len(graph.outgoing[node]) == 1]
    forks = [node for node in by_height if len(graph.outgoing[node]) > 1]
    widest = sorted(tips, key=lambda tip: -end_radius(graph.outgoing[tip][0]))

    @cache
    def main_from(node: int) -> list[HalfEdge]:
        return main_strands(junctions, node)[0]

    @cache
    def cost(node: int) -> float:
        main = main_from(node)
        turns, leans = [0.0], []
        for arm, onward in pairwise(main):
            passages = junctions.passages(arm)
            turns.append(passages[onward].turn)
            leans += [passage.turn for side, passage in passages.items() if side is not onward]
        radii = junctions.radii[points_of(junctions.path_along(main))]
        base = radii[: int(_BASE * len(radii) + junctions.width) + 1]
        drop = (rows[node] - top) / height
        return (
            _BEND_WEIGHT * max(turns)
            + _LEAN_WEIGHT * fmean(min(lean, 2 * _SQUARE_LEAN) for lean in leans or [_SQUARE_LEAN])
            + _HEIGHT_WEIGHT * drop / (drop + _NEAR_TOP)
            - _WIDE_WEIGHT * log(np.median(base) + 1)
            + _JUNCTION_COST * (node in forks)
        )

    best = min(sorted({*widest[:_CANDIDATES], *tips[:_CANDIDATES], *forks[:1]}), key=cost)
    return min(best, main_from(best)[-1].end, key=cost)
