"""Thins out the points of a smoothed line, to keep files small."""

import numpy as np

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.network.length_and_width import distances_along

_STEP = 4  # in points
_MAX_SHORTENING = 0.005  # a step that would cut off more of a bend keeps all its points


def sample_indices(line: Floats) -> Ints:
    """Return the indices of the points to keep, which include both ends."""
    stops = np.append(np.arange(0, len(line) - 1, _STEP), len(line) - 1)
    along = distances_along(line)
    chords = np.linalg.norm(np.diff(line[stops], axis=0), axis=1)
    is_bent = chords < (1 - _MAX_SHORTENING) * np.diff(along[stops])
    is_kept = np.append(is_bent.repeat(np.diff(stops)), True)
    is_kept[stops] = True
    return np.flatnonzero(is_kept).astype(np.int32)
