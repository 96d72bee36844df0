"""Thins the salient pixels to centre lines, and ranks those by how much evidence each has."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array, csgraph

from midrib.ridges import kernels
from midrib.ridges.levels import SALIENCE_STEPS, Salience
from midrib.ridges.tiles import tiles
from midrib.skeleton.arrays import Bytes, Ints, Mask, Singles

FAINT = 2.6  # the salience of the faintest strand that can be told from texture
_CLEAR = 1.3 * FAINT
_GAP = 0.7  # a strand is followed through a stretch with this share of the threshold
_EVIDENCE_THRESHOLDS = (_CLEAR * 1.3 ** np.arange(8)).astype(np.float32)

_AROUND = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)], np.int32)


def _is_simple(code: int) -> bool:
    """Whether a pixel with these neighbours can go without a piece or a hole changing."""
    has = [bool(code >> bit % 8 & 1) for bit in range(9)]
    return sum(not has[i] and (has[i + 1] or has[i + 2]) for i in (0, 2, 4, 6)) == 1


_IS_SIMPLE = np.array([_is_simple(code) for code in range(256)])


class Centres(NamedTuple):
    """The pixels of centre lines."""

    rows: Ints
    columns: Ints
    salience: Singles

    def only(self, is_kept: Mask) -> Self:
        return type(self)(self.rows[is_kept], self.columns[is_kept], self.salience[is_kept])


def find_centres(salience: Salience, threshold: float) -> Centres:
    """Returns the crests, and the passes that join them, as far as this threshold keeps them."""
    padded = np.pad(salience, 1)
    flat, width = padded.ravel(), padded.shape[1]
    pixels = np.flatnonzero(flat >= _GAP * SALIENCE_STEPS * threshold).astype(np.int32)
    pixels = pixels[np.argsort(flat[pixels], kind="stable")]
    kept = kernels.thin(flat, pixels, _AROUND[:, 0] * width + _AROUND[:, 1], _IS_SIMPLE)
    values = (flat[kept] / SALIENCE_STEPS).astype(np.float32)
    centres = Centres(kept // width - 1, kept % width - 1, values)
    return centres.only(count_passed(centres, np.array([threshold], np.float32)) > 0)


def count_passed(centres: Centres, thresholds: Singles, weights: Singles | None = None) -> Bytes:
    """Counts, for each pixel, how many of the rising thresholds keep it.

    The pixels are joined into trees through their best passes. Each threshold keeps the parts of
    those trees that earn the most. So a faint stretch stays if enough of a strand lies beyond it.
    """
    passed = np.zeros(len(centres.rows), np.uint8)
    if len(passed):
        order, parents = _grow_trees(centres)
        weights = np.ones(len(order), np.float32) if weights is None else weights[order]
        logs = np.log(centres.salience[order])
        passed[order] = kernels.prune(parents, logs, weights, np.log(thresholds))
    return passed


def clear_centres(salience: Salience) -> list[Centres]:
    """For each tile, the centre lines that are surely no texture."""
    return [find_centres(salience[tile.core], _CLEAR) for tile in tiles(salience.shape, 0)]


def evidence_of(salience: Salience) -> int:
    """The length of the clear strands, in which the clearer ones count several times."""
    return sum(int(count_passed(c, _EVIDENCE_THRESHOLDS).sum()) for c in clear_centres(salience))


def _grow_trees(centres: Centres) -> tuple[Ints, Ints]:
    """Orders the pixels so that each follows its parent. Returns that, and the parents' places."""
    rows, columns, salience = centres
    count, each = len(rows), np.arange(len(rows), dtype=np.int32)
    numbers = np.full((rows.max() + 3, columns.max() + 3), -1, np.int32)
    numbers[rows + 1, columns + 1] = each
    neighbours = numbers[rows + 1 + _AROUND[:4, :1], columns + 1 + _AROUND[:4, 1:]]
    starts, ends = each[np.nonzero(neighbours >= 0)[1]], neighbours[neighbours >= 0]
    costs = 1 / salience[starts] + 1 / salience[ends]
    # One more node has a costly link to every pixel, so it takes each tree by its best one.
    starts, ends = np.append(starts, each), np.append(ends, np.full_like(each, count))
    costs = np.append(costs, costs.max(initial=0) + 1 / salience)
    tree = csgraph.minimum_spanning_tree(coo_array((costs, (starts, ends)), (count + 1, count + 1)))
    order, parents = csgraph.breadth_first_order(tree, count, directed=False)
    order, places = order[1:], np.empty(count, np.int32)
    places[order] = each
    return order, places[np.where(parents[order] == count, order, parents[order])]
