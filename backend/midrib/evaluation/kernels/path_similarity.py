"""Computes path similarity (Bai and Latecki, 2008) from the arrays of two `SkeletonDescriptor`s."""

import numpy as np

from midrib.evaluation.kernels.assignment import assign
from midrib.skeleton.arrays import Floats, Ints, Singles
from midrib.skeleton.kernels.compiler import inline, kernel

_LENGTH_WEIGHT = np.float32(70)  # Bai and Latecki's
_TINY = np.float32(1e-9)


@kernel
def endpoint_costs(
    radii: Singles, lengths: Singles, other_radii: Singles, other_lengths: Singles
) -> Floats:
    """Returns the cost of matching two ends, indexed by [is mirrored, our end, their end]."""
    ours, theirs = int(np.sqrt(len(lengths)) + 0.5), int(np.sqrt(len(other_lengths)) + 0.5)
    paths = _path_costs(radii, lengths, other_radii, other_lengths, ours, theirs)
    costs = np.empty((2, ours, theirs))
    table = np.empty((ours - 1, theirs - 1), np.float32)
    scratch = np.empty((3, theirs), np.float32)
    for one in range(ours):
        for other in range(theirs):
            # Each end's paths in contour order, starting after it.
            for row in range(ours - 1):
                end = one + 1 + row
                costs_of_path = paths[one * ours + (end if end < ours else end - ours)]
                for column in range(theirs - 1):
                    end = other + 1 + column
                    end = end if end < theirs else end - theirs
                    table[row, column] = costs_of_path[other * theirs + end]
            skip = _skipping_cost(table, scratch[0])
            costs[0, one, other] = _ordered_match(table, skip, False, scratch)
            costs[1, one, other] = _ordered_match(table, skip, True, scratch)
    return costs


@kernel
def _path_costs(
    radii: Singles,
    lengths: Singles,
    other_radii: Singles,
    other_lengths: Singles,
    ours: int,
    theirs: int,
) -> Singles:
    costs = np.empty((len(lengths), len(other_lengths)), np.float32)
    for start in range(ours):
        for end in range(start):
            path = start * ours + end
            row_costs, length = costs[path], lengths[path]
            for other in range(len(row_costs)):
                gap = length - other_lengths[other]
                row_costs[other] = (
                    _LENGTH_WEIGHT * gap * gap / (length + other_lengths[other] + _TINY)
                )
            for sample in range(len(radii)):
                radius, others = radii[sample, path] + _TINY, other_radii[sample]
                for other in range(len(row_costs)):
                    gap = radius - others[other]
                    row_costs[other] += gap * gap / (radius + others[other])
            # Two paths differ as much when both are walked backwards.
            for first in range(theirs):
                for last in range(theirs):
                    costs[end * ours + start, last * theirs + first] = row_costs[
                        first * theirs + last
                    ]
    return costs


@inline
def _skipping_cost(table: Singles, column_minima: Singles) -> np.float32:
    """Returns the lesser of mean + standard deviation of the row minima and column minima."""
    rows, columns = table.shape
    column_minima[:] = np.inf
    total = squares = 0.0
    for row in range(rows):
        least = table[row, 0]
        for column in range(columns):
            least = min(least, table[row, column])
            column_minima[column] = min(column_minima[column], table[row, column])
        total, squares = total + least, squares + least * least
    by_rows = total / rows + np.sqrt(max(squares / rows - (total / rows) ** 2, 0))
    total = squares = 0.0
    for column in range(columns):
        total, squares = total + column_minima[column], squares + column_minima[column] ** 2
    by_columns = total / columns + np.sqrt(max(squares / columns - (total / columns) ** 2, 0))
    return np.float32(min(by_rows, by_columns))


@inline
def _ordered_match(table: Singles, skip: np.float32, is_mirrored: bool, scratch: Singles) -> float:
    """Matches rows to columns in order, and returns the least total cost per match."""
    rows, columns = table.shape
    costs, matches = scratch[1], scratch[2]
    for column in range(columns + 1):
        costs[column], matches[column] = column * skip, 0
    for row in range(rows):
        corner, corner_matches = costs[0], matches[0]
        costs[0] += skip
        best, best_matches = costs[0], matches[0]
        for column in range(columns):
            above, above_matches = costs[column + 1], matches[column + 1]
            matched = corner + table[row, columns - 1 - column if is_mirrored else column]
            best_matches = above_matches if above < best else best_matches
            best = min(best, above) + skip
            best_matches = corner_matches + np.float32(1) if matched <= best else best_matches
            best = min(best, matched)
            costs[column + 1], matches[column + 1] = best, best_matches
            corner, corner_matches = above, above_matches
    return float(costs[columns] / max(matches[columns], 1))


@kernel
def path_similarity(costs: Floats) -> tuple[float, int, Ints]:
    """Returns the distance, whether the mirror image gave it, and each end's partner."""
    _, ours, theirs = costs.shape
    least, best_side, best = np.inf, 0, np.empty(0, np.int32)
    for side in range(2):
        square = np.full((max(ours, theirs), max(ours, theirs)), costs[side].mean())
        square[:ours, :theirs] = costs[side]
        total, partners = assign(square)
        if total < least:
            least, best_side, best = total, side, partners
    return least, best_side, best
