"""Draws shapes over a small copy of their picture, for a person to check."""

import base64
import io
from collections.abc import Iterable, Sequence
from itertools import cycle

import cv2
import numpy as np
from PIL import Image, ImageColor

from midrib.formats.files.pictures import to_display_rgb
from midrib.skeleton.arrays import Bytes, Mask

_SIDE, _GAP = 320, 6
# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2")
_ADDED, _REMOVED, _UNCHANGED = _COLOURS[0], _COLOURS[1], "#e8e8e8"
_BACKDROP = 0.45  # of a photograph's brightness, so that the colours stand out


def draw_shapes(picture: Image.Image, shapes: Iterable[Mask], *, is_mask: bool) -> bytes:
    """Returns a JPEG, with a colour for each shape."""
    pixels = _small(picture, is_mask)
    for shape, colour in zip(shapes, cycle(_COLOURS)):
        pixels = _painted(pixels, shape, colour)
    return _jpeg(pixels)


def draw_change(
    picture: Image.Image, before: Sequence[Mask], after: Sequence[Mask], *, is_mask: bool
) -> bytes:
    """Returns a JPEG with before on the left, and after on the right. What differs is in colour."""
    # A picture that is a mask shows the old shape, which must not shine through the new one.
    backdrop = (_small(picture, is_mask) * (0 if is_mask else _BACKDROP)).astype(np.uint8)
    nothing, sides = np.zeros(picture.size[::-1], np.bool_), []
    old, new = (np.logical_or.reduce([nothing, *shapes]) for shapes in (before, after))
    for shapes, differing, colour in ((before, old & ~new, _REMOVED), (after, new & ~old, _ADDED)):
        pixels = backdrop
        for shape in shapes:
            pixels = _painted(pixels, shape, _UNCHANGED)
        sides.append(_painted(pixels, differing, colour, least=0, fill=1))
    return _jpeg(np.hstack([sides[0], np.full((len(backdrop), _GAP, 3), 128, np.uint8), sides[1]]))


def as_data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _small(picture: Image.Image, is_mask: bool) -> Bytes:
    width, height = (max(round(side * _SIDE / max(picture.size)), 1) for side in picture.size)
    shown = to_display_rgb(picture, is_mask=is_mask)
    return np.array(shown.resize((width, height), reducing_gap=2))


def _painted(pixels: Bytes, shape: Mask, colour: str, least: int = 40, fill: float = 0.5) -> Bytes:
    """`least` is how much of a small pixel the shape must cover, of 255. So thin roots stay."""
    small = cv2.resize(shape * np.uint8(255), pixels.shape[1::-1], interpolation=cv2.INTER_AREA)
    inside = (small > least).view(np.uint8)
    cover = np.where(cv2.erode(inside, np.ones((3, 3), np.uint8)), fill, inside)[..., None]
    return np.asarray(pixels * (1 - cover) + cover * ImageColor.getrgb(colour), np.uint8)


def _jpeg(pixels: Bytes) -> bytes:
    Image.fromarray(pixels).save(buffer := io.BytesIO(), "JPEG", quality=85, subsampling=0)
    return buffer.getvalue()
