"""Finds out, on a small copy of a picture, whether its strands are dark and what shows them best."""

from typing import NamedTuple

import cv2
import numpy as np

from midrib.ridges.options import Polarity
from midrib.ridges.centre_lines import count_passed, find_centres
from midrib.ridges.response import SALIENCE_STEPS, respond
from midrib.skeleton.arrays import Bytes

_PIXELS = 100_000
_T = 3.0
_MIXES = np.array([[1 / 3, 1 / 3, 1 / 3], [1, 0, 0], [0, 1, 0], [0, 0, 1]], np.float32)


class View(NamedTuple):
    mix: tuple[float, ...]  # the shares of red, green and blue
    polarity: Polarity

    def of(self, picture: Bytes) -> Bytes:
        """The picture in grey, with its strands light."""
        grey = np.asarray(cv2.transform(picture, np.array([self.mix])), np.uint8)
        return np.invert(grey, out=grey) if self.polarity == "dark" else grey


def choose_view(picture: Bytes, polarity: Polarity | None = None) -> View:
    height, width = picture.shape[:2]
    factor = max(np.sqrt(height * width / _PIXELS), 1)
    size = max(round(width / factor), 1), max(round(height / factor), 1)
    small = np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)
    views = [
        View(tuple(m), p) for m in _MIXES for p in ([polarity] if polarity else ["dark", "light"])
    ]
    return max(views, key=lambda view: _evidence(view.of(small)))


def _evidence(grey: Bytes) -> float:
    steps, level = respond(grey, 2)
    rows, columns = find_centres(steps, SALIENCE_STEPS * _T / 2)
    if not len(rows):
        return 0
    salience = steps[rows, columns] / np.float32(SALIENCE_STEPS)
    return float(
        count_passed(
            rows, columns, salience, level[rows, columns], np.float32(_T * 1.3 ** np.arange(8))
        ).sum()
    )
