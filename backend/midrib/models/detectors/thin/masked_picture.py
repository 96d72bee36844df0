"""What the model `thin` trains on."""

from typing import NamedTuple

from midrib.skeleton.arrays import Bytes, Mask


class MaskedPicture(NamedTuple):
    name: str
    picture: Bytes  # H x W x 3
    shape: Mask
    ignored: Mask | None = None  # where nothing is to be learned
