"""Converts between a picture and a grid. In numpy, each of these would take several passes."""

import numpy as np

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import kernel


@kernel
def bound_object(picture: Bytes) -> tuple[int, int, int, int]:
    """Returns the left, top, width and height of the non-zero pixels, or zeros if none."""
    columns, top, stop = np.zeros(picture.shape[1], np.uint8), 0, 0
    for y in range(len(picture)):
        seen = np.uint8(0)
        for x in range(len(columns)):
            columns[x] |= picture[y, x]
            seen = np.uint8(seen | picture[y, x])
        if seen:
            top, stop = top if stop else y, y + 1
    if not stop:
        return 0, 0, 0, 0
    used = np.flatnonzero(columns)
    return used[0], top, used[-1] + 1 - used[0], stop - top


@kernel
def frame_object(picture: Bytes, left: int, top: int, width: int, height: int) -> Bytes:
    """Copies that part of a picture into a grid. The grid's frame may lie outside the picture."""
    grid = np.zeros(width * height, np.uint8)
    for row in range(1, height - 1):
        source, start = np.uint32(left + 1), np.uint32(row * width + 1)
        for x in range(np.uint32(width - 2)):
            grid[start + x] = picture[np.uint32(top + row), source + x] != 0
    return grid


@kernel
def to_points(pixels: Ints, left: int, top: int, width: int) -> Ints:
    points = np.empty((len(pixels), 2), np.int32)
    for index, pixel in enumerate(pixels):
        row = np.int32(np.uint32(pixel) // np.uint32(width))
        points[index, 0], points[index, 1] = pixel - row * width + left, row + top
    return points


@kernel
def to_pixels(points: Ints, left: int, top: int, width: int) -> Ints:
    pixels = np.empty(len(points), np.int32)
    for index in range(len(points)):
        pixels[index] = (points[index, 1] - top) * width + points[index, 0] - left
    return pixels
