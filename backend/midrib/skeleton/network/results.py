"""The results of measuring a network. They need no kernels, unlike the measuring.

x and y are the picture's columns and rows. z, lengths, widths and radii are in widths of a pixel.
A width or radius that was only drawn, or that a tracing does not state, is NaN.
"""

from typing import NamedTuple

from midrib.skeleton.arrays import Floats, Mask


class MeasuredNode(NamedTuple):
    x: float
    y: float
    radius: float


class MeasuredRoot(NamedTuple):
    x: float
    y: float
    z: float
    radius: float
    is_soma: bool  # its radius is a cell body's, and not that of the strands that leave it


class MeasuredBranch(NamedTuple):
    nodes: tuple[int, int]
    line: Floats  # N x 2
    widths: Floats  # only those that can be relied on, which may be none
    strand: int
    label: str
    length: float
    projected_length: float  # without z
    chord: float  # the distance between its ends
    mean_width: float
    measured_length: float  # the part of its length that has a width

    @property
    def tortuosity(self) -> float | None:
        """Its length divided by the distance between its ends, or None for a ring."""
        return self.length / self.chord if self.chord and self.nodes[0] != self.nodes[1] else None


class MeasuredStrand(NamedTuple):
    line: Floats  # N x 2
    widths: Floats  # for each point
    parent: int | None
    order: int | None
    label: str  # the one that covers the most length
    z: Floats  # for each point
    labels: tuple[str, ...]  # for each point, of the branch that leads to it; the first, from it
    fork: int | None  # the index of the point of its parent at which it starts
    root: int | None  # the root that it leaves, if its order is 0
    is_traced: bool  # its points are a file's own, and not a smoothed run of pixels
    # Its first point is not its fork or root, but is tied to it by a link that has no length.
    is_attached: bool
    # For each point: such a link leads to it within the strand, as after a change of root.
    is_after_gap: Mask


class MeasuredNetwork(NamedTuple):
    """Nodes, strands and roots are referred to by their indices here. Parents come first."""

    nodes: list[MeasuredNode]
    branches: list[MeasuredBranch]
    strands: list[MeasuredStrand]
    roots: list[MeasuredRoot]  # one for each tree
