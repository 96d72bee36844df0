"""Measures how far each pixel stands out as the centre of a light strand, at every scale.

In each of several directions, the picture is smoothed along a short line. A pixel's height is how
much lighter that line is than the lighter of the two lines beside it. An edge or a slope has one
side that is no darker, so it has no height. A pixel's salience is its height over the texture
round it, at the best scale.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from midrib.ridges.tiles import tiles
from midrib.skeleton.arrays import Bytes, Singles

SALIENCE_STEPS = 64  # a salience of 1, as it is stored
_DIRECTIONS = 8
_SIDE = 2.5  # how far away the two sides are, in px of a level
_ALONG = 2.5
_ALONG_REACH = 5  # OpenCV is much slower with a kernel over 11 px
_BLUR = 0.8
_MARGIN = 32
_CELL = 8  # texture is measured in squares of this side
_LEAST_TEXTURE = 0.25  # in grey levels; rounding to 8 bits leaves as much
_SMALLEST_LEVEL = 16
_COARSE = 0.8
_GAIN = 1.0
_LOCAL = 2.0
_ASYM = 0.0
_ISO = 0.0


class Response(NamedTuple):
    salience: NDArray[np.uint16]
    level: Bytes  # the best one. Each level is half the size of the one before.


def respond(grey: Bytes, level_count: int) -> Response:
    levels: list[Bytes | Singles] = [grey]
    while len(levels) < level_count and min(levels[-1].shape) >= 2 * _SMALLEST_LEVEL:
        levels.append(_halved(levels[-1]))
    textures = [_texture(level) for level in levels]
    # Without a floor, the coarse levels of a clean picture would merge neighbouring strands.
    floor, best = _LEAST_TEXTURE, None
    for texture in textures:
        usual = max(float(np.median(texture)), floor)
        np.maximum(texture, usual, out=texture)
        floor = _COARSE * usual
    for number in reversed(range(len(levels))):
        best = _with_level(best, levels.pop(), textures[number], number)
    assert best
    return best


def side_distance(level: Bytes) -> Singles:
    """How far from a strand's centre the background was found, in px of the picture."""
    return np.asarray(_SIDE * 2.0**level, np.float32)


def _halved(level: Bytes | Singles) -> Singles:
    half = np.empty([(side + 1) // 2 for side in level.shape], np.float32)
    for tile in tiles(half.shape, 2):
        rows, columns = (slice(2 * span.start, 2 * span.stop) for span in tile.padded)
        half[tile.core] = cv2.pyrDown(level[rows, columns].astype(np.float32))[tile.inner]
    return half


def _with_level(
    coarser: Response | None, level: Bytes | Singles, texture: Singles, number: int
) -> Response:
    size = level.shape[::-1]
    if coarser:
        salience = cv2.pyrUp(coarser.salience, dstsize=size)
        best = Response(salience, cv2.resize(coarser.level, size, interpolation=cv2.INTER_NEAREST))
    else:
        best = Response(np.zeros(level.shape, np.uint16), np.zeros(level.shape, np.uint8))
    for tile in tiles(level.shape, _MARGIN):
        height = _height(_blurred(level[tile.padded]))
        cells = tuple(slice(span.start // _CELL, -(-span.stop // _CELL)) for span in tile.padded)
        local = cv2.resize(texture[cells], None, fx=_CELL, fy=_CELL)[tile.inner]
        # Enlarging a coarse level flattens its peaks.
        steps = SALIENCE_STEPS * (_GAIN if number else 1)
        salience = (steps * height[tile.inner] / local).clip(0, 2**16 - 1).astype(np.uint16)
        np.putmask(best.level[tile.core], salience >= best.salience[tile.core], number)
        np.maximum(best.salience[tile.core], salience, out=best.salience[tile.core])
    return best


def _blurred(values: Bytes | Singles) -> Singles:
    return np.asarray(cv2.GaussianBlur(values.astype(np.float32), (5, 5), _BLUR), np.float32)


def _height(blurred: Singles) -> Singles:
    best = np.zeros_like(blurred)
    for along, left, right in _kernels():
        line = cv2.filter2D(blurred, -1, along)
        a, b = cv2.filter2D(line, -1, left), cv2.filter2D(line, -1, right)
        height = cv2.min(a, b) if not _ASYM else cv2.min(a, b) - _ASYM * cv2.absdiff(a, b)
        cv2.max(best, height, best)
    return best


@cache
def _kernels() -> list[tuple[Singles, Singles, Singles]]:
    """For each direction: the smoothing along it, and the centre less each of its two sides."""
    steps = np.linspace(-_ALONG_REACH, _ALONG_REACH, 7)
    weights = np.exp(-0.5 * (steps / _ALONG) ** 2)
    kernels = []
    for angle in np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS:
        along = np.exp(1j * angle)
        left = _kernel_of(np.array([0, 1j * along * _SIDE]), np.array([1, -1]))
        smoothing = _kernel_of(steps * along, weights / weights.sum())
        kernels.append((smoothing, left, left[::-1, ::-1].copy()))
    return kernels


def _kernel_of(points: NDArray[np.complex128], weights: NDArray[np.float64]) -> Singles:
    """A kernel that samples the picture at these points, which are x + iy."""
    reach = np.ceil(np.abs(points).max().round(3))
    grid = np.arange(-reach, reach + 1)
    across, down = ((1 - abs(grid - part[:, None])).clip(0) for part in (points.real, points.imag))
    return np.asarray(np.einsum("p,py,px->yx", weights, down, across).round(6), np.float32)


def _texture(level: Bytes | Singles) -> Singles:
    """The size of the bumps in each cell and round it.

    It is taken from the lesser of the two curvatures, which neither strands nor edges raise.
    """
    roots = np.empty([-(-side // _CELL) for side in level.shape], np.float32)
    for tile in tiles(level.shape, _CELL):
        blurred = _blurred(level[tile.padded])
        xx, yy, xy = (
            cv2.Sobel(blurred, -1, *order, ksize=5, scale=1 / 16)[tile.inner][::2, ::2]
            for order in ((2, 0), (0, 2), (1, 1))
        )
        lesser = abs(abs(xx + yy) / 2 - np.sqrt(((xx - yy) / 2) ** 2 + xy**2))
        cells = tuple(slice(span.start // _CELL, -(-span.stop // _CELL)) for span in tile.core)
        size = roots[cells].shape[::-1]
        roots[cells] = cv2.resize(np.sqrt(lesser), size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(roots, (0, 0), _LOCAL) ** 2, np.float32)
