"""Small pictures of a skeleton over its shape."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from midrib.formats.graph import TargetTruth

SIZE = 256
_OVERSAMPLE = 2
_PAPER, _SHAPE, _SKELETON, _ENDPOINT = "#ffffff", "#cbd5d1", "#c2410c", "#0f172a"


def draw_thumbnail(targets: Sequence[TargetTruth]) -> Image.Image:
    shape = np.logical_or.reduce([target.shape for target in targets])
    scale = SIZE / max(shape.shape)
    height, width = (max(round(side * scale), 1) * _OVERSAMPLE for side in shape.shape)
    mask = Image.fromarray(shape).convert("L").resize((width, height), Image.Resampling.BILINEAR)
    picture = Image.new("RGB", mask.size, _PAPER)
    picture.paste(_SHAPE, mask=mask)

    pen = ImageDraw.Draw(picture)
    stretch = np.array([width / shape.shape[1], height / shape.shape[0]])
    for target in targets:
        for points, _ in target.branches:
            pen.line(((points + 0.5) * stretch).ravel().tolist(), _SKELETON, width=4, joint="curve")
        for point in target.endpoints:
            pen.circle(((np.array(point) + 0.5) * stretch).tolist(), 4, _ENDPOINT)
    return picture.reduce(_OVERSAMPLE)
