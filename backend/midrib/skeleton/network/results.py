"""The results of measuring a network, in pixels. They need no kernels, unlike the measuring."""

from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Floats


class MeasuredNode(NamedTuple):
    x: int
    y: int
    radius: float


class MeasuredBranch(NamedTuple):
    nodes: tuple[int, int]
    line: Floats  # N x 2, smoothed
    widths: Floats  # only at points that are clear of junctions and ends, if it has any
    strand: int
    label: str

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.line, axis=0).T).sum())

    @property
    def tortuosity(self) -> float | None:
        """Its length divided by the distance between its ends, or None for a ring."""
        chord = float(np.hypot(*(self.line[-1] - self.line[0])))
        return self.length / chord if chord and self.nodes[0] != self.nodes[1] else None


class MeasuredStrand(NamedTuple):
    line: Floats
    widths: Floats  # one for each point
    parent: int | None
    order: int | None
    label: str


class MeasuredNetwork(NamedTuple):
    """Nodes and strands are referred to by their indices in these lists. Parents come first."""

    nodes: list[MeasuredNode]
    branches: list[MeasuredBranch]
    strands: list[MeasuredStrand]
