"""Samples evenly spread points from a skeleton."""

import numpy as np
from numpy.typing import NDArray


def spread_evenly(pixels: NDArray[np.complex128], count: int) -> list[int]:
    """Takes the farthest point each time, so the first few are evenly spread as well."""
    chosen: list[int] = []
    distances = np.abs(pixels - pixels.mean())
    for index in range(count):
        chosen.append(int(distances.argmax()))
        distances = np.minimum(distances if index else np.inf, np.abs(pixels - pixels[chosen[-1]]))
    return chosen
