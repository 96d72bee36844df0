"""COCO's run-length encoding of masks."""

from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from midrib.errors import InputError
from midrib.limits import check_picture_size

if TYPE_CHECKING:
    from midrib.skeleton.arrays import Mask


# The web process checks these, so numpy is imported only to decode one.
class Rle(BaseModel):
    """A mask as alternating runs of background and object, down each column."""

    size: tuple[PositiveInt, PositiveInt]  # height, width
    counts: str | list[NonNegativeInt]

    @classmethod
    def of(cls, mask: "Mask") -> "Rle":
        from pycocotools import mask as coco_mask

        return cls.from_coco(coco_mask.encode(mask.astype("uint8", order="F")))

    @classmethod
    def from_coco(cls, rle: dict[str, Any]) -> "Rle":
        return cls(size=rle["size"], counts=rle["counts"].decode())

    def runs(self) -> list[int]:
        """Read here because pycocotools trusts the runs to add up, and these come from users."""
        height, width = self.size
        check_picture_size(width, height)
        runs = _expand(self.counts) if isinstance(self.counts, str) else self.counts
        if sum(runs) != height * width or min(runs) < 0:
            raise InputError(f"A mask's runs do not add up to its size of {width} x {height}.")
        return runs

    @property
    def area(self) -> int:
        return sum(self.runs()[1::2])

    def compressed(self) -> "Rle":
        """The form with text for its counts, which is the one that pycocotools measures."""
        return self if isinstance(self.counts, str) else self.of(self.decode())

    def decode(self) -> "Mask":
        import numpy as np

        runs = self.runs()
        columns = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(self.size[::-1])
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
