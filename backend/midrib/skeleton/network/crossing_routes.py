"""Finds the route that a crossing strand takes between the two segments that name the crossing."""

import heapq
from typing import NamedTuple

import numpy as np

from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import SegmentPair

_MAX_NODES = 500  # limits the search; segments that are farther apart make no crossing

DirectedSegment = tuple[int, int]  # a segment, and the side from which it is entered


class CrossingRoute(NamedTuple):
    first: DirectedSegment  # leads away from the crossing, as `last` does
    shared: list[DirectedSegment]
    last: DirectedSegment


class CrossingRouter:
    """Routes depend only on the axis, so no other edit changes what a crossing means."""

    def __init__(self, axis: Axis) -> None:
        self.axis = axis
        self.ends: list[list[int]] = axis.ends.tolist()
        self.lengths: list[int] = (np.diff(axis.offsets) - 1).tolist()
        self.incident: list[list[DirectedSegment]] = [[] for _ in axis.nodes]
        for segment, nodes in enumerate(self.ends):
            for side in (0, 1):
                self.incident[nodes[side]].append((segment, side))

    def route(self, pair: SegmentPair) -> CrossingRoute | None:
        """Returns the shortest route between the two segments. Ties go to the lower node."""
        first, last = pair
        came_by: dict[int, DirectedSegment] = {}
        queue = sorted((0, self.ends[first][side], first, side) for side in (0, 1))
        while queue and len(came_by) < _MAX_NODES:
            distance, node, segment, side = heapq.heappop(queue)
            if node in came_by:
                continue
            came_by[node] = segment, side
            if node in self.ends[last]:
                shared = []
                while segment != first:
                    shared.append((segment, side))
                    segment, side = came_by[self.ends[segment][side]]
                return CrossingRoute(
                    (first, side), shared[::-1], (last, self.ends[last].index(node))
                )
            for segment, side in self.incident[node]:
                if (next_node := self.ends[segment][1 - side]) not in came_by:
                    heapq.heappush(
                        queue, (distance + self.lengths[segment], next_node, segment, side)
                    )
        return None
