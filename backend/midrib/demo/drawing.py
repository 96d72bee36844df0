"""Draws silhouettes from a few parts, on a canvas of 100 x 100 units."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter, map_coordinates

from midrib.skeleton.arrays import Floats, Mask

_PIXELS_A_UNIT = 6
_SOFTNESS = 2.0  # px; rounds the corners where strokes meet
_ROUGHNESS = 2.0  # px


@dataclass(frozen=True)
class DrawnPart:
    kind: str
    numbers: tuple[float, ...]
    ink: int = 255


def limb(*x_y_radius: float) -> DrawnPart:
    """A round brush that changes size along a smooth curve."""
    return DrawnPart("limb", x_y_radius)


def hole(*x_y_radius: float) -> DrawnPart:
    return DrawnPart("limb", x_y_radius, ink=0)


def polygon(*x_y: float) -> DrawnPart:
    return DrawnPart("polygon", x_y)


def mirrored(*strokes: DrawnPart) -> list[DrawnPart]:
    """The parts, and their mirror images in the canvas's vertical centre line."""
    images = []
    for stroke in strokes:
        rows = _rows(stroke)
        rows[:, 0] = 100 - rows[:, 0]
        images.append(DrawnPart(stroke.kind, tuple(rows.ravel()), stroke.ink))
    return [*strokes, *images]


def draw(strokes: list[DrawnPart]) -> Mask:
    canvas = np.zeros((100 * _PIXELS_A_UNIT,) * 2, np.uint8)
    for stroke in strokes:
        rows = _rows(stroke) * _PIXELS_A_UNIT
        if stroke.kind == "polygon":
            cv2.fillPoly(canvas, [rows.round().astype(np.int32)], stroke.ink)
            continue
        knots = np.linspace(0, 1, len(rows))
        if len(rows) > 1:
            rows = make_interp_spline(knots, rows, k=min(len(rows) - 1, 2))(np.linspace(0, 1, 400))
        for x, y, radius in (rows * 16).round().astype(int).tolist():
            cv2.circle(canvas, (x, y), max(radius, 16), stroke.ink, cv2.FILLED, shift=4)
    return _roughen(cv2.GaussianBlur(canvas, (0, 0), _SOFTNESS))


def _roughen(canvas: MatLike) -> Mask:
    """Real outlines are uneven, and that is what leaves branches to prune."""
    noise = gaussian_filter(np.random.default_rng(0).normal(size=(2, *canvas.shape)), (0, 10, 10))
    coordinates = np.indices(canvas.shape) + _ROUGHNESS * noise / noise.std()
    shape: Mask = map_coordinates(canvas, coordinates, order=1) > 127
    return shape


def _rows(stroke: DrawnPart) -> Floats:
    return np.array(stroke.numbers, np.float64).reshape(-1, 2 if stroke.kind == "polygon" else 3)
