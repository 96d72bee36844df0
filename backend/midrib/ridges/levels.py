"""Measures how far each pixel stands out as the centre of a light strand, at one size of strand.

In each of several directions, the picture is smoothed along a short line. A pixel's height is how
much lighter that line is than the lighter of the two lines beside it. An edge or a slope has one
side that is no darker, so it has no height. A pixel's salience is its height over the texture round
it. Each level of a pyramid does that for strands twice as wide as the level before.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from midrib.ridges.tiles import Tile, Window, tiles
from midrib.skeleton.arrays import Bytes, Floats, Singles

Salience = NDArray[np.uint16]
SALIENCE_STEPS = 64  # a salience of 1, as it is stored

# Lengths are in the pixels of a level.
_SIDE = 2.5  # from the centre to each of the two lines beside it
_BLUR = 0.8
_ALONG, _ALONG_REACH = 2.5, 5  # OpenCV is much slower with a kernel of over 11 px
_MARGIN = 16
_CELL = 8  # texture is measured in squares of this side
_SMALLEST_LEVEL = 16
_MOST_LEVELS = 6  # the last is for strands about 130 px wide

_DIRECTIONS = 8
_STEP_PENALTY = 0.05  # of the difference between the two sides, for the halo along a sharp edge
_BLOB_PENALTY = 0.7  # of the height at right angles, which a strand lacks
_BACKGROUND = 11  # a median over a square of this side keeps slopes and edges, but no thin strand
_LEAST_TEXTURE = 0.25  # in grey levels; rounding to 8 bits leaves as much
# A level's texture counts as at least this share of the finer level's. Otherwise the coarse levels
# of a clean picture would win everywhere, and merge neighbouring strands.
_LEAST_TEXTURE_SHARE = 0.8
_MOST_LOCAL_TEXTURE = 2.5  # times the usual; where it is more, that is from crossing strands


class Level(NamedTuple):
    values: Bytes | Singles
    texture: Singles  # for each cell
    salience: Salience

    def texture_in(self, tile: Tile) -> Singles:
        cells = self.texture[_cells(tile.padded)]
        return np.asarray(cv2.resize(cells, None, fx=_CELL, fy=_CELL)[tile.inner], np.float32)

    def dip_in(self, tile: Tile) -> Singles:
        """How far each pixel lies below its surroundings, in steps of salience."""
        blurred = _blurred(self.values[tile.padded])
        dip = (cv2.GaussianBlur(blurred, (0, 0), 2) - blurred)[tile.inner].clip(0)
        return np.asarray(SALIENCE_STEPS * dip / self.texture_in(tile), np.float32)

    def salience_on_slopes_in(self, tile: Tile) -> Singles:
        """For the first level, in steps. On a slope, a faint strand is no lighter than one side."""
        values = self.values[tile.padded]
        background = np.asarray(cv2.medianBlur(values, _BACKGROUND), np.uint8)
        height = _height(_blurred(values) - _blurred(background), allows_blobs=True)
        return np.asarray(SALIENCE_STEPS * height[tile.inner] / self.texture_in(tile), np.float32)

    def tiles(self) -> list[Tile]:
        return tiles(self.values.shape, _MARGIN)


def measure_levels(grey: Bytes) -> list[Level]:
    """The first level has the picture's size, and each further one half the size of the last."""
    levels: list[Level] = []
    values: Bytes | Singles = grey
    least = _LEAST_TEXTURE
    while True:
        texture = _texture(values)
        usual = max(float(np.median(texture)), least)
        texture = texture.clip(usual, _MOST_LOCAL_TEXTURE * usual)
        level = Level(values, texture, np.empty(values.shape, np.uint16))
        for tile in level.tiles():
            height = _height(_blurred(values[tile.padded]), allows_blobs=not levels)[tile.inner]
            steps = SALIENCE_STEPS * height / level.texture_in(tile)
            level.salience[tile.core] = steps.clip(0, 2**16 - 1)
        levels.append(level)
        if len(levels) == _MOST_LEVELS or min(values.shape) < 2 * _SMALLEST_LEVEL:
            return levels
        values, least = _halved(values), _LEAST_TEXTURE_SHARE * usual


