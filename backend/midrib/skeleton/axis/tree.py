"""Views the axis as trees, each rooted on a loop or at the widest node of its component."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from midrib.skeleton.arrays import Tips
from midrib.skeleton.axis.graph import Axis

TWIN_REACH = 2.0  # in radii of the fork
_TWIN_COSINE = -0.5  # Tips over 120 degrees apart mark two sides of a body, not one limb.


@dataclass(frozen=True)
class Component:
    tips: Tips
    min_tips: int  # Every skeleton keeps at least this many.


def node_components(axis: Axis) -> list[int]:
    """Returns the number of each node's component."""
    links = coo_array((np.ones(len(axis.ends)), tuple(axis.ends.T)), (len(axis.nodes),) * 2)
    numbers: list[int] = connected_components(links, directed=False)[1].tolist()
    return numbers


class AxisTree:
    """An axis with each node's parent, its components, and which of its nodes lie on loops."""

    def __init__(self, axis: Axis) -> None:
        self.axis = axis
        self.incident: list[list[tuple[int, int]]] = [[] for _ in axis.nodes]
        for segment, (first, last) in enumerate(axis.ends.tolist()):
            self.incident[first].append((segment, last))
            self.incident[last].append((segment, first))
        self.on_loop = self._loop_nodes()
        # Maps each node but a root to its parent segment and node. Parents come first.
        self.inward: dict[int, tuple[int, int]] = {}
        self.components: list[Component] = []
        self._orient_trees()

    @property
    def loop_segments(self) -> list[int]:
        """The segments on loops and between them, which no pruning of tips removes."""
        ends = enumerate(self.axis.ends.tolist())
        return [
            segment for segment, (first, last) in ends if self.on_loop[first] and self.on_loop[last]
        ]

    def top_up(self, tips: Iterable[int], preferred: Iterable[int]) -> Tips:
        """Add the first tips of `preferred` wherever a component has too few."""
        kept = set(tips)
        if self.has_enough(kept):
            return tuple(sorted(kept))
        component_of = {tip: index for index, c in enumerate(self.components) for tip in c.tips}
        missing = [c.min_tips - len(kept.intersection(c.tips)) for c in self.components]
        for tip in preferred:
            if missing[component_of[tip]] > 0 and tip not in kept:
                missing[component_of[tip]] -= 1
                kept.add(tip)
        return tuple(sorted(kept))

    def has_enough(self, tips: Iterable[int]) -> bool:
        kept = set(tips)
        return all(len(kept.intersection(c.tips)) >= c.min_tips for c in self.components)

    def twins(self, tips: Iterable[int]) -> dict[int, set[int]]:
        """Returns the twins of each of `tips`: those of the others that mark the same limb."""
        nodes = self.axis.nodes
        twins: dict[int, set[int]] = {tip: set() for tip in tips}
        if self.axis.lines:  # someone traced each of these tips, however close they are
            return twins
        near: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for tip, fork, segment in self._forks_in_reach(twins):
            near[fork].append((tip, segment))
        for fork, arrivals in near.items():
            for (one, one_segment), (other, other_segment) in combinations(arrivals, 2):
                a, b = nodes[[one, other], :2] - nodes[fork, :2]
                if one_segment != other_segment and a @ b >= _TWIN_COSINE * np.hypot(*a) * np.hypot(
                    *b
                ):
                    twins[one].add(other)
                    twins[other].add(one)
        return twins

    def _forks_in_reach(self, tips: Iterable[int]) -> Iterator[tuple[int, int, int]]:
        axis = self.axis
        along = np.append(0, np.cumsum(np.hypot(*np.diff(axis.points, axis=0).T)))
        lengths = (along[axis.offsets[1:] - 1] - along[axis.offsets[:-1]]).tolist()
        reach = (TWIN_REACH * np.sqrt(axis.nodes[:, 2])).tolist()
        farthest = max(reach)
        for tip in tips:
            node, distance = tip, 0.0
            while node in self.inward and distance <= farthest:
                segment, node = self.inward[node]
                distance += lengths[segment]
                if distance <= reach[node]:
                    yield tip, node, segment

    def _loop_nodes(self) -> list[bool]:
        """Tells for each node whether it lies on a loop or on a path between loops."""
        degree = [len(links) for links in self.incident]
        leaves = list(range(self.axis.tip_count))
        for leaf in leaves:
            degree[leaf] = 0
            for _, other in self.incident[leaf]:
                degree[other] -= 1
                if degree[other] == 1:
                    leaves.append(other)
        return [count >= 2 for count in degree]

    def _orient_trees(self) -> None:
        seen: set[int] = set()
        widest_first = np.argsort(-self.axis.nodes[:, 2], kind="stable").tolist()
        for root in sorted(widest_first, key=lambda node: not self.on_loop[node]):
            if root in seen:
                continue
            seen.add(root)
            reached = [root]
            for node in reached:
                for segment, other in self.incident[node]:
                    if other not in seen:
                        seen.add(other)
                        reached.append(other)
                        if not self.on_loop[other]:
                            self.inward[other] = (segment, node)
            tips = tuple(sorted(node for node in reached if node < self.axis.tip_count))
            self.components.append(Component(tips, 0 if self.on_loop[root] else 2))
