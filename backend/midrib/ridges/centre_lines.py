"""Thins the salient pixels to centre lines, and ranks those by how much evidence each has."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph

from midrib.skeleton.arrays import Bytes, Ints, Mask, Singles
from midrib.skeleton.kernels.compiler import kernel

# A pixel earns the logarithm of its salience over the threshold, but at most this much. So a
# speck cannot make up in contrast for what it lacks in length.
_MOST_GAIN = 0.7
_PIECE_COST = 14.0  # what a separate piece must earn
_TWIG_COST = 3.0  # what a side branch must earn
_WIDE = 0.5

_AROUND = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)])


def _is_simple(code: int) -> bool:
    """Whether a pixel with these neighbours can go without a piece or a hole changing."""
    has = [bool(code >> bit % 8 & 1) for bit in range(9)]
    return sum(not has[i] and (has[i + 1] or has[i + 2]) for i in (0, 2, 4, 6)) == 1


_IS_SIMPLE = np.array([_is_simple(code) for code in range(256)])


def find_centres(salience: NDArray[np.uint16], lowest: float) -> tuple[Ints, Ints]:
    """Returns the rows and columns of the crests, and of the passes that join them."""
    padded = np.pad(salience, 1)
    flat, width = padded.ravel(), padded.shape[1]
    pixels = np.flatnonzero(flat >= max(lowest, 1)).astype(np.int32)
    pixels = pixels[np.argsort(flat[pixels], kind="stable")]
    kept = _thin(flat, pixels, (_AROUND @ (width, 1)).astype(np.int32), _IS_SIMPLE)
    return kept // width - 1, kept % width - 1


def count_passed(
    rows: Ints, columns: Ints, salience: Singles, level: Bytes, thresholds: Singles
) -> Bytes:
    """Counts, for each centre pixel, how many of the rising thresholds keep it.

    The pixels are joined into trees through their best passes. Each threshold keeps the parts of
    those trees that earn the most. So a faint stretch stays if enough of a strand lies beyond it.
    """
    order, parents = _grow_trees(rows, columns, salience)
    passed = np.empty(len(order), np.uint8)
    weights = (2.0 ** (-_WIDE * level[order])).astype(np.float32)
    passed[order] = _prune(
        parents,
        np.log(salience[order]),
        weights,
        np.log(thresholds),
        _MOST_GAIN,
        _PIECE_COST,
        _TWIG_COST,
    )
    return passed


def _grow_trees(rows: Ints, columns: Ints, salience: Singles) -> tuple[Ints, Ints]:
    """Orders the pixels so that each follows its parent. Returns that, and the parents' places."""
    count = len(rows)
    numbers = np.full((rows.max() + 3, columns.max() + 3), -1, np.int32)
    numbers[rows + 1, columns + 1] = np.arange(count)
    neighbours = numbers[rows + 1 + _AROUND[:4, :1], columns + 1 + _AROUND[:4, 1:]]
    starts, ends = np.nonzero(neighbours >= 0)[1], neighbours[neighbours >= 0]
    costs = 1 / salience[starts] + 1 / salience[ends]
    # One more node has a costly link to every pixel, so it takes each tree by its best one.
    starts, ends = np.append(starts, np.arange(count)), np.append(ends, np.full(count, count))
    costs = np.append(costs, costs.max(initial=0) + 1 / salience)
    links = coo_array((costs, (starts.astype(np.int32), ends.astype(np.int32))), (count + 1,) * 2)
    order, parents = csgraph.breadth_first_order(
        csgraph.minimum_spanning_tree(links), count, directed=False
    )
    order, places = order[1:], np.empty(count, np.int32)
    places[order] = np.arange(count)
    return order, places[np.where(parents[order] == count, order, parents[order])]


@kernel
def _thin(values: NDArray[np.uint16], pixels: Ints, around: Ints, is_simple: Mask) -> Ints:
    """Takes the pixels away from the lowest up, but keeps the ends of crests and all links."""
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
def _prune(
    parents: Ints,
    logs: Singles,
    weights: Singles,
    thresholds: Singles,
    most: float,
    piece: float,
    twig: float,
) -> Bytes:
    """Each pixel comes after its parent, and a root is its own. It works on what is still kept."""
    count = len(parents)
    passed, alive = np.zeros(count, np.uint8), np.arange(count)
    # What a pixel's subtree earns if the pixel is kept, and if it is not.
    kept, dropped = np.zeros(count, np.float32), np.zeros(count, np.float32)
    heir, heirs_lead = np.zeros(count, np.int32), np.zeros(count, np.float32)
    for number, threshold in enumerate(thresholds):
        for pixel in alive:
            kept[pixel] = weights[pixel] * min(logs[pixel] - threshold, most)
            dropped[pixel], heir[pixel], heirs_lead[pixel] = 0, -1, 0
        for pixel in alive[::-1]:
            parent = parents[pixel]
            if parent != pixel:
                apart = max(dropped[pixel], kept[pixel] - piece)
                as_twig = max(dropped[pixel], kept[pixel] - twig)
                dropped[parent] += apart
                kept[parent] += as_twig
                # One child carries the strand on, and so does not pay for a twig.
                lead = kept[pixel] - as_twig
                if lead > heirs_lead[parent]:
                    kept[parent] += lead - heirs_lead[parent]
                    heir[parent], heirs_lead[parent] = pixel, lead
        count = 0
        for pixel in alive:
            parent, cost = parents[pixel], piece
            if parent != pixel and passed[parent] > number:
                cost = 0 if heir[parent] == pixel else twig
            if kept[pixel] - cost > dropped[pixel]:
                passed[pixel] += 1
                alive[count] = pixel
                count += 1
        alive = alive[:count]
    return passed
