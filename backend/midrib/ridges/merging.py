"""Merges a picture's levels into one salience, in favour of the widths that its strands have."""

from typing import NamedTuple

import cv2
import numpy as np

from midrib.ridges.centre_lines import clear_centres, evidence_of
from midrib.ridges.levels import SALIENCE_STEPS, Level, Salience
from midrib.skeleton.arrays import Bytes

# The usual level has the most evidence. A coarser one has half as many pixels along a strand, which
# this nearly makes up for.
_COARSER_EVIDENCE = 1.6
_FINER_SHARE = 0.7  # for each level finer than the usual one; it mostly shows grain
# Each level beyond the usual one and the next is halved, but loses at most this much salience. So a
# thick trunk is still clear, and a patch of shade is not.
_MOST_FADE = 5
# A coarse level gives way where the finer one sees a dip: beside a strand, and between two.
_DIP_PENALTY = 2.0


class Merged(NamedTuple):
    salience: Salience
    level: Bytes  # the number of the one that gave it
    clearest: float  # the salience that a tenth of the clear strands of the usual width exceed
    finest_share: float  # how much the first level counts


def merge_levels(levels: list[Level]) -> Merged:
    """Takes the levels out of the list, and overwrites their salience, to save memory."""
    evidence = [evidence_of(level.salience) for level in levels]
    usual = int(np.argmax(evidence * _COARSER_EVIDENCE ** np.arange(len(levels))))
    clear = [centres.salience for centres in clear_centres(levels[usual].salience)]
    clearest = float(np.percentile(np.concatenate([[0], *clear]), 90))
    salience = levels.pop().salience
    numbers = np.full(salience.shape, len(levels), np.uint8)
    while levels:
        level, number = levels.pop(), len(levels)
        size = level.salience.shape[::-1]
        coarser = cv2.pyrUp(salience, dstsize=size)
        numbers = np.asarray(cv2.resize(numbers, size, interpolation=cv2.INTER_NEAREST), np.uint8)
        salience = level.salience
        for tile in level.tiles():
            in_tile = salience[tile.core]
            other = coarser[tile.core].astype(np.float32)
            if number > usual:
                other -= np.minimum(other / 2, _MOST_FADE * SALIENCE_STEPS)
            elif number < usual:
                in_tile[:] = in_tile * np.float32(_FINER_SHARE ** (usual - number))
            other -= _DIP_PENALTY * level.dip_in(tile)
            np.putmask(numbers[tile.core], in_tile >= other, number)
            in_tile[:] = np.maximum(in_tile, other)
    return Merged(salience, numbers, clearest, _FINER_SHARE**usual)
