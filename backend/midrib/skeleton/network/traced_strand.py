"""One strand of a tracing that was made in another program."""

from typing import NamedTuple

from midrib.skeleton.arrays import Floats


class TracedStrand(NamedTuple):
    points: Floats  # N x 2 of (x, y) in the picture's pixels, from its base to its tip
    parent: int | None  # its index in the list, where parents come first
    label: str = ""
