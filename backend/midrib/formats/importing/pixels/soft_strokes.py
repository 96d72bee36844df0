"""Finds the strokes of any colour or tone in a soft or noisy mask.

One threshold on brightness would lose the darker ones, such as blue beside red. Here each stroke is
cut at half of its own contrast with the background.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.formats.files.pictures import DEEP_GREY
from midrib.formats.importing.pixels.mask_values import PictureValues, commonest, dilated
from midrib.skeleton.arrays import Mask, Singles
from midrib.skeleton.shapes.cleaning import depths_of

_NOISE = 24  # of 255; over the ringing that JPEG leaves beside an edge
_FAINTEST = 0.2  # of the strongest contrast
_LEAST_BACKGROUND = 0.3  # of the picture
_SMALLEST_PIECE = 12  # pixels
_OTHER_HUE = 0.9  # the cosine between two colours, seen from the background
_THIN = 0.03  # a stroke's mean depth, as a share of the picture's longer side


@dataclass(frozen=True)
class SoftStrokes:
    shape: Mask
    has_several_hues: bool
    is_drawn: bool  # thin, even strokes on a clean background, which no photograph has

    def share_outside(self, other: Mask) -> float:
        """Returns the share that is no mere edge of the other reading."""
        outside = _without_crumbs(self.shape & ~dilated(other, 2))
        return np.count_nonzero(outside) / np.count_nonzero(self.shape)


def soft_strokes(pixels: PictureValues) -> SoftStrokes | None:
    """Returns None if the picture has no plain background, or nothing on it."""
    colours = np.atleast_3d(pixels.colours).astype(np.float32)
    if pixels.picture.mode in DEEP_GREY:
        colours = 255 * (colours - colours.min()) / np.ptp(colours)
    colours -= _background(colours)
    contrast = _strongest_channel(colours)
    if (contrast < _NOISE).mean() < _LEAST_BACKGROUND:
        return None
    shape = _cut_at_half_crest(contrast)
    if not shape.any():
        return None
    depths = depths_of(shape)
    far, inner = ~dilated(shape, 8), depths > 3
    spread = cv2.morphologyEx(contrast, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    is_drawn = (
        depths[shape].mean() < _THIN * max(shape.shape)
        and np.count_nonzero(contrast[far] > _NOISE / 4) <= 0.05 * far.sum()
        and np.count_nonzero(spread[inner] > 2 * _NOISE) <= 0.1 * shape.sum()
    )
    crests = shape & (contrast >= 0.8 * _highest_within(contrast, 2))
    return SoftStrokes(shape, _has_several_hues(colours[crests]), bool(is_drawn))


def _background(colours: Singles) -> Singles:
    """The commonest colour. Strokes may outnumber a black or white background, though."""
    samples = colours[::3, ::3].reshape(-1, colours.shape[2])
    extremes = samples.max(axis=1) < _NOISE, samples.min(axis=1) > 255 - _NOISE
    is_background = max(extremes, key=np.count_nonzero)
    if is_background.mean() < _LEAST_BACKGROUND:
        coarse = (samples // 16) @ (16 ** np.arange(colours.shape[2]))
        is_background = coarse == commonest(coarse)
    return np.asarray(np.median(samples[is_background], axis=0), np.float32)


def _strongest_channel(colours: Singles) -> Singles:
    return np.asarray(np.maximum.reduce([np.abs(plane) for plane in np.moveaxis(colours, -1, 0)]))


def _highest_within(values: Singles, reach: int) -> Singles:
    return np.asarray(cv2.dilate(values, np.ones((2 * reach + 1,) * 2, np.uint8)), np.float32)


def _cut_at_half_crest(contrast: Singles) -> Mask:
    crest = _highest_within(contrast, 3)
    floor = max(_NOISE, _FAINTEST * float(contrast.max()))
    strokes = _without_crumbs((contrast > crest / 2) & (contrast > floor))
    # Where a faint stroke runs into a strong one, the crest is the strong one's.
    faintest = -_highest_within(np.where(strokes, -crest, -np.inf).astype(np.float32), 5)
    reached: Mask = strokes | ((contrast > 0.6 * faintest) & (contrast > floor))
    return _without_crumbs(reached)


def _without_crumbs(mask: Mask) -> Mask:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return np.asarray(np.append(False, stats[1:, cv2.CC_STAT_AREA] >= _SMALLEST_PIECE)[labels])


def _has_several_hues(colours: Singles) -> bool:
    if colours.shape[1] == 1 or not len(colours):
        return False
    hues = colours / np.linalg.norm(colours, axis=1, keepdims=True)
    usual = hues[(hues @ np.median(hues, axis=0)).argmax()]
    return bool(
        np.count_nonzero(hues @ usual < _OTHER_HUE) >= max(0.002 * len(hues), _SMALLEST_PIECE)
    )
