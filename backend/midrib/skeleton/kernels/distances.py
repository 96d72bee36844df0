"""An exact Euclidean distance transform that also names each pixel's nearest crack."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel
from midrib.skeleton.kernels.contours import DOWN, LEFT, RIGHT, UP, Contours, crack_at, side_step

_MARGIN = 8  # columns to either side that may show that one is never the nearest
_FAR = 2**14  # over any radius, and small enough for two squares of it to add up in 32 bits


class DistanceField(NamedTuple):
    """A shape with its distances. `depth` and `nearest` are defined only on object pixels."""

    grid: Bytes
    width: int
    runs: Ints
    contours: Contours
    depth: Ints
    nearest: Ints


@inline
def crack_facing(field: DistanceField, pixel: int, side: int) -> int:
    """Returns the crack that is nearest to the neighbour on that side of an object pixel."""
    other = pixel + side_step(side, field.width)
    if field.grid[other]:
        crack: int = field.nearest[other]
        return crack
    return crack_at(field.contours, pixel, side, field.width)


class _Columns(NamedTuple):
    """The background rows above and below each column's current stretch of object pixels."""

    top: Ints
    bottom: Ints
    top_crack: Ints
    bottom_crack: Ints


class _Envelope(NamedTuple):
    """The lower envelope of the parabolas x * x - 2 * x * column + height.

    A run starts at x = 0.
    """

    columns: NDArray[np.int64]
    heights: NDArray[np.int64]
    cracks: Ints


# Below, unsigned indices spare numba's test for negative ones. The steps avoid branches where they
# can, since mispredicted ones are most of what the plain method costs.


@inline
def _enter_columns(
    field: DistanceField, columns: _Columns, row: int, first: int, stop: int
) -> None:
    grid, width, contours = field.grid, field.width, field.contours
    for x in range(np.uint32(first), np.uint32(stop)):
        if columns.bottom[x] <= row:
            end = row + 1
            while grid[np.uint32(end * width + x)]:
                end += 1
            columns.top[x], columns.bottom[x] = row - 1, end
            columns.top_crack[x] = crack_at(contours, row * width + x, UP, width)
            columns.bottom_crack[x] = crack_at(contours, (end - 1) * width + x, DOWN, width)


@inline
def _chord(squares: Ints, x: int, reach: int) -> int:
    """Returns twice the squared rise above which a column is never the nearest.

    Above it, one of the two columns at the distance `reach` is nearer to every pixel.
    """
    left, right = squares[x + np.uint32(_MARGIN - reach)], squares[x + np.uint32(_MARGIN + reach)]
    chord: int = left + right + 2 * reach * reach
    return chord


@inline
def _candidate_columns(tops: Ints, bottoms: Ints, row: int, squares: Ints, listed: Ints) -> int:
    """Lists the columns that may be nearest, then the one past the run. Returns their number."""
    length, rises = len(tops), squares[_MARGIN:]
    for x in range(length):
        rise = np.int32(min(np.int32(row - tops[x]), np.int32(bottoms[x] - row), np.int32(_FAR)))
        rises[x] = rise * rise
    for x in range(np.uint32(length), np.uint32(length + _MARGIN + 1)):
        rises[x] = 0
    for x in range(np.uint32(length + 1)):
        near, middle = np.int32(_chord(squares, x, 1)), np.int32(_chord(squares, x, 3))
        listed[x] = np.int32(2 * rises[x]) < min(
            near, middle, np.int32(_chord(squares, x, _MARGIN))
        )
    count = 0
    for x in range(np.uint32(length + 1)):
        stays, listed[np.uint32(count)] = listed[x], x
        count += stays
    return count


@inline
def _lower_envelope(listed: Ints, rises: Ints, envelope: _Envelope) -> int:
    """Returns the index of the last parabola. The first belongs to the column before the run."""
    columns, heights = envelope.columns, envelope.heights
    columns[0], heights[0] = -1, 1
    last = np.uint32(0)
    for index in range(len(listed)):
        x = np.int64(listed[index])
        height = rises[np.uint32(x)] + x * x
        while last > 0:
            before = np.uint32(last - 1)
            slope = (height - heights[last]) * (columns[last] - columns[before])
            if slope > (heights[last] - heights[before]) * (x - columns[last]):
                break
            last = before
        last = np.uint32(last + 1)
        columns[last], heights[last] = x, height
    return int(np.int32(last))


@inline
def _fill_from_envelope(
    envelope: _Envelope, last: int, takeovers: Ints, depth: Ints, nearest: Ints
) -> None:
    """Writes each pixel's depth and nearest crack. In a tie, the earlier parabola wins."""
    columns, heights, cracks = envelope
    for x in range(len(depth)):
        takeovers[x] = 0
    for before in range(np.uint32(last)):
        after = np.uint32(before + 1)
        meeting = (heights[after] - heights[before]) / (2 * (columns[after] - columns[before]))
        takeovers[np.uint32(min(max(int(meeting + 1), 0), len(depth)))] = after
    parabola = np.uint32(0)
    for x in range(len(depth)):
        parabola = max(parabola, np.uint32(takeovers[x]))
        depth[x], nearest[x] = x * (x - 2 * columns[parabola]) + heights[parabola], cracks[parabola]


@lean_kernel
def _measure_runs(
    field: DistanceField, columns: _Columns, envelope: _Envelope, squares: Ints, spare: Ints
) -> None:
    width, (top, bottom, top_crack, bottom_crack) = field.width, columns
    for run in range(len(field.runs)):
        start, end = field.runs[run, 0], field.runs[run, 1]
        row = start // width
        first, stop = start - row * width, end - row * width
        _enter_columns(field, columns, row, first, stop)
        count = _candidate_columns(top[first:stop], bottom[first:stop], row, squares, spare)
        last = _lower_envelope(spare[:count], squares[_MARGIN:], envelope)
        envelope.cracks[0] = crack_at(field.contours, start, LEFT, width)
        for index in range(np.uint32(1), np.uint32(last)):
            x = np.uint32(first + envelope.columns[index])
            above, below = top_crack[x], bottom_crack[x]
            envelope.cracks[index] = above if row - top[x] <= bottom[x] - row else below
        envelope.cracks[last] = crack_at(field.contours, end - 1, RIGHT, width)
        _fill_from_envelope(envelope, last, spare, field.depth[start:end], field.nearest[start:end])


@kernel
def measure_distances(grid: Bytes, width: int, runs: Ints, contours: Contours) -> DistanceField:
    """Finds each column's nearest background pixel, and then their lower envelope in each run.

    This is Felzenszwalb and Huttenlocher's method (2012) in integers, on the object's runs alone.
    """
    depth, nearest = np.empty(len(grid), np.int32), np.empty(len(grid), np.int32)
    field = DistanceField(grid, width, runs, contours, depth, nearest)
    rows, wide = np.zeros((7, width + 2 * _MARGIN), np.int32), np.empty((2, width), np.int64)
    columns = _Columns(rows[0], rows[1], rows[2], rows[3])
    _measure_runs(field, columns, _Envelope(wide[0], wide[1], rows[4]), rows[5], rows[6])
    return field
