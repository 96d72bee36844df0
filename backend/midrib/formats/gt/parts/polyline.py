"""Leaves out the points of a line that add nothing to it."""

import numpy as np

from midrib.skeleton.arrays import Floats, Ints

_STEP = 4  # a smoothed line bends so little in this many pixels that its length holds


def sample_indices(line: Floats) -> Ints:
    """Indices, with both ends among them."""
    return np.append(np.arange(0, len(line) - 1, _STEP), len(line) - 1).astype(np.int32)
