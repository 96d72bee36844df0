"""The filter's loops over single pixels, which numba compiles."""

import numpy as np
from numpy.typing import NDArray

from midrib.skeleton.arrays import Bytes, Ints, Mask, Singles
from midrib.skeleton.kernels.compiler import kernel

# A pixel earns the logarithm of its salience over the threshold, but at most this much. So a speck
# cannot make up in contrast for what it lacks in length.
_MOST_GAIN = 0.5
_PIECE_COST = 16.0  # what a separate piece must earn
_TWIG_COST = 2.5  # what a side branch must earn

_THINNEST = 0.72  # a disc of this radius covers a pixel wherever it lies
_SPREAD = 2.0  # px beyond a strand's edge at which its radius can still be read


@kernel
def thin(values: NDArray[np.uint16], pixels: Ints, around: Ints, is_simple: Mask) -> Ints:
    """Takes the pixels away in their order, but keeps the ends of crests and all links."""
    is_set = np.zeros(len(values), np.uint8)
    for pixel in pixels:
        is_set[pixel] = 1
    count, before = len(pixels), -1
    while count != before:
        before, count = count, 0
        for index in range(before):
            pixel, code, neighbours, crests = pixels[index], 0, 0, 0
            for bit in range(8):
                code |= is_set[pixel + around[bit]] << bit
                neighbours += is_set[pixel + around[bit]]
            if neighbours == 1:
                for step in around[:4]:
                    crests += values[pixel - step] < values[pixel] >= values[pixel + step]
            if is_simple[code] and crests < 2:
                is_set[pixel] = 0
            else:
                pixels[count] = pixel
                count += 1
    return pixels[:count]


@kernel
def prune(parents: Ints, logs: Singles, weights: Singles, thresholds: Singles) -> Bytes:
    """Counts the thresholds that keep each pixel. Each looks only at what the last one kept.

    A pixel comes after its parent, and a root is its own. Saliences are given as logarithms.
    """
    count = len(parents)
    passed, alive = np.zeros(count, np.uint8), np.empty(count, np.int32)
    # What a pixel's subtree earns at best if the pixel is kept, and if it is dropped.
    kept, dropped = np.zeros(count, np.float32), np.zeros(count, np.float32)
    # One child carries the strand on, and so does not pay for a twig.
    heir, heirs_lead = np.zeros(count, np.int32), np.zeros(count, np.float32)
    for pixel in range(count):
        alive[pixel] = pixel
    for number, threshold in enumerate(thresholds):
        for pixel in alive[:count]:
            kept[pixel] = weights[pixel] * min(logs[pixel] - threshold, _MOST_GAIN)
            dropped[pixel], heir[pixel], heirs_lead[pixel] = 0, -1, 0
        for index in range(count - 1, -1, -1):
            pixel = alive[index]
            parent = parents[pixel]
            if parent != pixel:
                as_twig = max(dropped[pixel], kept[pixel] - _TWIG_COST)
                dropped[parent] += max(dropped[pixel], kept[pixel] - _PIECE_COST)
                kept[parent] += as_twig
                lead = kept[pixel] - as_twig
                if lead > heirs_lead[parent]:
                    kept[parent] += lead - heirs_lead[parent]
                    heir[parent], heirs_lead[parent] = pixel, lead
        before, count = count, 0
        for pixel in alive[:before]:
            parent, cost = parents[pixel], _PIECE_COST
            if parent != pixel and passed[parent] > number:
                cost = 0 if heir[parent] == pixel else _TWIG_COST
            if kept[pixel] - cost > dropped[pixel]:
                passed[pixel] += 1
                alive[count] = pixel
                count += 1
    return passed


@kernel
def paint(
    x: Singles, y: Singles, radii: Singles, joins_at: Bytes, radius: Singles, proposal: Bytes
) -> None:
    """Fills `radius` from the nearest centre, and `proposal` from the first disc to cover it."""
    height, width = radius.shape
    nearest = np.full((height, width), np.inf, np.float32)
    for point in range(len(x)):
        drawn = max(radii[point], _THINNEST)
        reach = drawn + _SPREAD
        left, right = max(int(x[point] - reach), 0), min(int(x[point] + reach) + 1, width)
        for row in range(max(int(y[point] - reach), 0), min(int(y[point] + reach) + 1, height)):
            for column in range(left, right):
                squared = (column - x[point]) ** 2 + (row - y[point]) ** 2
                if squared < min(nearest[row, column], reach * reach):
                    nearest[row, column], radius[row, column] = squared, radii[point]
                if squared <= drawn * drawn and not 0 < proposal[row, column] <= joins_at[point]:
                    proposal[row, column] = joins_at[point]
