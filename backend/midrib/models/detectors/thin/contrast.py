"""Turns a photograph into the network's input, a window at a time.

The input is each colour's difference from its surroundings, measured against what is usual in the
picture. So exposure does not matter. A fourth channel says how light the surroundings are.
"""

from typing import TypeVar

import cv2
import numpy as np

from midrib.skeleton.arrays import Bytes, Mask, Singles

_Pixels = TypeVar("_Pixels", Bytes, Mask)

CHANNELS = 4
ZERO, UNIT = 128, 24  # a byte holds ZERO + UNIT * value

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
            cv2.mean(np.abs(np.subtract(*self._with_background(top, left, *extent))))[:3]
            for extent in [(min(height, _SAMPLE_SIDE), min(width, _SAMPLE_SIDE))]
            for top in _sample_starts(height)
            for left in _sample_starts(width)
        ]
        self._spread = np.maximum(np.median(spreads, axis=0), _LEAST_SPREAD).astype(np.float32)

    def window(self, top: int, left: int, height: int, width: int) -> Bytes:
        """Returns H x W x CHANNELS. Beyond its edge the picture is mirrored."""
        values, background = self._with_background(top, left, height, width)
        light = cv2.cvtColor(background, cv2.COLOR_RGB2GRAY)
        channels = np.dstack(
            [
                np.arcsinh((values - background) / self._spread),
                np.log((light + 8) / (self._usual_light + 8)),
            ]
        )
        return np.rint(ZERO + UNIT * channels).clip(0, 255).astype(np.uint8)

    def _with_background(
        self, top: int, left: int, height: int, width: int
    ) -> tuple[Singles, Singles]:
        rows = _mirrored(top, height, self._picture.shape[0])
        columns = _mirrored(left, width, self._picture.shape[1])
        scales = np.divide(self._background.shape[:2], self._picture.shape[:2])
        y, x = (
            ((pixels + 0.5) * scale - 0.5).astype(np.float32)
            for pixels, scale in zip((rows, columns), scales, strict=True)
        )
        background = cv2.remap(
            self._background, *np.meshgrid(x, y), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        values = mirrored_window(self._picture, top, left, height, width)
        return values.astype(np.float32), np.asarray(background, np.float32)


def mirrored_window(values: _Pixels, top: int, left: int, height: int, width: int) -> _Pixels:
    rows, columns = _mirrored(top, height, values.shape[0]), _mirrored(left, width, values.shape[1])
    first = columns.min()
    return values[rows, first : columns.max() + 1].take(columns - first, axis=1)


def _mirrored(start: int, count: int, side: int) -> np.typing.NDArray[np.intp]:
    positions = np.arange(start, start + count) % (2 * side)
    return np.minimum(positions, 2 * side - 1 - positions)


def _sample_starts(side: int) -> list[int]:
    count = min(-(-side // _SAMPLE_SIDE), _SAMPLES_ACROSS)
    return np.linspace(0, max(side - _SAMPLE_SIDE, 0), count).astype(int).tolist()
