"""Finds a tree's main strands, and the direction in which each of its other arms grew."""

import heapq
from collections.abc import Iterable
from itertools import count

from midrib.skeleton.network.graph import HalfEdge
from midrib.skeleton.network.untangling.junctions import Junctions

_TURN_PER_WIDTH = 0.03  # the cost of length, against that of turning
_REACH_WEIGHT = 2.5


class Growth:
    """Directs each arm the way in which it can be reached with the least turning."""

    def __init__(self, junctions: Junctions, root: int) -> None:
        self._junctions = junctions
        firsts = junctions.arms_from(root)
        self.before = spread(junctions, [], firsts)
        self.reach = self._reach()
        self._passed = {junctions.at(root)}
        self.mains = [self._main(arm) for arm in firsts if arm in self.before]
        main_arms = [arm for main in self.mains for arm in main]
        self.main_arms = set(main_arms)
        # A side branch may leave a main strand at any angle.
        sides = [side for arm in main_arms for side in junctions.passages(arm)]
        self.before = spread(junctions, main_arms, sides)  # in the order of their growth
        self.reach = self._reach()

    def _reach(self) -> dict[HalfEdge, int]:
        """Returns how far each arm leads."""
        reach = {arm: arm.length for arm in self.before}
        for arm, last in reversed(self.before.items()):
            if last:
                links = self._junctions.passages(last)[arm].links
                length = sum(branch.length for branch in (last, *links))
                reach[last] = max(reach[last], length + reach[arm])
        return reach

    def _main(self, first: HalfEdge) -> list[HalfEdge]:
        """At each junction, prefers the arm that is straight and leads far."""
        arms = [first]
        while (junction := self._junctions.at(arms[-1].end)) not in self._passed:
            self._passed.add(junction)
            turns = {
                arm: passage.turn
                for arm, passage in self._junctions.passages(arms[-1]).items()
                if arm in self.before and self._junctions.at(arm.end) not in self._passed
            }
            if not turns:
                break
            weight = _REACH_WEIGHT / max(self.reach[arm] for arm in turns)
            costs = {arm: turn - weight * self.reach[arm] for arm, turn in turns.items()}
            arms.append(min(costs, key=costs.__getitem__))
        return arms


def spread(
    junctions: Junctions, given: list[HalfEdge], firsts: Iterable[HalfEdge]
) -> dict[HalfEdge, HalfEdge | None]:
    """Returns each arm with the arm from which it is reached. This is Dijkstra's search."""
    before: dict[HalfEdge, HalfEdge | None] = dict.fromkeys(given)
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
