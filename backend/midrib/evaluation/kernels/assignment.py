"""Solves assignment problems by the Hungarian method, since a kernel cannot call scipy's."""

import numpy as np

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.kernels.compiler import kernel


@kernel
def assign(costs: Floats) -> tuple[float, Ints]:
    """Returns the least total cost of a square matrix, and each row's column."""
    size = len(costs)
    row_prices, column_prices, reach = np.zeros(size), np.zeros(size), np.empty(size)
    column_of, row_of = np.full(size, -1, np.int32), np.full(size, -1, np.int32)
    came_from, columns = np.empty(size, np.int32), np.arange(size)
    for start in range(size):
        reach[:] = np.inf
        row, radius, unreached = start, 0.0, size  # the first `unreached` of `columns`
        while row >= 0:
            nearest, least, base = 0, np.inf, radius - row_prices[row]
            for index in range(unreached):
                column = columns[index]
                through = base + costs[row, column] - column_prices[column]
                if through < reach[column]:
                    reach[column], came_from[column] = through, row
                if reach[column] < least or (reach[column] == least and row_of[column] < 0):
                    nearest, least = index, reach[column]
            unreached, radius = unreached - 1, least
            columns[nearest], columns[unreached] = columns[unreached], columns[nearest]
            row = row_of[columns[unreached]]
        row_prices[start] += radius
        for column in columns[unreached + 1 :]:
            row_prices[row_of[column]] += radius - reach[column]
            column_prices[column] -= radius - reach[column]
        column = columns[unreached]
        while column >= 0:
            row = came_from[column]
            row_of[column] = row
            column_of[row], column = column, column_of[row]
    total = 0.0
    for row in range(size):
        total += costs[row, column_of[row]]
    return total, column_of
