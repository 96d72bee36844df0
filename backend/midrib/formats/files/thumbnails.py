"""Draws small pictures of an item."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from midrib.formats.files.pictures import flatten_on_white
from midrib.formats.gt.graph import TargetTruth

SIZE = 256
_OVERSAMPLE = 2
_BACKGROUND, _SHAPE, _SKELETON, _ENDPOINT = "#ffffff", "#cbd5d1", "#c2410c", "#0f172a"


def draw_thumbnail(
    targets: Sequence[TargetTruth],
    size: tuple[int, int],
    shape: Image.Image | None = None,
    photograph: Image.Image | None = None,
) -> Image.Image:
    """Draw the skeletons over the shape, or over the photograph, faded outside the shape."""
    width, height = (max(round(side * SIZE / max(size)), 1) * _OVERSAMPLE for side in size)
    picture = Image.new("RGB", (width, height), _BACKGROUND)
    inside = Image.new("RGB", picture.size, _SHAPE)
    if photograph:
        inside = flatten_on_white(photograph).resize(picture.size, Image.Resampling.BILINEAR)
        picture = Image.blend(picture, inside, 0.4)
    if shape:
        picture.paste(inside, mask=shape.resize(picture.size, Image.Resampling.BILINEAR))

    pen, stretch = ImageDraw.Draw(picture), np.divide(picture.size, size)
    for target in targets:
        for points, _ in target.branches:
            pen.line(((points + 0.5) * stretch).ravel().tolist(), _SKELETON, width=4, joint="curve")
        for point in target.endpoints:
            pen.circle(((np.array(point) + 0.5) * stretch).tolist(), 4, _ENDPOINT)
    return picture.reduce(_OVERSAMPLE)


def encode_preview(photograph: Image.Image) -> bytes:
    """Return a small JPEG for galleries."""
    small, buffer = flatten_on_white(photograph), io.BytesIO()
    small.thumbnail((2 * SIZE, 2 * SIZE))
    small.save(buffer, "JPEG", quality=80)
    return buffer.getvalue()
