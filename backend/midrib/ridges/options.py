"""What a person can choose about the filter. Unlike the filter, this loads no kernels."""

from typing import Literal

Polarity = Literal["dark", "light"]  # how a picture's strands compare with what is round them
DEFAULT_SENSITIVITY = 50
MAX_SENSITIVITY = 100
