"""Finds a tree's main strands, and the direction in which each of its other arms grew."""

import heapq
from collections.abc import Iterable
from itertools import count
from math import log

from midrib.skeleton.network.graph import HalfEdge
from midrib.skeleton.network.untangling.junctions import Junctions

_TURN_PER_WIDTH = 0.03  # the cost of length, against that of turning
_LOAD_WEIGHT = 2.5
_TWIG_WIDTHS = 20  # Between arms that carry less than this, direction decides.

# each arm with the arm from which it is reached, in the order of their growth
_Before = dict[HalfEdge, HalfEdge | None]


class Growth:
    """Directs each arm the way in which it can be reached with the least turning."""

    def __init__(self, junctions: Junctions, mains: list[list[HalfEdge]]) -> None:
        self.mains = mains
        arms = [arm for main in mains for arm in main]
        self.main_arms = set(arms)
        # A side branch may leave a main strand at any angle.
        sides = [side for arm in arms for side in junctions.passages(arm)]
        self.before = _spread(junctions, arms, sides)
        self.loads = _loads(self.before)


def main_strands(junctions: Junctions, root: int) -> list[list[HalfEdge]]:
    """Follows each arm of the root, the most loaded first.

    At each junction, it prefers an arm that is straight and carries much of the tree.
    """
    firsts = junctions.arms_from(root)
    loads = _loads(_spread(junctions, [], firsts))
    mains = [[arm] for arm in sorted(filter(loads.__contains__, firsts), key=lambda a: -loads[a])]
    passed, twig = {junctions.at(root)}, _TWIG_WIDTHS * junctions.width + 1
    for arms in mains:
        while (junction := junctions.at(arms[-1].end)) not in passed:
            passed.add(junction)
            costs = {
                arm: passage.turn - _LOAD_WEIGHT * log(loads[arm] + twig)
                for arm, passage in junctions.passages(arms[-1]).items()
                if arm in loads and junctions.at(arm.end) not in passed
            }
            if costs:
                arms.append(min(costs, key=costs.__getitem__))
    return mains


def _loads(before: _Before) -> dict[HalfEdge, int]:
    """Returns the length of each arm together with all that grows from it."""
    loads = {arm: arm.length for arm in before}
    for arm, last in reversed(before.items()):
        if last:
            loads[last] += loads[arm]
    return loads


def _spread(junctions: Junctions, given: list[HalfEdge], firsts: Iterable[HalfEdge]) -> _Before:
    """This is Dijkstra's search."""
    before: _Before = dict.fromkeys(given)
    ties = count()
    queue: list[tuple[float, int, HalfEdge, HalfEdge | None]]
    queue = [(0, next(ties), arm, None) for arm in firsts]
    while queue:
        cost, _, arm, last = heapq.heappop(queue)
        if arm not in before and arm.reverse not in before:
            before[arm] = last
            cost += _TURN_PER_WIDTH * arm.length / junctions.width
            for onward, passage in junctions.passages(arm).items():
                heapq.heappush(queue, (cost + passage.turn, next(ties), onward, arm))
    return before
