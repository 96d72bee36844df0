"""The thinning that the field's toolkits use: MATLAB's `bwmorph(..., "thin", Inf)`.

scikit-image's `thin` gives the same pixels, but scans the whole picture on every pass.
"""

import numpy as np

from midrib.skeleton.arrays import Bytes, Mask
from midrib.skeleton.kernels.compiler import kernel


def _is_deletable(neighbours: int, half: int) -> bool:
    """Guo and Hall (1989), algorithm A1. Bit 0 is east, and the rest follow anticlockwise."""
    x = [bool(neighbours >> (bit + 4 * half) % 8 & 1) for bit in range(9)]
    crossings = sum(not x[i] and (x[i + 1] or x[i + 2]) for i in (0, 2, 4, 6))
    pairs = min(sum(x[i + shift] or x[i + shift + 1] for i in (0, 2, 4, 6)) for shift in (0, 1))
    return crossings == 1 and 2 <= pairs <= 3 and not ((x[1] or x[2] or not x[7]) and x[0])


_DELETABLE = np.array([[_is_deletable(code, half) for code in range(256)] for half in (0, 1)])


def thin(mask: Mask, *, drop_isolated: bool = False) -> Mask:
    grid = np.pad(mask, 1).astype(np.uint8, order="C")
    _thin(grid.reshape(-1), grid.shape[1], _DELETABLE, drop_isolated)
    return grid[1:-1, 1:-1].view(np.bool_)


@kernel
def _thin(grid: Bytes, width: int, deletable: Mask, drop_isolated: bool) -> None:
    around = np.array([1, 1 - width, -width, -1 - width, -1, width - 1, width, width + 1])
    pixels = np.flatnonzero(grid)
    codes = np.zeros(len(pixels), np.uint8)
    count, half, idle = len(pixels), 0, 0
    while idle < 2:
        for index in range(count):
            code = 0
            for bit in range(8):
                code |= grid[pixels[index] + around[bit]] << bit
            codes[index] = code
        kept = 0
        for index in range(count):
            if deletable[half, codes[index]] or (drop_isolated and codes[index] == 0):
                grid[pixels[index]] = 0
            else:
                pixels[kept] = pixels[index]
                kept += 1
        count, half, idle = kept, 1 - half, idle + 1 if kept == count else 0
