"""COCO's run-length encoding of masks."""

from typing import Any

import numpy as np
from pycocotools import mask as coco_mask
from pydantic import BaseModel, NonNegativeInt, PositiveInt

from midrib.errors import InputError
from midrib.limits import check_picture_size
from midrib.skeleton.arrays import Mask


class Rle(BaseModel):
    size: tuple[PositiveInt, PositiveInt]  # height, width
    counts: str | list[NonNegativeInt]

    @classmethod
    def of(cls, mask: Mask) -> "Rle":
        return cls.from_coco(coco_mask.encode(np.asfortranarray(mask, np.uint8)))

    @classmethod
    def from_coco(cls, rle: dict[str, Any]) -> "Rle":
        return cls(size=rle["size"], counts=rle["counts"].decode())

    def decode(self) -> Mask:
        """Done here because pycocotools trusts the runs to add up, and these come from users."""
        height, width = self.size
        check_picture_size(width, height)
        runs = _expand(self.counts) if isinstance(self.counts, str) else self.counts
        if sum(runs) != height * width or min(runs) < 0:
            raise InputError(f"A mask's runs do not add up to its size of {width} x {height}.")
        columns = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(width, height)
        return np.ascontiguousarray(columns.T)


def _expand(text: str) -> list[int]:
    """Five bits a character, lowest first. From the fourth on, a run is a difference."""
    runs: list[int] = []
    value = shift = 0
    for character in text:
        code = ord(character) - 48
        value |= (code & 0x1F) << shift
        shift += 5
        if not code & 0x20 or shift > 35:
            value -= 1 << shift if code & 0x10 else 0
            runs.append(value + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return runs
