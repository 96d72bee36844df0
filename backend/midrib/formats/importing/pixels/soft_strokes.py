"""Finds the strokes of any colour or tone in a soft or noisy mask.

One threshold on brightness would lose the darker ones, such as blue beside red. Here each stroke is
cut at half of its own contrast with the background.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.choices import Foreground
from midrib.formats.files.pictures import DEEP_GREY
from midrib.formats.importing.pixels.mask_values import PictureValues, commonest, dilated
from midrib.skeleton.arrays import Mask, Singles
from midrib.skeleton.shapes.cleaning import depths_of

_NOISE = 24  # of 255
_RINGING, _RINGING_REACH = 0.2, 8  # of an edge's contrast, within a block of a JPEG
_FAINTEST_HUE = 0.2  # of the strongest contrast
_LEAST_BACKGROUND = 0.15  # of the picture
_SMALLEST_PIECE = 12  # pixels
_OTHER_HUE = 0.9  # the cosine between two colours, seen from the background
_THIN = 0.03  # a stroke's mean depth, as a share of the picture's longer side


@dataclass(frozen=True)
class SoftStrokes:
    shape: Mask
    strong: Mask  # those that are at least half as strong as the others of their hue
    has_several_hues: bool
    is_drawn: bool  # thin, even strokes on a clean background, which no photograph has


def soft_strokes(pixels: PictureValues, foreground: Foreground = "auto") -> SoftStrokes | None:
    """Returns None if the picture has no plain background, or nothing on it."""
    colours = less_background(pixels, foreground)
    contrast = strongest_channel(colours)
    if (contrast < _NOISE).mean() < _LEAST_BACKGROUND:
        return None
    shape = _cut_at_half_crest(contrast)
    if not shape.any():
        return None
    far, inner = ~dilated(shape, _RINGING_REACH), depths_of(shape) > 3
    between = contrast[~dilated(shape, 1)]
    spread = cv2.morphologyEx(contrast, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    is_drawn = (
        consists_of_strokes(shape)
        and np.count_nonzero(between < _NOISE / 2) > 0.5 * max(between.size, 0.2 * shape.size)
        and np.count_nonzero(contrast[far] > _NOISE / 2) <= 0.05 * far.sum()
        and np.count_nonzero(spread[inner] > 2 * _NOISE) <= 0.1 * shape.sum()
    )
    crests = shape & (contrast >= 0.8 * highest_within(contrast, 2))
    strong = _strong_strokes(colours, contrast, shape, crests)
    return SoftStrokes(shape, strong, _has_several_hues(colours[crests]), bool(is_drawn))


def consists_of_strokes(shape: Mask) -> bool:
    return bool(depths_of(shape)[shape].mean() < _THIN * max(shape.shape))


def parts_outside(shape: Mask, other: Mask) -> Mask:
    """Returns the parts of the shape that are no mere edge of the other reading."""
    return _without_crumbs(shape & ~dilated(other, 2))


def less_background(pixels: PictureValues, foreground: Foreground) -> Singles:
    """Returns the H x W x channels differences from the background, on a scale of 255."""
    colours = np.atleast_3d(pixels.colours).astype(np.float32)
    if pixels.picture.mode in DEEP_GREY:
        colours = 255 * ((colours - colours.min()) / np.ptp(colours))
    samples = colours[::3, ::3].reshape(-1, colours.shape[2])
    black, white = samples.max(axis=1) < _NOISE, samples.min(axis=1) > 255 - _NOISE
    # Strokes may outnumber a black or white background. Any other is the commonest colour.
    given = {"light": black, "dark": white}
    is_background = given.get(foreground, max(black, white, key=np.count_nonzero))
    if is_background.mean() < _LEAST_BACKGROUND:
        coarse = (samples // 16) @ (16 ** np.arange(colours.shape[2]))
        is_background = coarse == commonest(coarse)
    return np.asarray(colours - np.median(samples[is_background], axis=0), np.float32)


def strongest_channel(colours: Singles) -> Singles:
    return np.asarray(np.maximum.reduce([np.abs(plane) for plane in np.moveaxis(colours, -1, 0)]))


def highest_within(values: Singles, reach: int) -> Singles:
    return np.asarray(cv2.dilate(values, np.ones((2 * reach + 1,) * 2, np.uint8)), np.float32)


def _cut_at_half_crest(contrast: Singles) -> Mask:
    crest = highest_within(contrast, 3)
    floor = np.maximum(_NOISE, _RINGING * highest_within(contrast, _RINGING_REACH))
    strokes = _without_crumbs((contrast > crest / 2) & (contrast > floor))
    # Where a faint stroke runs into a strong one, the crest is the strong one's.
    negated = np.where(strokes, -crest, -np.inf).astype(np.float32)
    near, farther = (-highest_within(negated, reach) for reach in (5, _RINGING_REACH + 2))
    faintest = np.where(farther < floor, farther, near)
    return _without_crumbs(strokes | ((contrast > 0.6 * faintest) & (contrast > _NOISE)))


def _strong_strokes(colours: Singles, contrast: Singles, shape: Mask, crests: Mask) -> Mask:
    """A hue is a set of channels that differ much from the background's."""
    hues = np.zeros(shape.shape, np.uint8)
    for channel, plane in enumerate(np.moveaxis(colours, -1, 0)):
        hues |= (np.abs(plane) > contrast / 2).view(np.uint8) << channel
    least = np.full(8, _FAINTEST_HUE * contrast.max(), np.float32)
    for hue in np.unique(hues[crests]):
        least[hue] = max(least[hue], np.percentile(contrast[crests & (hues == hue)], 90) / 2)
    return shape & dilated(_without_crumbs(shape & (contrast > least[hues])), 2)


def _without_crumbs(mask: Mask) -> Mask:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    is_kept: Mask = np.append(False, stats[1:, cv2.CC_STAT_AREA] >= _SMALLEST_PIECE)
    return is_kept[np.asarray(labels, np.int32)]


def _has_several_hues(colours: Singles) -> bool:
    if colours.shape[1] == 1 or not len(colours):
        return False
    hues = colours / np.linalg.norm(colours, axis=1, keepdims=True)
    usual = hues[(hues @ np.median(hues, axis=0)).argmax()]
    others = np.count_nonzero(hues @ usual < _OTHER_HUE)
    return bool(others >= max(0.002 * len(hues), _SMALLEST_PIECE))
