"""Recognises a map of radii, widths or distances. Its low values are thin parts, and no edge."""

import numpy as np

from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.pixels.mask_values import PictureValues, ValueArray, dilated
from midrib.formats.importing.pixels.soft_strokes import (
    consists_of_strokes,
    highest_within,
    less_background,
    strongest_channel,
)
from midrib.skeleton.arrays import Mask, Singles
from midrib.skeleton.shapes.cleaning import depths_of

_LEAST_BACKGROUND = 0.15  # of the picture
_MOST = 0.9
_DISTANCE_TOLERANCE = 0.35  # City-block and chessboard distances are within this of the true one.
_SQUARE_TOLERANCE = 0.03  # Some programs write the squares of the true distances.
_LEAST_FIRST_STEP = 0.4  # Some measure from the edge between two pixels, which gives 0.5.
_TAIL = 0.2  # of the mean height; a long fade, rounded to whole numbers, ends in steps too
_LINE_DEPTH = 1.1  # px; the mean depth of lines that are one or two pixels wide


def graded_shape(pixels: PictureValues, rules: MaskRules) -> Mask | None:
    """Returns all that is not the background, or None if the picture is no such map."""
    if pixels.is_lossy or (pixels.colours.ndim == 3 and not rules.is_network):
        return None
    for heights in _heights(pixels, rules):
        shape: Mask = heights > 0
        if not 0 < shape.mean() <= 1 - _LEAST_BACKGROUND:
            continue
        depths = depths_of(shape)[shape]
        # A grey cut-out has a hard edge too, so there the shape has to consist of strokes.
        is_thin = consists_of_strokes(shape) if rules.is_network else depths.mean() < _LINE_DEPTH
        if (is_thin and _has_hard_edge(heights, shape)) or _are_distances(heights[shape], depths):
            return shape
    return None


def _heights(pixels: PictureValues, rules: MaskRules) -> list[Singles]:
    """Returns the distances from each background that the picture could have."""
    if pixels.colours.ndim == 3:
        return [strongest_channel(less_background(pixels, rules.foreground))]
    values = pixels.colours.astype(np.float32)
    by_foreground = {"light": values - values.min(), "dark": values.max() - values}
    return [
        heights
        for foreground, heights in by_foreground.items()
        if rules.foreground in ("auto", foreground)
    ]


def _are_distances(heights: Singles, depths: Singles) -> bool:
    """A wide blur also rises with the depth, but from almost nothing."""
    if not (np.ptp(depths) and np.ptp(heights)) or np.corrcoef(heights, depths)[0, 1] < _MOST:
        return False
    slopes, slopes_of_roots = heights / depths, np.sqrt(heights) / depths
    starts_steeply = np.median(slopes[depths == 1]) > _LEAST_FIRST_STEP * np.median(slopes)
    return bool(starts_steeply and _are_even(slopes, _DISTANCE_TOLERANCE)) or _are_even(
        slopes_of_roots, _SQUARE_TOLERANCE
    )


def _are_even(slopes: ValueArray, tolerance: float) -> bool:
    return bool((np.abs(slopes / np.median(slopes) - 1) < tolerance).mean() > _MOST)


def _has_hard_edge(heights: Singles, shape: Mask) -> bool:
    """A soft edge fades out, so its last pixels are far lower than those behind them."""
    rim = shape & dilated(~shape, 1)
    behind = highest_within(heights, 1)
    is_tail = heights[rim].mean() < _TAIL * heights[shape].mean()
    return bool(not is_tail and (heights[rim] >= behind[rim] / 2).mean() > _MOST)
