"""Finds out from samples whether a picture's strands are dark, and which colour shows them."""

from typing import NamedTuple, get_args

import cv2
import numpy as np

from midrib.ridges.centre_lines import evidence_of
from midrib.ridges.levels import measure_levels
from midrib.ridges.options import Polarity
from midrib.skeleton.arrays import Bytes

_OVERVIEW_PIXELS = 100_000
# An overview that is reduced more than this loses a fine mesh, so patches at full size are added.
_MOST_REDUCTION = 3
_PATCH, _PATCHES_ACROSS = 112, 3
_GREY = (1 / 3, 1 / 3, 1 / 3)
_COLOURS = (1, 0, 0), (0, 1, 0), (0, 0, 1)


class View(NamedTuple):
    mix: tuple[float, float, float]  # the shares of red, green and blue
    polarity: Polarity

    def of(self, picture: Bytes) -> Bytes:
        """The picture in grey, with its strands light."""
        grey = np.asarray(cv2.transform(picture, np.array([self.mix], np.float32)), np.uint8)
        return np.invert(grey, out=grey) if self.polarity == "dark" else grey


def choose_view(picture: Bytes, polarity: Polarity | None = None) -> View:
    """Returns the view with the most evidence of strands."""
    samples = _samples(picture)
    is_grey = all((sample == sample[..., :1]).all() for sample in samples)
    views = [
        View(mix, each)
        for mix in ((_GREY,) if is_grey else (_GREY, *_COLOURS))
        for each in ((polarity,) if polarity else get_args(Polarity))
    ]

    def evidence(view: View) -> int:
        levels = (level for sample in samples for level in measure_levels(view.of(sample)))
        return sum(evidence_of(level.salience) for level in levels)

    return max(views, key=evidence)


def _samples(picture: Bytes) -> list[Bytes]:
    height, width = picture.shape[:2]
    reduction = max(np.sqrt(height * width / _OVERVIEW_PIXELS), 1)
    size = max(round(width / reduction), 1), max(round(height / reduction), 1)
    samples = [np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)]
    if reduction > _MOST_REDUCTION:
        samples.append(picture[np.ix_(_patch_lines(height), _patch_lines(width))])
    return samples


def _patch_lines(length: int) -> list[int]:
    """The rows or the columns of patches that are evenly spread."""
    gap = length // (_PATCHES_ACROSS + 1)
    starts = [gap * (number + 1) - _PATCH // 2 for number in range(_PATCHES_ACROSS)]
    return [line for start in starts for line in range(max(start, 0), min(start + _PATCH, length))]
