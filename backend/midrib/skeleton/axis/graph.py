"""The axis: a target's over-complete medial graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from midrib.skeleton.arrays import Ints, Point
from midrib.skeleton.axis.traced_lines import TracedLines


@dataclass(frozen=True)
class Axis:
    """Segments are pixel paths that include both their nodes and share nothing else.

    Nodes are numbered with the tips first, each kind in row-major order, so a tip's id is its
    node's. A component of one pixel is a segment of one point.

    A traced axis has `lines`, from which its paths are drawn. Its segments may share pixels, and
    several nodes may lie in one pixel. A depth of 0 marks where a line is outside the picture.
    """

    width: int
    height: int
    area: int
    points: Ints  # (x, y) of each segment in turn
    depths: Ints  # each point's squared radius
    offsets: Ints  # where each segment starts in `points`, then their number
    ends: Ints  # each segment's first and last node
    tip_count: int
    lines: TracedLines | None = None

    @cached_property
    def nodes(self) -> Ints:
        """Has a row of (x, y, squared radius) for each node."""
        index = node_points(self.ends, self.offsets)
        nodes = np.empty((len(index), 3), np.int32)
        nodes[:, :2], nodes[:, 2] = self.points.take(index, axis=0), self.depths[index]
        return nodes

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        """The left, top, width and height of a box round all discs, with a margin of one pixel."""
        reach = np.ceil(np.sqrt(np.maximum(self.depths, 1))).astype(np.int32)
        x, y = self.points.T
        left, top = int((x - reach).min()), int((y - reach).min())
        return left, top, int((x + reach).max()) - left + 1, int((y + reach).max()) - top + 1

    def tip_point(self, tip: int) -> Point:
        return int(self.nodes[tip, 0]), int(self.nodes[tip, 1])

    def span(self, segment: int) -> slice:
        """Returns the slice of `points` and `depths` that belongs to a segment."""
        return slice(self.offsets[segment], self.offsets[segment + 1])


def node_points(ends: Ints, offsets: Ints) -> Ints:
    """Returns a point at each node. It is of a segment that ends there, or else of the first."""
    index = np.empty(ends.max() + 1, np.int32)
    index[ends[::-1, 0]] = offsets[-2::-1]
    index[ends[:, 1]] = offsets[1:] - 1
    return index
