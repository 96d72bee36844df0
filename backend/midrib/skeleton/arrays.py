"""Names for the array types that the geometry passes around."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Point = tuple[int, int]  # x and y
Size = tuple[int, int]  # width and height
Tips = tuple[int, ...]
