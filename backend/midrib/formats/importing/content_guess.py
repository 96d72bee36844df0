"""What a file looks like, for when its path does not say which of a pair it is."""

import numpy as np
from scipy import ndimage

from midrib.formats.files.pictures import open_picture
from midrib.formats.importing.pixels.array_files import holds_arrays, is_matlab, read_arrays
from midrib.formats.importing.pixels.mask_values import (
    CLASS_NUMBER_LIMIT,
    PictureValues,
    is_grainy,
    is_label_map,
    quantize_flat_colours,
    threshold_halfway,
)
from midrib.formats.importing.pixels.masks import regions_in
from midrib.formats.importing.pixels.pages import pages_of
from midrib.skeleton.arrays import Mask


def looks_like_mask(data: bytes) -> bool:
    """Few values, an alpha channel, flat areas, or nearly all of it at its darkest or lightest."""
    if is_matlab(data) or (holds_arrays(data) and len(read_arrays(data)) > 1):
        return True
    tones = PictureValues(open_picture(pages_of(data)[0]()))
    if tones.opaque is not None:
        return True
    brightness, values = tones.brightness[::2, ::2].astype(np.float32), tones.values
    middle = (brightness.min() + brightness.max()) / 2
    if (np.abs(brightness - middle) < 0.4 * np.ptp(brightness)).mean() < 0.03:
        return True
    is_flat = not tones.is_lossy and (values[:, 1:] == values[:, :-1]).mean() > 0.98
    return bool(is_flat) or len(np.unique(values[::2, ::2])) <= CLASS_NUMBER_LIMIT


def looks_like_photograph(data: bytes) -> bool:
    """Cutting it halfway would lose much, and it is not made of flat areas either."""
    tones = PictureValues(open_picture(data))
    if tones.opaque is not None or len(tones.distinct) <= 2:
        return False
    if is_label_map(tones):
        return is_grainy(tones)
    cut = threshold_halfway(tones)
    if cut.loses_areas and np.ptp(tones.colours) >= 16:
        flat = quantize_flat_colours(tones)
        return not (flat and len(flat.distinct) > 2)
    return cut.loses_some and not looks_like_mask(data)


def looks_like_skeleton(data: bytes) -> bool:
    if is_matlab(data):
        return True
    picture = open_picture(pages_of(data)[0]())
    return is_thin(regions_in(picture, "line").union(picture.size))


def is_thin(shape: Mask) -> bool:
    return bool(ndimage.binary_erosion(shape, np.ones((4, 4))).sum() < 0.05 * shape.sum())
