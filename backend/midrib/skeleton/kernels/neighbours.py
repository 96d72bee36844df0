"""Encodes a pixel's eight neighbours as one byte, with look-up tables for each byte."""

import numpy as np

from midrib.skeleton.arrays import Bytes
from midrib.skeleton.kernels.compiler import inline

# Bit k is the neighbour in direction k, clockwise from north.
N, NE, E, SE, S, SW, W, NW = range(8)
DX = np.array([0, 1, 1, 1, 0, -1, -1, -1], np.int64)
DY = np.array([-1, -1, 0, 1, 1, 1, 0, -1], np.int64)

_BITS = (np.arange(256)[:, None] >> np.arange(8)) & 1 == 1
_NEXT, _AFTER_NEXT, _PREVIOUS = (np.roll(_BITS, shift, axis=1) for shift in (-1, -2, 1))

COUNT = _BITS.sum(axis=1).astype(np.uint8)

FIRST = _BITS.argmax(axis=1).astype(np.int8)  # the direction of the lowest bit

# Removing a simple pixel leaves the topology as it is: its Yokoi connectivity number is 1.
SIMPLE = (~_BITS & (_NEXT | _AFTER_NEXT))[:, ::2].sum(axis=1) == 1

# The end of a stroke that is not yet thin can have two neighbours, side by side.
BLUNT_END = (COUNT == 2) & (_BITS & _NEXT).any(axis=1)


def _links() -> Bytes:
    """Tabulates which neighbours a pixel is linked to, such that every cycle goes round a hole.

    A diagonal counts only where no step along the axes does its job, and a full 2x2 block loses
    its lower side.
    """
    linked = _BITS.copy()
    linked[:, 1::2] &= ~(_NEXT | _PREVIOUS)[:, 1::2]
    linked[:, E] &= ~(_BITS[:, N] & _BITS[:, NE])
    linked[:, W] &= ~(_BITS[:, N] & _BITS[:, NW])
    return np.packbits(linked, axis=1, bitorder="little").ravel()


LINKS = _links()


@inline
def neighbours(grid: Bytes, width: int, pixel: int) -> int:
    """Only the lowest bit of a cell counts, which leaves the others for flags."""
    # Unsigned indices spare numba's test for negative ones.
    above, here, below = np.uint32(pixel - width), np.uint32(pixel), np.uint32(pixel + width)
    one = np.uint32(1)
    code: int = (
        (grid[above] & 1)
        | (grid[above + one] & 1) << 1
        | (grid[here + one] & 1) << 2
        | (grid[below + one] & 1) << 3
        | (grid[below] & 1) << 4
        | (grid[below - one] & 1) << 5
        | (grid[here - one] & 1) << 6
        | (grid[above - one] & 1) << 7
    )
    return code


@inline
def step(direction: int, width: int) -> int:
    offset: int = DY[direction] * width + DX[direction]
    return offset
