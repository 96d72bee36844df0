"""Finds what stands out from a plain background: a cut-out object, or a drawn skeleton."""

import cv2
import numpy as np

from midrib.errors import InputError
from midrib.formats.importing.pixels.mask_values import CLASS_NUMBER_LIMIT, PictureValues, border_of
from midrib.skeleton.arrays import Mask

_COLOUR_TOLERANCE = 24  # of 255; over the ringing that JPEG leaves beside an edge


def cut_out_shape(pixels: PictureValues) -> Mask:
    """Returns the pixels that differ from the colour of the border."""
    colours = np.atleast_3d(pixels.colours).astype(np.int16)
    background = np.median(border_of(colours), axis=0).astype(np.int16)
    shape: Mask = np.abs(colours - background).max(axis=2) > _COLOUR_TOLERANCE
    if border_of(shape).mean() > 0.4:
        raise InputError(
            "Its background is neither transparent nor of one colour along most of its border."
        )
    if not shape.any():
        raise InputError("The picture has one colour only, so it shows no object.")
    return shape


def drawn_lines(pixels: PictureValues, notes: list[str]) -> Mask:
    """Returns the pixels that differ from the background or, if blurred, their crest."""
    if pixels.opaque is not None:
        return pixels.opaque
    if len(pixels.distinct) <= 2:
        upper: Mask = pixels.values != pixels.distinct[0]
        return ~upper if upper.mean() > 0.5 else upper
    colours = np.atleast_3d(pixels.colours).astype(np.float32)
    depth = np.abs(colours - np.median(colours, axis=(0, 1))).max(axis=2)
    marked: Mask = depth > 0
    is_faint = depth < 0.15 * cv2.dilate(depth, np.ones((17, 17), np.uint8))
    if (
        not pixels.is_lossy
        and (
            (depth.max() < CLASS_NUMBER_LIMIT and not (depth % 1).any())
            or is_faint[marked].mean() < 0.1
        )
        and marked.mean() < 0.5
    ):
        return marked  # its values are radii or labels
    if (depth > 0.2 * depth.max()).mean() > 0.3:
        raise InputError("It looks like a photograph, and not like a skeleton.")
    notes.append("It is soft or noisy, so it is cut at half the height of its lines.")
    crest = cv2.dilate(depth, np.ones((5, 5), np.uint8))
    line: Mask = (depth > 0.5 * crest) & (depth > 0.3 * depth.max())
    return line
