"""Decides where side branches start and end, and how many share each arm, as one cheapest flow.

Each unit of the flow is a strand. It pays to start, to turn, to run unseen and to end unseen, and
it gains by explaining an arm, a wide stroke or a shoulder in the outline.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from midrib.skeleton.network.graph import HalfEdge
from midrib.skeleton.network.untangling.growth import Growth
from midrib.skeleton.network.untangling.junctions import Junctions
from midrib.skeleton.network.untangling.outline import Outline, Stretch

# Costs are in the unit of a turn, in which a right angle costs about 2.5.
_FORK_COST = 1.5  # to start on a side branch; to start on a main strand is free
_TWIN_COST = 2.4  # to leave a main strand together with another side branch
# Where side branches seldom fork, what looks like a fork is likelier to be twins.
_HERRINGBONE_COST = 1.5
_FEW_TIPS = 3  # A tree with about so many says little of its habit.
_END_COST = 0.3  # to end unseen
_SHOULDER_GAIN = 12.0  # for each width that it stands out
_MAX_SHOULDER_GAIN = 2.5
_ARM_GAIN = 2.0  # for each width of length, of an arm that may be a mere bridge
_LOAD_COST = 0.5
_NEEDED = 1000.0
_MANY = 100

_OUTSIDE = 0  # the node at which strands start and end


@dataclass
class Run:
    """A strand, from the first arm that it has after its parent."""

    arms: list[HalfEdge]
    stop: int  # the index of its last point in its last arm


class _Arc(NamedTuple):
    start: int
    end: int
    cost: float
    capacity: int = 1


class StrandFlow:
    def __init__(self, junctions: Junctions, outline: Outline) -> None:
        self._junctions, self._outline = junctions, outline
        self._arcs: list[_Arc] = []
        self._places: list[tuple[HalfEdge, int]] = []  # the arm and point of each node from 1
        self._entries: dict[HalfEdge, int] = {}
        self._exits: dict[HalfEdge, int] = {}

    def add_tree(self, growth: Growth) -> None:
        single = self._outline.single_width(growth.mains)
        arrivals: dict[int, HalfEdge] = {}  # the first at each junction
        arrival_counts = Counter(self._junctions.at(arm.end) for arm in growth.before)
        for arm in growth.before:
            is_first = arrivals.setdefault(self._junctions.at(arm.end), arm) is arm
            follows_merge = arrival_counts[self._junctions.at(arm.start)] > 1
            stretches = self._outline.stretches(arm, single, follows_merge)
            self._add_arm(arm, stretches, is_first, arm in growth.main_arms)
        shift = _HERRINGBONE_COST * _herringbone(growth)
        fork_cost, twin_cost = _FORK_COST + shift, _TWIN_COST - shift
        for arm in (arm for arm in growth.before if arm not in growth.main_arms):
            entry, arrival = self._entries[arm], arrivals.get(self._junctions.at(arm.start))
            if arrival is None or arrival in growth.main_arms:
                self._arcs += [_Arc(_OUTSIDE, entry, 0), _Arc(_OUTSIDE, entry, twin_cost, _MANY)]
            else:
                # Of the arms of a fork, the one that carries less is likelier to be the child.
                share = min(growth.loads[arm] / max(growth.loads[arrival], 1), 1)
                self._arcs.append(_Arc(_OUTSIDE, entry, fork_cost + _LOAD_COST * share))
        for arm, onward, turn in self._turns(growth):
            # The first strand to arrive goes on however sharp the turn, or no one would.
            is_first = arrivals[self._junctions.at(arm.end)] is arm
            cost = min(turn, _END_COST + fork_cost - 0.1) if is_first else turn
            self._arcs.append(_Arc(self._exits[arm], self._entries[onward], cost, _MANY))

    def _node(self, arm: HalfEdge, index: int) -> int:
        self._places.append((arm, index))
        return len(self._places)

    def _add_arm(
        self, arm: HalfEdge, stretches: list[Stretch], is_needed: bool, is_main: bool
    ) -> None:
        node = self._entries[arm] = self._node(arm, 0)
        visible = (arm.length - self._junctions.hidden(arm)) / self._junctions.width
        for stop, costs, shoulder in stretches:
            start, node = node, self._node(arm, stop)
            if is_main:  # A trunk may be wide on its own.
                costs = costs[-1:]
            else:
                share = (stop - self._places[start - 1][1]) / max(arm.length, 1)
                gain = _NEEDED if is_needed else _ARM_GAIN * visible * share
                self._arcs.append(_Arc(start, node, min(-gain, costs[0])))
            self._arcs += [_Arc(start, node, cost) for cost in costs[:-1]]
            self._arcs.append(_Arc(start, node, costs[-1], _MANY))
            if shoulder > 0:
                gain = min(_SHOULDER_GAIN * shoulder, _MAX_SHOULDER_GAIN)
                self._arcs.append(_Arc(node, _OUTSIDE, _END_COST - gain))
            self._arcs.append(_Arc(node, _OUTSIDE, _END_COST, _MANY))
        if not arm.successors and not is_main:
            self._arcs.append(_Arc(node, _OUTSIDE, -_NEEDED))
        self._exits[arm] = node

    def _turns(self, growth: Growth) -> Iterator[tuple[HalfEdge, HalfEdge, float]]:
        """Yields the turns from arm to arm, but for those that would let a strand run in a ring."""
        ranks = {arm: rank for rank, arm in enumerate(growth.before)}
        turns = [
            (arm, onward, passage.turn)
            for arm in ranks
            for onward, passage in self._junctions.passages(arm).items()
            if onward in ranks
        ]
        pairs = np.array([(ranks[arm], ranks[onward]) for arm, onward, _ in turns], int)
        first, second = pairs.reshape(-1, 2).T
        graph = coo_array((np.ones(len(turns)), (first, second)), (len(ranks),) * 2)
        rings = connected_components(graph, connection="strong")[1]
        for index in np.flatnonzero((rings[first] != rings[second]) | (first < second)):
            yield turns[index]

    def runs(self) -> list[Run]:
        """Where strands share an arm, which of them goes on where is still arbitrary."""
        if not self._arcs:
            return []
        starts, ends, costs, capacities = map(np.array, zip(*self._arcs, strict=True))
        columns = np.tile(np.arange(len(costs)), 2)
        balance = coo_array((np.repeat([-1, 1], len(costs)), (np.append(starts, ends), columns)))
        # The simplex method ends at a vertex, and the vertices of a flow are whole numbers.
        flow = linprog(
            costs,
            A_eq=balance.tocsr()[1:],
            b_eq=np.zeros(balance.shape[0] - 1),
            bounds=np.column_stack([0 * capacities, capacities]),
            method="highs-ds",
        ).x
        onward: dict[int, list[int]] = defaultdict(list)
        for index in np.flatnonzero(flow > 0.5):
            onward[starts[index]] += [ends[index]] * round(flow[index])
        runs = []
        for node in onward[_OUTSIDE]:
            places = []
            while node != _OUTSIDE:
                places.append(self._places[node - 1])
                node = onward[node].pop()
            runs.append(Run(list(dict.fromkeys(arm for arm, _ in places)), places[-1][1]))
        return runs


def _herringbone(growth: Growth) -> float:
    """Is near 1 if each tip has a base on a main strand, and near 0 if side branches fork a lot."""
    sides = [arm for arm in growth.before if arm not in growth.main_arms]
    bases = sum(growth.before[arm] is None for arm in sides)
    tips = sum(not arm.successors for arm in sides)
    return min(bases / (tips + _FEW_TIPS), 1) ** 2
