"""Reads a shape, and the model's doubt, from a soft map of the model `thin`."""

from collections.abc import Iterator

import cv2
import numpy as np

from midrib.evaluation.kernels.thinning import thin
from midrib.skeleton.arrays import Bytes, Mask

THRESHOLD = 0.5
_LARGEST_PINHOLE = 3  # px, across or down

# A separate piece is a speck unless its centre line is worth this many sure pixels. A less likely
# pixel is worth much less, but a piece of `_LONGEST_SPECK` pixels always stays.
_LEAST_WORTH, _LONGEST_SPECK = 11, 100
_WORTH = np.maximum((np.arange(256) / 255) ** 6, _LEAST_WORTH / _LONGEST_SPECK)

_BAND_PIXELS = 1_000_000  # labelling takes four bytes a pixel, so it works on a band of rows


def shape_of(soft: Bytes, threshold: float) -> Mask:
    """Removes specks and fills pinholes. Nothing is smoothed, so loops and close strands stay."""
    shape = np.empty(soft.shape, np.bool_)
    for rows, band, inner in _bands(soft, 3 * _LONGEST_SPECK // 2):
        shape[rows] = _without_specks(_without_pinholes(band > int(255 * threshold)), band)[inner]
    return shape


def doubt_of(soft: Bytes) -> float:
    """Returns the share of what may be shape that the model is unsure of, from 0 to 1.

    A picture in which it sees nothing at all has a doubt of 1, as it may be of an unknown kind.
    """
    counts = np.sum([np.bincount(band.ravel(), minlength=256) for _, band, _ in _bands(soft, 0)], 0)
    likely = np.arange(256) / 255
    counts[likely < 0.1] = 0  # or the size of the background would decide
    possible = counts @ likely
    return float(counts @ np.minimum(likely, 1 - likely) / possible) if possible else 1.0


def _bands(soft: Bytes, margin: int) -> Iterator[tuple[slice, Bytes, slice]]:
    """Yields a band's rows, the band with its margins, and where those rows are in that."""
    count = max(_BAND_PIXELS // soft.shape[1], 1)
    for top in range(0, len(soft), count):
        above = min(top, margin)
        band = soft[top - above : top + count + margin]
        yield slice(top, top + count), band, slice(above, above + count)


def _without_pinholes(shape: Mask) -> Mask:
    _, holes, stats, _ = cv2.connectedComponentsWithStats((~shape).view(np.uint8), connectivity=4)
    is_small = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) <= _LARGEST_PINHOLE
    return np.asarray(shape | is_small[np.asarray(holes, np.int32)])


def _without_specks(shape: Mask, soft: Bytes) -> Mask:
    count, pieces = cv2.connectedComponents(shape.view(np.uint8))
    lines = thin(shape)
    is_kept = np.bincount(pieces[lines], _WORTH[soft[lines]], count) >= _LEAST_WORTH
    return np.asarray(is_kept[np.asarray(pieces, np.int32)])
