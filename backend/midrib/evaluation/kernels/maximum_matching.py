"""Finds a maximum matching between two sets of pixels, where any two within reach can match.

In a dense network each pixel has hundreds of others within reach, so the pairs are never listed.
They are looked up in square cells instead. The method is push-relabel: an unmatched pixel of ours
takes the pixel of theirs with the lowest level, whose former partner then searches again. A level
never exceeds the number of such moves needed to reach an unmatched pixel of theirs. So a pixel that
sees only `_UNREACHABLE` is unmatched in a maximum matching.
"""

from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Ints, Mask
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel

_UNREACHABLE = 2**31 - 1


class _Cells(NamedTuple):
    """Pixels in the order of their cells, which are in row-major order."""

    x: Ints
    y: Ints
    starts: Ints  # each cell's first pixel, then the number of pixels
    side: int
    columns: int
    rows: int


def maximum_matching(ours: Mask, theirs: Mask, reach: float) -> tuple[Mask, Mask]:
    """Returns the pixels of each mask that have a partner."""
    count = max(int(np.count_nonzero(ours)), int(np.count_nonzero(theirs)), 1)
    room = ours.size / count
    # Balances the cells that a search visits against their pixels, with no more cells than pixels.
    side = int(max((5 * reach * room) ** (1 / 3), room**0.5)) + 1
    cells = _sort_into_cells(ours, side), _sort_into_cells(theirs, side)
    paired = np.zeros_like(ours), np.zeros_like(theirs)
    for mask, mask_cells, mates in zip(
        paired, cells, _match(*cells, int(reach * reach)), strict=True
    ):
        mask[mask_cells.y, mask_cells.x] = mates >= 0
    return paired


def _sort_into_cells(mask: Mask, side: int) -> _Cells:
    rows, columns = (-(-length // side) for length in mask.shape)
    y, x = np.divmod(np.flatnonzero(mask).astype(np.int32), mask.shape[1])
    cell = y // side * columns + x // side
    order = np.argsort(cell, kind="stable")
    starts = np.searchsorted(cell[order], np.arange(rows * columns + 1)).astype(np.int32)
    return _Cells(x[order], y[order], starts, side, columns, rows)


@inline
def _span(centre: int, reach: int, side: int, count: int) -> range:
    return range(max(centre - reach, 0) // side, min((centre + reach) // side + 1, count))


@inline
def _squared_gap(centre: int, cell: int, side: int) -> int:
    """Returns the squared distance to a cell, along one axis."""
    gap = max(cell * side - centre, centre - (cell + 1) * side + 1, 0)
    return gap * gap


@inline
def _squared_distance(cells: _Cells, pixel: int, x: int, y: int) -> int:
    """Returns the squared distance from a pixel to (x, y)."""
    dx, dy = int(cells.x[pixel]) - x, int(cells.y[pixel]) - y
    return dx * dx + dy * dy


@lean_kernel
def _lowest(cells: _Cells, levels: Ints, floors: Ints, x: int, y: int, limit: int) -> int:
    """Returns the first pixel with the lowest level within reach, or -1.

    `floors` holds a lower bound on the levels in each cell.
    """
    best, least, reach, side = -1, _UNREACHABLE, int(np.sqrt(limit)), cells.side
    columns = _span(x, reach, side, cells.columns)
    for row in _span(y, reach, side, cells.rows):
        for column in columns:
            cell = row * cells.columns + column
            if (
                floors[cell] >= least
                or _squared_gap(x, column, side) + _squared_gap(y, row, side) > limit
            ):
                continue
            floor = _UNREACHABLE
            for pixel in range(np.uint32(cells.starts[cell]), np.uint32(cells.starts[cell + 1])):
                floor = min(floor, levels[pixel])
                if levels[pixel] < least and _squared_distance(cells, pixel, x, y) <= limit:
                    best, least = int(np.int64(pixel)), levels[pixel]
            floors[cell] = floor
    return best


@kernel
def _measure_levels(
    ours: _Cells, theirs: _Cells, our_mates: Ints, their_mates: Ints, limit: int
) -> Ints:
    """Searches breadth first from their unmatched pixels. Ours leave their cells once seen."""
    levels, queue, tail = np.empty_like(their_mates), np.empty_like(their_mates), 0
    for pixel in range(len(levels)):
        levels[pixel] = _UNREACHABLE
        if their_mates[pixel] < 0:
            levels[pixel], queue[tail] = 0, pixel
            tail += 1
    unseen, stops = np.arange(len(our_mates), dtype=np.int32), ours.starts[1:].copy()
    head, reach, side = 0, int(np.sqrt(limit)), ours.side
    while head < tail:
        x, y, level = theirs.x[queue[head]], theirs.y[queue[head]], levels[queue[head]]
        head += 1
        columns = _span(x, reach, side, ours.columns)
        for row in _span(y, reach, side, ours.rows):
            for column in columns:
                cell = row * ours.columns + column
                first, stop = ours.starts[cell], stops[cell]
                if (
                    first == stop
                    or _squared_gap(x, column, side) + _squared_gap(y, row, side) > limit
                ):
                    continue
                for index in range(stop - 1, first - 1, -1):
                    pixel = unseen[index]
                    if _squared_distance(ours, pixel, x, y) <= limit:
                        stops[cell] -= 1
                        unseen[index] = unseen[stops[cell]]
                        if our_mates[pixel] >= 0:
                            levels[our_mates[pixel]], queue[tail] = level + 1, our_mates[pixel]
                            tail += 1
    return levels


@kernel
def _match(ours: _Cells, theirs: _Cells, limit: int) -> tuple[Ints, Ints]:
    """Returns each pixel's partner, or -1. `limit` is the squared reach."""
    count = len(ours.x)
    our_mates, their_mates = np.full(count, -1, np.int32), np.full(len(theirs.x), -1, np.int32)
    levels, floors = np.zeros_like(their_mates), np.zeros(len(theirs.starts), np.int32)
    unmatched, waiting, moves = np.arange(count, dtype=np.int32), count, 0
    while waiting:
        # Levels rise by one a move, which is too slow to show that a pixel cannot be matched. So
        # they are recomputed from time to time.
        if moves >= count // 2:
            levels = _measure_levels(ours, theirs, our_mates, their_mates, limit)
            floors[:], moves = 0, 0
        displaced = 0
        for pixel in unmatched[:waiting]:
            mate = _lowest(theirs, levels, floors, ours.x[pixel], ours.y[pixel], limit)
            if mate < 0:
                continue
            if their_mates[mate] >= 0:
                our_mates[their_mates[mate]], unmatched[displaced] = -1, their_mates[mate]
                displaced += 1
            our_mates[pixel], their_mates[mate] = mate, pixel
            levels[mate] += 1
        moves, waiting = moves + waiting, displaced
    return our_mates, their_mates
