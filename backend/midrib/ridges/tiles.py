"""Cuts a picture into overlapping tiles, so that work on it needs little memory."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

Window = tuple[slice, slice]

_SIDE = 1024


class Tile(NamedTuple):
    core: Window  # in the picture; the cores cover it once
    padded: Window  # the core and its margin, in the picture
    inner: Window  # the core, within the padded tile


def tiles(shape: tuple[int, ...], margin: int) -> list[Tile]:
    spans = product(_spans(shape[0], margin), _spans(shape[1], margin))
    return [Tile(*zip(rows, columns, strict=True)) for rows, columns in spans]


def _spans(length: int, margin: int) -> Iterator[tuple[slice, slice, slice]]:
    for start in range(0, length, _SIDE):
        stop, first = min(start + _SIDE, length), max(start - margin, 0)
        padded = slice(first, min(stop + margin, length))
        yield slice(start, stop), padded, slice(start - first, stop - first)