def _halved(values: Bytes | Singles) -> Singles:
    half = np.empty([(side + 1) // 2 for side in values.shape], np.float32)
    for tile in tiles(half.shape, 2):
        rows, columns = (slice(2 * span.start, 2 * span.stop) for span in tile.padded)
        half[tile.core] = cv2.pyrDown(values[rows, columns].astype(np.float32))[tile.inner]
    return half


def _blurred(values: Bytes | Singles) -> Singles:
    return np.asarray(cv2.GaussianBlur(values.astype(np.float32), (5, 5), _BLUR), np.float32)


def _height(blurred: Singles, *, allows_blobs: bool) -> Singles:
    """At the finest level a blob is a junction or a speck, and specks are dropped later."""
    best, kernels = np.zeros_like(blurred), _kernels()
    for pair in zip(kernels[: _DIRECTIONS // 2], kernels[_DIRECTIONS // 2 :], strict=True):
        heights = []
        for along, *sides in pair:
            line = cv2.filter2D(blurred, -1, along)
            # A mirrored border would make a strand of whatever ends at it.
            left, right = (
                cv2.filter2D(line, -1, side, borderType=cv2.BORDER_REPLICATE) for side in sides
            )
            heights.append(
                cv2.scaleAdd(cv2.absdiff(left, right), -_STEP_PENALTY, cv2.min(left, right))
            )
        height = np.maximum(*heights)
        if not allows_blobs:
            height -= _BLOB_PENALTY * np.minimum(*heights).clip(0)
        np.maximum(best, height, out=best)
    return best


@cache
def _kernels() -> list[tuple[Singles, Singles, Singles]]:
    """For each direction: the smoothing along it, and the centre less each of its two sides."""
    steps = np.linspace(-_ALONG_REACH, _ALONG_REACH, 7)
    weights = np.exp(-0.5 * (steps / _ALONG) ** 2)
    kernels = []
    for along in np.exp(1j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS):
        to_left = _kernel_of(np.array([0, 1j * along * _SIDE]), np.array([1.0, -1.0]))
        smoothing = _kernel_of(steps * along, weights / weights.sum())
        kernels.append((smoothing, to_left, to_left[::-1, ::-1].copy()))
    return kernels


def _kernel_of(points: NDArray[np.complex128], weights: Floats) -> Singles:
    """A kernel that samples the picture at these points, which are x + iy."""
    reach = np.ceil(np.abs(points).max().round(3))
    grid = np.arange(-reach, reach + 1)
    across, down = ((1 - abs(grid - part[:, None])).clip(0) for part in (points.real, points.imag))
    return np.asarray(np.einsum("p,py,px->yx", weights, down, across).round(6), np.float32)


def _texture(values: Bytes | Singles) -> Singles:
    """The size of the bumps in each cell and round it.

    It is taken from the lesser of the two curvatures, which neither strands nor edges raise. The
    mean is of its root, so that a few specks count for little.
    """
    roots = np.empty([-(-side // _CELL) for side in values.shape], np.float32)
    for tile in tiles(values.shape, _CELL):
        blurred = _blurred(values[tile.padded])
        xx, yy, xy = (
            cv2.Sobel(blurred, -1, dx, dy, ksize=5, scale=1 / 16)[tile.inner][::2, ::2]
            for dx, dy in ((2, 0), (0, 2), (1, 1))
        )
        lesser = abs(abs(xx + yy) / 2 - np.sqrt(((xx - yy) / 2) ** 2 + xy**2))
        cells = roots[_cells(tile.core)]
        cells[:] = cv2.resize(np.sqrt(lesser), cells.shape[::-1], interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(roots, (0, 0), 2) ** 2, np.float32)


def _cells(window: Window) -> tuple[slice, ...]:
    return tuple(slice(span.start // _CELL, -(-span.stop // _CELL)) for span in window)
