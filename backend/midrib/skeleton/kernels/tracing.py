"""Traces a thin raster into paths, and thins and measures the raster of the paths that are kept."""

import numpy as np
from numpy.typing import NDArray

from midrib.skeleton.arrays import Bytes, Floats, Ints, Mask
from midrib.skeleton.kernels.compiler import kernel
from midrib.skeleton.kernels.neighbours import COUNT, FIRST, LINKS, SIMPLE, neighbours, step

_NODE, _SEEN = 16, 32


@kernel
def count_neighbours(grid: Bytes, width: int, pixels: Ints) -> Bytes:
    counts = np.empty(len(pixels), np.uint8)
    for index, pixel in enumerate(pixels):
        counts[index] = COUNT[neighbours(grid, width, pixel)]
    return counts


@kernel
def depth_keys(pixels: Ints, depth: Ints) -> NDArray[np.int64]:
    """Returns keys that sort the deepest pixel first. Their lower 32 bits hold the pixel."""
    keys = np.empty(len(pixels), np.int64)
    for index, pixel in enumerate(pixels):
        keys[index] = pixel - (int(depth[pixel]) << 32)
    return keys


@kernel
def trace_paths(grid: Bytes, width: int, pixels: Ints, split_at: Mask) -> tuple[Ints, Ints]:
    """Cut a thin raster into paths that share only their ends. Returns pixels and offsets.

    Paths end at pixels that do not have two links, and at those of `split_at`. A ring with no
    such pixel starts at its first in `pixels`; a lone pixel is a path of its own.
    """
    for index, pixel in enumerate(pixels):
        if split_at[index] or COUNT[LINKS[neighbours(grid, width, pixel)]] != 2:
            grid[pixel] |= _NODE
    path, offsets = [np.int32(0)][:0], [0]
    for rings in (False, True):
        for start in pixels:
            if grid[start] & _SEEN or not (rings or grid[start] & _NODE):
                continue
            grid[start] |= _NODE | _SEEN
            links = LINKS[neighbours(grid, width, start)]
            if links == 0:
                path.append(start)
                offsets.append(len(path))
            for first in range(8):
                if not links >> first & 1 or grid[start + step(first, width)] & _SEEN:
                    continue
                path.append(start)
                pixel, direction = int(start), first
                while True:
                    pixel += step(direction, width)
                    path.append(np.int32(pixel))
                    if grid[pixel] & _NODE:
                        break
                    grid[pixel] |= _SEEN
                    onward = LINKS[neighbours(grid, width, pixel)] ^ 1 << (direction + 4) % 8
                    direction = FIRST[onward]
                offsets.append(len(path))
    for pixel in pixels:
        grid[pixel] &= 255 - _NODE - _SEEN
    return np.array(path, np.int32), np.array(offsets, np.int32)


@kernel
def number_nodes(path: Ints, offsets: Ints) -> tuple[Ints, int]:
    """Returns each path's first and last node, and the number of tips, which are numbered first."""
    pixels = np.empty(2 * len(offsets) - 2, np.int32)
    for end in range(len(pixels)):
        pixels[end] = path[offsets[(end + 1) // 2] - end % 2]
    positions = np.searchsorted(pixels[np.argsort(pixels, kind="mergesort")], pixels)
    degrees, numbers = np.zeros_like(pixels), np.empty_like(pixels)
    for position in positions:
        degrees[position] += 1
    tips = int(np.count_nonzero(degrees == 1))
    next_tip, next_other = 0, tips
    for position, degree in enumerate(degrees):
        numbers[position] = next_tip if degree == 1 else next_other
        next_tip, next_other = next_tip + int(degree == 1), next_other + int(degree > 1)
    return numbers[positions].reshape(-1, 2), tips


@kernel
def thin_to_tips(grid: Bytes, width: int, pixels: Ints, is_tip: Mask) -> Mask:
    """Clear simple pixels other than tips, in the order given, until none is left."""
    kept = np.ones(len(pixels), np.bool_)
    changed = True
    while changed:
        changed = False
        for index, pixel in enumerate(pixels):
            if kept[index] and not is_tip[index] and SIMPLE[neighbours(grid, width, pixel)]:
                grid[pixel], kept[index], changed = 0, False, True
    return kept


@kernel
def measure_paths(grid: Bytes, width: int, deepest_first: Ints) -> Floats:
    """Returns each component's size, and the mean length from its widest pixel to an endpoint.

    Both are in pixels. The mean is 0 if there is no endpoint. This overwrites the grid's flags.
    """
    queue, lengths = np.empty_like(deepest_first), np.empty_like(deepest_first)
    found, components = np.empty((len(queue), 2)), 0
    for root in deepest_first:
        if grid[root] & _SEEN:
            continue
        grid[root] |= _SEEN
        queue[0], lengths[0] = root, 1
        head, tail, endpoints, total = 0, 1, 0, 0
        while head < tail:
            around = neighbours(grid, width, queue[head])
            if COUNT[around] == 1:
                endpoints += 1
                total += lengths[head]
            for direction in range(8):
                other = queue[head] + step(direction, width)
                if around >> direction & 1 and not grid[other] & _SEEN:
                    grid[other] |= _SEEN
                    queue[tail], lengths[tail] = other, lengths[head] + 1
                    tail += 1
            head += 1
        found[components, 0], found[components, 1] = tail, total / max(endpoints, 1)
        components += 1
    return found[:components]
