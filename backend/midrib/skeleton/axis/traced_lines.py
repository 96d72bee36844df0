"""The exact lines of an axis that was built from a tracing."""

from collections.abc import Mapping
from dataclasses import dataclass

from midrib.skeleton.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class TracedLines:
    """A line for each segment: the file's own points, from its first node to its last.

    x and y are the picture's columns and rows. z and the radii are in widths of a pixel.
    """

    points: Floats  # (x, y, z) of each segment in turn
    radii: Floats  # the strand's radius at each point, or NaN where the file states none
    offsets: Ints  # where each segment starts in `points`, then their number
    is_attachment: Mask  # for each segment: it ties a strand to its parent, and has no length
    somas: Mapping[int, float]  # the nodes that are cell bodies, each with its radius or NaN

    def span(self, segment: int) -> slice:
        """Returns the slice of `points` and `radii` that belongs to a segment."""
        return slice(self.offsets[segment], self.offsets[segment + 1])
