"""Recognises a map of radii, widths or distances. Its low values are thin parts, and no edge."""

import cv2
import numpy as np

from midrib.formats.importing.pixels.mask_values import PictureValues, dilated, is_label_map
from midrib.skeleton.arrays import Mask
from midrib.skeleton.shapes.cleaning import depths_of

_LEAST_BACKGROUND = 0.2  # of the picture
_MOST = 0.9
_DISTANCE_TOLERANCE = 0.35  # City-block and chessboard distances are within this of the true one.
_THIN = 0.03  # a stroke's mean depth, as a share of the picture's longer side


def graded_shape(pixels: PictureValues, *, is_network: bool) -> Mask | None:
    """Returns all that is above the background, or None if the picture is no such map."""
    if pixels.is_lossy or pixels.colours.ndim == 3:
        return None
    heights = pixels.colours.astype(np.float32) - float(pixels.colours.min())
    shape: Mask = heights > 0
    if not 0 < shape.mean() <= 1 - _LEAST_BACKGROUND:
        return None
    depths = depths_of(shape)
    # A grey cut-out has a hard edge too, so there the shape has to consist of strokes.
    is_thin = depths[shape].mean() < (_THIN * max(shape.shape) if is_network else 1.1)
    is_graded = _are_distances(heights[shape], depths[shape]) or (
        is_thin and _has_hard_edge(heights, shape)
    )
    return shape if is_graded and not is_label_map(pixels) else None


def _are_distances(heights: np.ndarray, depths: np.ndarray) -> bool:
    ratios = heights / depths
    return bool((np.abs(ratios / np.median(ratios) - 1) < _DISTANCE_TOLERANCE).mean() > _MOST)


def _has_hard_edge(heights: np.ndarray, shape: Mask) -> bool:
    """A soft edge fades out, so its last pixels are far lower than those behind them."""
    rim = shape & dilated(~shape, 1)
    behind = cv2.dilate(heights, np.ones((3, 3), np.uint8))
    return bool((heights[rim] >= behind[rim] / 2).mean() > _MOST)
