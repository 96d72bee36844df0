"""Brings a deep picture to 8 bits, so that neither a hot pixel nor noise hides its structure."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

_CLIPPED = 0.1  # per cent of the pixels, at either end
_SAMPLES = 2_000_000  # the percentiles of a larger picture come from evenly spaced rows
_SMALLEST_PATCH = 12  # pixels; a smaller patch is a cluster of hot or dead pixels
# How far a level may move out to a small patch, in spans between the two percentiles. Noise may
# become almost black, but anything else has to stay clear beside a bright soma or a glint.
_REACH_IN_NOISE, _REACH = 7.0, 0.5
# Pixels of one value that lie this many spans from all the others are no part of the recording.
_APART = 2
_PADDING = 0.05  # so large a share of such dark pixels is no structure
# The brightest per cent of a picture may take this many spans of whatever shows below it.
_GLARE, _REACH_OF_GLARE = 1, 3


class Levels(NamedTuple):
    black: float
    white: float
    is_only_noise: bool = False


def levels_of(values: NDArray[Any]) -> Levels:
    """Chooses the levels of an H x W picture. Those of an H x W x 3 one serve all its colours."""
    rows = values[:: max(values.size // _SAMPLES, 1)].astype(np.float64)
    if not (finite := np.isfinite(rows)).any():
        return Levels(0, 1)
    recorded = _without_plateaus(rows[finite])
    shares = _CLIPPED, 50, 100 - _GLARE, 100 - _CLIPPED
    low, middle, below_glare, high = map(float, np.percentile(recorded, shares))
    rows = np.where((rows >= recorded.min()) & (rows <= recorded.max()), rows, middle)
    is_noise = _is_noise(rows.clip(low, high))
    limit = below_glare + _REACH_OF_GLARE * (below_glare - low)
    if low < limit < high and not _is_noise(rows.clip(low, below_glare)):
        return Levels(low, limit)
    # A structure that covers less than the clipped share lies wholly beyond a percentile.
    darkest, brightest = _patch_level(values, values < low), _patch_level(values, values > high)
    reach = (high - low) * (_REACH_IN_NOISE if is_noise else _REACH) or np.inf
    is_padded = np.mean(values < low) > _PADDING
    black = low if darkest is None or is_padded else max(darkest, low - reach)
    white = high if brightest is None else min(brightest, high + reach)
    if black == white:
        return full_range(values)
    return Levels(black, white, is_noise and darkest is None and brightest is None)


def full_range(values: NDArray[Any]) -> Levels:
    """The levels that clip nothing, for a mask or a label map."""
    finite = np.nan_to_num(values, posinf=0, neginf=0)
    return Levels(float(finite.min()), float(finite.max()))


def stretch(values: NDArray[Any], levels: Levels | None = None) -> NDArray[np.uint8]:
    """Returns the values from 0 to 255. NaN is black."""
    black, white, _ = levels or levels_of(values)
    shown = np.empty(values.shape, np.uint8)
    step = max(_SAMPLES // values[0].size, 1)
    for top in range(0, len(values), step):  # in strips, since each value takes 8 bytes here
        shares = (values[top : top + step].astype(np.float64) - black) / (white - black or 1)
        shown[top : top + step] = np.rint(255 * np.nan_to_num(shares).clip(0, 1))
    return shown


def _without_plateaus(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Leaves out a stuck column, a burnt-in scale bar or the padding of a stitched picture."""
    least, most = values.min(), values.max()
    if 2 * len(between := values[(values > least) & (values < most)]) < len(values):
        return values
    low, high = np.percentile(between, (_CLIPPED, 100 - _CLIPPED))
    reach = _APART * (high - low) or np.inf
    kept: NDArray[np.float64] = values[(values >= low - reach) & (values <= high + reach)]
    return kept


def _is_noise(rows: NDArray[np.float64]) -> bool:
    """In noise, a pixel differs from its neighbour about as much as from any other pixel."""
    if rows.shape[1] < 2:
        return False
    return bool(np.diff(rows, axis=1).var() > rows.var(axis=(0, 1)).mean())


def _patch_level(values: NDArray[Any], is_beyond: NDArray[np.bool_]) -> float | None:
    """Returns the median of the marked values that form patches, or None if all are scattered."""
    is_beyond &= np.isfinite(values)
    marked = is_beyond.any(axis=2) if values.ndim == 3 else is_beyond
    patches = cv2.connectedComponents(np.ascontiguousarray(marked).view(np.uint8))[1][marked]
    is_large = np.bincount(patches).take(patches.astype(np.intp)) >= _SMALLEST_PATCH
    kept = values[marked][is_large][is_beyond[marked][is_large]]
    return float(np.median(kept.astype(np.float64))) if kept.size else None
