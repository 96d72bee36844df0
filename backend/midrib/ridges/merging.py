"""Merges a picture's levels into one salience, in favour of the widths that its strands have."""

from typing import NamedTuple

import cv2
import numpy as np

from midrib.ridges.centre_lines import evidence_of
from midrib.ridges.levels import Level, Salience
from midrib.skeleton.arrays import Bytes

# Each level beyond the usual width and the next counts this much less. A thick trunk is still
# clear enough, but a patch of shade is not.
_FADE = 0.5
# A coarse level gives way where the finer one sees a dip: beside a strand, and between two.
_DIP_PENALTY = 2.0


class Merged(NamedTuple):
    salience: Salience
    level: Bytes  # the number of the one that gave it


def merge_levels(levels: list[Level]) -> Merged:
    """Takes the levels out of the list, and overwrites their salience, to save memory."""
    usual = int(np.argmax([evidence_of(level.salience) for level in levels]))
    coarsest = levels.pop().salience
    merged = Merged(coarsest, np.full(coarsest.shape, len(levels), np.uint8))
    while levels:
        level, number = levels.pop(), len(levels)
        size = level.salience.shape[::-1]
        coarser = cv2.pyrUp(merged.salience, dstsize=size)
        numbers = cv2.resize(merged.level, size, interpolation=cv2.INTER_NEAREST)
        merged = Merged(level.salience, np.asarray(numbers, np.uint8))
        for tile in level.tiles():
            own = level.salience[tile.core]
            other = np.float32(_FADE if number > usual else 1) * coarser[tile.core]
            other -= _DIP_PENALTY * level.dip_in(tile)
            np.putmask(merged.level[tile.core], own >= other, number)
            own[:] = np.maximum(own, other)
    return merged
