"""Groups the nodes that lie close together into junctions, and prices each turn through them."""

from cmath import phase
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from midrib.skeleton.network.graph import Graph, HalfEdge

_LINK_RADII = 1.0  # A link is no longer than the radii at its two ends.
_JUNCTION_RADII = 2  # and the links of one junction are at most this many times as long
_HEADING_WIDTHS = 1.5
_STUB_WIDTHS = 2.0  # A shorter twig says little about its direction.
_WIDTH_WEIGHT = 1.0


class Passage(NamedTuple):
    links: list[HalfEdge]
    turn: float  # about the square of the angle, in radians


class _Mouth(NamedTuple):
    """An arm just outside its junction, where the axis no longer bends towards the node."""

    place: complex
    heading: complex
    radius: float
    weight: float


class Junctions:
    """A junction is a tree of short branches, called links. All other branches are arms."""

    def __init__(self, graph: Graph, somas: Collection[int]) -> None:
        """`somas` holds the nodes inside somas. Each soma is one junction."""
        self.graph = graph
        self.radii = np.sqrt(graph.axis.depths, dtype=float)
        self.width = 2 * float(np.median(self.radii[np.hstack([b.points for b in graph.branches])]))
        self._groups = DisjointSet(graph.outgoing)
        self._links: dict[int, list[HalfEdge]] = defaultdict(list)
        self._arms: dict[int, list[HalfEdge]] = defaultdict(list)
        self._passages: dict[HalfEdge, dict[HalfEdge, Passage]] = {}
        lengths: dict[int, int] = defaultdict(int)
        for branch in sorted(graph.branches, key=lambda branch: branch.length):
            one, other = self.at(branch.start), self.at(branch.end)
            total, limit = lengths[one] + lengths[other] + branch.length, self.hidden(branch)
            is_link = (branch.start in somas and branch.end in somas) or (
                branch.length <= _LINK_RADII * limit and total <= _JUNCTION_RADII * limit
            )
            if is_link and one != other and branch.successors and branch.reverse.successors:
                self._groups.merge(one, other)
                lengths[self.at(one)] = total
                lists = self._links
            else:
                lists = self._arms
            lists[branch.start].append(branch)
            lists[branch.end].append(branch.reverse)

    def at(self, node: int) -> int:
        """Returns the id of the node's junction."""
        return int(self._groups[node])

    def hidden(self, branch: HalfEdge) -> float:
        """Returns the length of a branch that the discs at its two ends could cover."""
        return float(self.radii[branch.points[0]] + self.radii[branch.points[-1]])

    def paths_from(self, node: int) -> Iterator[tuple[int, list[HalfEdge]]]:
        """Yields each node of the node's junction with the links to it, the nearest first."""
        found: list[tuple[int, list[HalfEdge]]] = [(node, [])]
        for end, path in found:
            yield end, path
            found += [(e.end, [*path, e]) for e in self._links[end] if [e.reverse] != path[-1:]]

    def arms_from(self, node: int) -> dict[HalfEdge, list[HalfEdge]]:
        """Returns the arms that leave the node's junction, each with the links to it."""
        return {arm: path for end, path in self.paths_from(node) for arm in self._arms[end]}

    def passages(self, arm: HalfEdge) -> dict[HalfEdge, Passage]:
        """Returns the arms that a strand can take after this one."""
        if arm not in self._passages:
            self._passages[arm] = {
                onward: Passage(links, self._turn(arm, onward))
                for onward, links in self.arms_from(arm.end).items()
                if onward.branch != arm.branch
            }
        return self._passages[arm]

    def path_along(self, arms: list[HalfEdge]) -> list[HalfEdge]:
        """Fills in the links between the arms."""
        path = arms[:1]
        for arm in arms[1:]:
            path += [*self.passages(path[-1])[arm].links, arm]
        return path

    def _turn(self, arm: HalfEdge, onward: HalfEdge) -> float:
        """Adds the turns onto and off the chord, so that a step sideways costs something too."""
        behind, ahead = self._mouths[arm.reverse], self._mouths[onward]
        chord = ahead.place - behind.place or ahead.heading
        angles = phase(-chord / behind.heading), phase(ahead.heading / chord)
        change = abs(ahead.radius - behind.radius) / (ahead.radius + behind.radius + 1)
        bend = 2 * (angles[0] ** 2 + angles[1] ** 2)
        return behind.weight * ahead.weight * bend + _WIDTH_WEIGHT * change

    @cached_property
    def _mouths(self) -> dict[HalfEdge, _Mouth]:
        places = self.graph.axis.points @ np.array([1, 1j])
        mouths = {}
        for arm in (arm for arms in self._arms.values() for arm in arms):
            radius = self.radii[arm.points[0]]
            first = min(int(1.5 * radius), arm.length // 3)
            last = min(first + int(_HEADING_WIDTHS * self.width) + 4, arm.length - first // 2)
            near, middle, far = arm.points[[first, (first + last) // 2, last]]
            weight = 1 if arm.successors else (arm.length - radius) / (_STUB_WIDTHS * self.width)
            mouths[arm] = _Mouth(
                complex(places[near] + places[middle]) / 2,
                complex(places[far] - places[near]) or 1,
                float(self.radii[far]),
                min(max(weight, 0.1), 1),
            )
        return mouths
