"""Guesses from its content what a file is, for when its path does not say."""

import numpy as np
from scipy import ndimage

from midrib.formats.files.pictures import open_picture
from midrib.formats.importing.pixels.array_files import holds_arrays, is_matlab, read_arrays
from midrib.formats.importing.pixels.mask_values import (
    CLASS_NUMBER_LIMIT,
    PictureValues,
    is_grainy,
    quantize_flat_colours,
    threshold_halfway,
)
from midrib.formats.importing.pixels.masks import regions_in
from midrib.formats.importing.pixels.stacks import read_stack
from midrib.skeleton.arrays import Mask


def looks_like_mask(data: bytes) -> bool:
    """A mask has few values, an alpha channel or flat areas, or is nearly all dark or light."""
    if is_matlab(data) or (holds_arrays(data) and len(read_arrays(data)) > 1):
        return True
    pixels = PictureValues(open_picture(read_stack(data).first()))
    if pixels.opaque is not None:
        return True
    if _is_sensor_noise(pixels):
        return False
    brightness, values = pixels.brightness[::2, ::2].astype(np.float32), pixels.values
    middle = (brightness.min() + brightness.max()) / 2
    if (np.abs(brightness - middle) < 0.4 * np.ptp(brightness)).mean() < 0.03:
        return True
    is_flat = not pixels.is_lossy and (values[:, 1:] == values[:, :-1]).mean() > 0.98
    return bool(is_flat) or len(np.unique(values[::2, ::2])) <= CLASS_NUMBER_LIMIT


def _is_sensor_noise(pixels: PictureValues) -> bool:
    """A dark picture from a microscope has as few tones as a mask, but no flat background."""
    values = pixels.values
    is_counted = pixels.has_numbers and values.dtype.kind in "iu" and not pixels.is_lossy
    return bool(is_counted and (values[:, 1:] != values[:, :-1]).mean() > 0.7)


def looks_like_photograph(data: bytes) -> bool:
    """A photograph would lose much at a halfway threshold, and is not made of flat areas."""
    pixels = PictureValues(open_picture(data))
    if pixels.opaque is not None or len(pixels.distinct) <= 2:
        return False
    if pixels.is_label_map:
        return is_grainy(pixels)
    cut = threshold_halfway(pixels)
    if cut.loses_areas and np.ptp(pixels.colours) >= 16:
        flat = quantize_flat_colours(pixels)
        return not (flat and len(flat.distinct) > 2)
    return cut.loses_some and not looks_like_mask(data)


def looks_like_skeleton(data: bytes) -> bool:
    if is_matlab(data):
        return True
    picture = open_picture(read_stack(data).first())
    return is_thin(regions_in(picture, "line").union(picture.size))


def is_thin(shape: Mask) -> bool:
    return bool(ndimage.binary_erosion(shape, np.ones((4, 4))).sum() < 0.05 * shape.sum())
