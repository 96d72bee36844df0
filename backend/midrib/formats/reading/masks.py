"""Masks that come with a photograph, and objects on a plain background."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from midrib.choices import Foreground
from midrib.errors import InputError
from midrib.formats.pictures import DEEP_GREY, border_of, opacity_mask, open_picture, shape_in
from midrib.limits import check_target_count
from midrib.skeleton.arrays import Mask

Values = NDArray[np.int64]

VOID = 255  # VOC's value for pixels that belong to nothing
_JPEG = ("JPEG", "MPO")
_FEW_VALUES = 64
_ASPECT_TOLERANCE = 0.02
_COLOUR_TOLERANCE = 24  # of 255; over the ringing that JPEG leaves beside an edge


def values_of(picture: Image.Image) -> Values:
    """Palette indices, grey levels, or each colour as one number."""
    if picture.mode in ("P", "L", *DEEP_GREY):
        return np.asarray(np.nan_to_num(np.asarray(picture)), np.int64)
    red, green, blue = np.moveaxis(np.asarray(picture.convert("RGB"), np.int64), 2, 0)
    values: Values = (
        red if (red == green).all() and (red == blue).all() else red << 16 | green << 8 | blue
    )
    return values


def is_label_map(picture: Image.Image) -> bool:
    """Paletted, 16-bit or of few values, unless it is just black and white with a soft edge."""
    if picture.format in _JPEG or (picture.mode == "F" and (np.asarray(picture) % 1).any()):
        return False
    if picture.format == "WEBP" and not _has_middle_tones(picture):
        return False  # it is usually lossy, which scatters values round black and white
    values = values_of(picture)
    distinct = np.unique(values)
    if len(distinct) < 2 or (len(distinct) > _FEW_VALUES and picture.mode not in ("P", *DEEP_GREY)):
        return False
    tones = values if picture.mode in DEEP_GREY else np.asarray(picture.convert("L"))
    between = (tones != tones.min()) & (tones != tones.max())
    if between.any():
        flat = (values[:-1, :-1] == values[1:, :-1]) & (values[:-1, :-1] == values[:-1, 1:])
        return bool(3 * (flat & between[:-1, :-1]).sum() > between.sum())
    is_black_and_white = tones.min() == 0 and tones.max() in (255, 65535)
    return len(distinct) > 2 or (distinct[0] == 0 and not is_black_and_white)


def single_shape(mask: Image.Image, foreground: Foreground, notes: list[str]) -> Mask | None:
    """None for an all-black mask, which says that there is no target."""
    if foreground == "auto" and mask.mode != "P" and not np.asarray(mask).any():
        return None
    if mask.format in _JPEG and np.ptp(np.asarray(mask)) < 16:
        raise InputError("It holds numbers, which JPEG does not keep. Save it as PNG.")
    shape = shape_in(mask, foreground)
    if foreground == "auto" and not np.array_equal(shape, shape_in(mask, "light")):
        notes.append("Its mask is read as dark on light, because most of its border is light.")
    if _has_middle_tones(mask):
        notes.append("Its mask has areas of tones between black and white, and is cut halfway.")
    return shape


def _has_middle_tones(picture: Image.Image) -> bool:
    """In areas, and not just along a soft edge."""
    tones = np.asarray(picture if picture.mode in DEEP_GREY else picture.convert("L"), np.float32)
    is_middle = np.abs(tones - (tones.min() + tones.max()) / 2) < 0.4 * np.ptp(tones)
    return bool(ndimage.binary_erosion(is_middle, iterations=4).mean() > 0.005)


def labelled_shapes(picture: Image.Image, *, is_voc: bool = False) -> dict[int, Mask]:
    """A shape for each value but 0. 255 is void where the other values are class numbers."""
    values = values_of(picture)
    distinct = np.unique(values).tolist()
    if picture.mode not in ("P", "L", *DEEP_GREY) and 0 not in distinct:
        distinct.remove(np.bincount(border_of(values)).argmax())  # colours on a plain background
    labels = [value for value in distinct if value != 0]
    others = [value for value in labels if value != VOID]
    numbers_classes = picture.mode == "P" or (picture.mode == "L" and max(others, default=0) < 64)
    if is_voc or (others and numbers_classes):
        labels = others
    check_target_count(len(labels), values.size)
    return {value: values == value for value in labels}


def looks_like_mask(data: bytes) -> bool:
    """Few values, an alpha channel, or nearly all of it at its darkest or its lightest."""
    picture = open_picture(data)
    if opacity_mask(picture) is not None:
        return True
    values = values_of(picture)[::2, ::2]
    tones = (values if picture.mode in DEEP_GREY else np.asarray(picture.convert("L"))).astype(
        float
    )
    is_between = np.abs(tones - (tones.min() + tones.max()) / 2) < 0.4 * np.ptp(tones)
    return len(np.unique(values)) <= _FEW_VALUES or bool(is_between.mean() < 0.03)


def looks_like_skeleton(data: bytes) -> bool:
    shape = shape_in(open_picture(data), "auto")
    return bool(ndimage.binary_erosion(shape, np.ones((4, 4))).sum() < 0.05 * shape.sum())


def cut_out(picture: Image.Image, foreground: Foreground) -> Mask:
    """What is opaque or, with no alpha, what differs from the colour of the border."""
    if foreground != "auto" or picture.mode in DEEP_GREY or opacity_mask(picture) is not None:
        return shape_in(picture, foreground)
    colours = np.asarray(picture.convert("RGB"), np.int16)
    background = np.median(border_of(colours), axis=0).astype(np.int16)
    shape: Mask = np.abs(colours - background).max(axis=2) > _COLOUR_TOLERANCE
    if border_of(shape).mean() > 0.4:
        raise InputError(
            "Its background is neither transparent nor of one colour along most of its border."
        )
    if not shape.any():
        raise InputError("The picture has one colour only, so it shows no object.")
    return shape


def resized(mask: Mask, size: tuple[int, int]) -> Mask:
    """To a picture's width and height, which must be of the same aspect."""
    height, width = mask.shape
    if (width, height) == size:
        return mask
    if abs(width * size[1] / size[0] - height) > _ASPECT_TOLERANCE * height + 1:
        hint = " Has only one an EXIF rotation?" if (height, width) == size else ""
        sizes = f"It is {size[0]} x {size[1]} but its mask is {width} x {height}"
        raise InputError(f"{sizes}, another aspect.{hint}")
    grey = Image.fromarray(mask).convert("L")
    return np.asarray(grey.resize(size, Image.Resampling.BICUBIC)) > 127
