"""Decides whether a picture's transparency shows the object, or is only a margin."""

import cv2
import numpy as np
from PIL import Image

from midrib.formats.importing.pixels.mask_values import (
    PictureValues,
    border_of,
    commonest,
    dilated,
    packed,
)
from midrib.formats.importing.pixels.rectangles import is_box, rim_of
from midrib.skeleton.arrays import Mask

_FEW_HIDDEN = 16  # colours; a photograph under its cut-out has more
_ROUNDING, _LEAST_CONTRAST = 3, 40  # of 255


def without_margin(pixels: PictureValues) -> PictureValues:
    """Fills a transparent margin with the background's colour.

    A figure, or a mask that was padded or turned, has such a margin around its opaque background.
    """
    opaque = pixels.opaque
    if opaque is None or not (is_box(opaque) or _is_turned_box(opaque)):
        return pixels
    rim = pixels.values[rim_of(opaque)]
    background = commonest(rim)
    if (rim == background).mean() < 0.8 or not 0.3 < (
        pixels.values[opaque] == background
    ).mean() < 1:
        return pixels
    filled = pixels.picture.convert("RGBA").convert("RGB")
    filled.paste(tuple(pixels.colour_of(background).to_bytes(3)), mask=Image.fromarray(~opaque))
    return PictureValues(filled)


def _is_turned_box(opaque: Mask) -> bool:
    """Tells whether only the picture's corners are transparent, cut off by straight lines."""
    if not all(side.any() for side in (opaque[0], opaque[-1], opaque[:, 0], opaque[:, -1])):
        return False
    hull = cv2.convexHull(cv2.findNonZero(opaque.view(np.uint8)))
    return len(cv2.approxPolyDP(hull, 2, True)) <= 8 and bool(
        opaque.sum() > 0.99 * cv2.contourArea(hull)
    )


def hides_areas(pixels: PictureValues) -> bool:
    """Tells whether flat areas of colour lie under the fully transparent pixels."""
    is_clear = np.asarray(pixels.alpha) == 0
    hidden = pixels.values[is_clear]
    if not 1 < len(np.unique(hidden)) <= _FEW_HIDDEN:
        return False
    areas = is_clear & (pixels.values != commonest(hidden))
    return bool((areas & ~rim_of(areas)).any())


def with_alpha_as_value(pixels: PictureValues) -> PictureValues:
    """Makes a label map with a number for each colour and opacity, and 0 for the background."""
    rgba = np.asarray(pixels.picture.convert("RGBA"))
    codes = packed(rgba[..., :3]).astype(np.int64) << 8 | rgba[..., 3]
    background = commonest(codes[rgba[..., 3] == rgba[..., 3].min()])
    ranks = np.unique(codes, return_inverse=True)[1].reshape(codes.shape) + 1
    return PictureValues(
        Image.fromarray(np.where(codes == background, 0, 256 + ranks).astype(np.int32))
    )


def without_class_as_alpha(pixels: PictureValues, *, is_network: bool) -> PictureValues:
    """Where alpha is one of the probabilities of a few classes, returns that of any object.

    A black shape on transparent white has such channels too, but leaves the border clear.
    """
    if pixels.opaque is None:
        return pixels
    classes = np.dstack([pixels.colours, np.asarray(pixels.alpha)])
    if (np.abs(classes.sum(axis=2, dtype=np.int16) - 255) <= _ROUNDING).mean() < 0.99:
        return pixels
    shares = border_of(classes).mean(axis=0) / 255
    is_cut_out = pixels.colours.ndim == 2 and shares.argmax() == 0
    if is_cut_out or not (is_network or shares[-1] > 0.95):
        return pixels
    return PictureValues(Image.fromarray(255 - classes[..., shares.argmax()]))


def hidden_strokes(pixels: PictureValues) -> Mask:
    """Returns what stands out from a plain colour under the transparency, away from the object."""
    alpha = np.asarray(pixels.alpha)
    is_clear = ~dilated(alpha > int(alpha.min()) + _ROUNDING, 1)
    colours = np.atleast_3d(pixels.colours).astype(np.int16)
    if is_clear.any():
        contrast = np.abs(colours - np.median(colours[is_clear], axis=0)).max(axis=2)
        strokes: Mask = contrast > max(contrast.max() / 2, _LEAST_CONTRAST)
        is_plain = (contrast[is_clear] < _LEAST_CONTRAST).mean() > 0.7
        if is_plain and np.count_nonzero(strokes & is_clear) > _FEW_HIDDEN:
            return strokes
    return np.zeros_like(is_clear)
