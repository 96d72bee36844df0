"""Thins out the points of a smoothed line, to keep files small."""

import numpy as np

from midrib.skeleton.arrays import Floats, Ints

_STEP = 4  # a smoothed line bends so little in this many pixels that its length is kept


def sample_indices(line: Floats) -> Ints:
    """Return the indices of the points to keep, which include both ends."""
    return np.append(np.arange(0, len(line) - 1, _STEP), len(line) - 1).astype(np.int32)
