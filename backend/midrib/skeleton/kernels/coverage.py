"""Finds the pixels that the discs along each segment cover, as runs within rows."""

import math
from typing import NamedTuple

import numpy as np

from midrib.skeleton.arrays import Bytes, Ints
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel

_LANES = 8
_NO_LEFT = 2**31 - 1


class DiscRuns(NamedTuple):
    """The union of each segment's discs, as disjoint runs of (y, first x, last x)."""

    runs: Ints
    offsets: Ints


@inline
def half_width(depth: int, dy: int) -> int:
    """Returns a disc's half-width at `dy` rows from its centre, or -1 outside the disc."""
    room = depth - 1 - dy * dy
    return int(math.sqrt(room)) if room >= 0 else -1


@lean_kernel
def _extend_runs(lefts: Ints, rights: Ints, x: int, y: int, depth: int, reach: int) -> bool:
    """Widens each row's run by a disc where the two touch. Returns whether they did in all rows.

    This is the hot loop, written without branches so that it vectorises. It takes rows in whole
    vectors, past the disc. Single precision is exact up to a radius of 4,096, which no picture has.
    """
    has_gap, first = False, np.uint32((y - reach) // _LANES * _LANES)
    for index in range(np.uint32((y + reach + _LANES) // _LANES * _LANES - first)):
        dy = np.int32(np.int32(index) + np.int32(first - y))
        room = np.int32(depth - 1 - dy * dy)
        half = np.int32(np.sqrt(np.float32(max(room, np.int32(0)))))
        left, right = np.int32(x - half), np.int32(x + half)
        old_left, old_right = lefts[first + index], rights[first + index]
        gap = (old_right >= 0) & (
            (left > np.int32(old_right + 1)) | (right < np.int32(old_left - 1))
        )
        stays = np.int32(-(gap | (room < 0)))
        lefts[first + index] = min(old_left, np.int32(left & ~stays | _NO_LEFT & stays))
        rights[first + index] = max(old_right, np.int32(right | stays))
        has_gap |= gap & (room >= 0)
    return not has_gap


@kernel
def trace_disc_runs(points: Ints, depths: Ints, offsets: Ints, height: int) -> DiscRuns:
    """Each row grows one run while discs touch it, and starts another when one does not."""
    lefts, rights = np.empty(height + _LANES, np.int32), np.empty(height + _LANES, np.int32)
    runs = np.empty((4 * height, 3), np.int32)
    ends, count = np.zeros(len(offsets), np.int32), 0
    for segment in range(len(offsets) - 1):
        top, bottom = height, 0
        for index in range(offsets[segment], offsets[segment + 1]):
            reach = max(half_width(depths[index], 0), 0)
            top, bottom = min(top, points[index, 1] - reach), max(bottom, points[index, 1] + reach)
        lefts[top : bottom + 1], rights[top : bottom + 1] = _NO_LEFT, -1

        finished = [(0, lefts[0], rights[0])][:0]
        for index in range(offsets[segment], offsets[segment + 1]):
            x, y, depth = points[index, 0], points[index, 1], depths[index]
            reach = half_width(depth, 0)
            if not _extend_runs(lefts, rights, x, y, depth, reach):
                for row in range(y - reach, y + reach + 1):
                    if not lefts[row] <= x <= rights[row]:
                        finished.append((row, lefts[row], rights[row]))
                        half = half_width(depth, row - y)
                        lefts[row], rights[row] = x - half, x + half

        needed = count + bottom - top + 1 + len(finished)
        if needed > len(runs):
            runs = np.concatenate((runs, np.empty((needed, 3), np.int32)))
        for row in range(top, bottom + 1):
            if rights[row] < 0:
                continue  # an imported skeleton can leave its shape, and has no disc there
            if finished:
                finished.append((row, lefts[row], rights[row]))
            else:
                runs[count, 0], runs[count, 1], runs[count, 2] = row, lefts[row], rights[row]
                count += 1
        finished.sort()
        for row, left, right in finished:
            if count > ends[segment] and runs[count - 1, 0] == row and left <= runs[count - 1, 2]:
                runs[count - 1, 2] = max(right, runs[count - 1, 2])
            else:
                runs[count, 0], runs[count, 1], runs[count, 2] = row, left, right
                count += 1
        ends[segment + 1] = count
    return DiscRuns(runs[:count], ends)


@kernel
def paint_runs(canvas: Bytes, runs: Ints) -> None:
    for run in range(len(runs)):
        canvas[runs[run, 0], runs[run, 1] : runs[run, 2] + 1] = 1
