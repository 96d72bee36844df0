"""Turns a photograph into the network's input, a window at a time.

The input is each colour's difference from its surroundings, measured against what is usual in the
picture. So exposure does not matter. A fourth channel says how light the surroundings are.
"""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from midrib.skeleton.arrays import Bytes, Singles

Box = tuple[slice, slice]

CHANNELS = 4
ZERO, UNIT = 128, 24  # a byte holds ZERO + UNIT * value
BEYOND = ZERO, ZERO, ZERO, ZERO - 3 * UNIT  # the picture's edge: no contrast, and no light

_CELL = 8  # px of the picture for each pixel of its background
_BLUR = 12  # px
_SAMPLE_SIDE, _SAMPLES_ACROSS = 128, 8
_LEAST_SPREAD = 0.5  # in grey levels, for a picture with no noise


class Contrast:
    """All windows share one background and one spread, so they agree where they overlap."""

    def __init__(self, picture: Bytes) -> None:
        self._picture = picture
        height, width = picture.shape[:2]
        size = -(-width // _CELL), -(-height // _CELL)
        small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA).astype(np.float32)
        self._background = cv2.GaussianBlur(small, (0, 0), _BLUR / _CELL, dst=small)
        self._usual_light = float(self._background.mean())
        spreads = [
            cv2.mean(cv2.absdiff(*self._with_background(box)))[:3]
            for box in product(_sampled(height), _sampled(width))
        ]
        self._spread = np.maximum(np.median(spreads, axis=0), _LEAST_SPREAD).astype(np.float32)

    def window(self, top: int, left: int, height: int, width: int) -> Bytes:
        """Returns H x W x CHANNELS, which is `BEYOND` past the picture's edge.

        Mirroring the picture there would turn a dark rim into a strand.
        """
        in_picture, in_window = overlap(self._picture.shape, top, left, height, width)
        values, background = self._with_background(in_picture)
        light = cv2.cvtColor(background, cv2.COLOR_RGB2GRAY)
        channels = np.dstack(
            [
                np.arcsinh((values - background) / self._spread),
                np.log((light + 8) / (self._usual_light + 8)),
            ]
        )
        window = np.full((height, width, CHANNELS), BEYOND, np.uint8)
        window[in_window] = np.rint(ZERO + UNIT * channels).clip(0, 255)
        return window

    def _with_background(self, box: Box) -> tuple[Singles, Singles]:
        scales = np.divide(self._background.shape[:2], self._picture.shape[:2])
        y, x = (
            ((np.arange(side.start, side.stop) + 0.5) * scale - 0.5).astype(np.float32)
            for side, scale in zip(box, scales, strict=True)
        )
        across, down = np.meshgrid(x, y)
        background = cv2.remap(
            self._background, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        return self._picture[box].astype(np.float32), np.asarray(background, np.float32)


def overlap(extent: Sequence[int], top: int, left: int, height: int, width: int) -> tuple[Box, Box]:
    """Returns where a window and a picture overlap: in the picture, and in the window."""
    y, x = max(top, 0), max(left, 0)
    bottom, right = min(top + height, extent[0]), min(left + width, extent[1])
    return np.s_[y:bottom, x:right], np.s_[y - top : bottom - top, x - left : right - left]


def _sampled(side: int) -> list[slice]:
    count = min(-(-side // _SAMPLE_SIDE), _SAMPLES_ACROSS)
    starts = np.linspace(0, max(side - _SAMPLE_SIDE, 0), count).astype(int).tolist()
    return [slice(start, min(start + _SAMPLE_SIDE, side)) for start in starts]
