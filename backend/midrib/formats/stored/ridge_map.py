"""A ridge map as one file of gzip streams, each of which is sent to a browser as it is.

The first stream is the whole plane `proposal`. The others are the tiles, row by row, each with its
`strength` and then its `radius`.
"""

import gzip
from itertools import accumulate, product
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from midrib.ridges.options import DEFAULT_SENSITIVITY, Polarity

if TYPE_CHECKING:
    from midrib.ridges.ridge_map import RidgeMap

# Raise it when the format or the filter changes. A map of another version is made again.
RIDGE_MAP_VERSION = 1
_TILE_SIZE = 512


class RidgeMapSummary(BaseModel):
    width: int
    height: int
    tile_size: int
    polarity: Polarity
    sensitivity: int = Field(description="The default, from 1 to 100.")
    typical_radius: float = Field(description="The median radius of the strands, in pixels.")


class RidgeMapContents(RidgeMapSummary):
    ends: list[int]  # where each stream ends in the file

    @property
    def proposal_span(self) -> tuple[int, int]:
        return 0, self.ends[0]

    def tile_span(self, column: int, row: int) -> tuple[int, int] | None:
        """None if the tile lies outside the picture."""
        columns, rows = (range(0, side, self.tile_size) for side in (self.width, self.height))
        if not (0 <= column < len(columns) and 0 <= row < len(rows)):
            return None
        number = row * len(columns) + column
        return self.ends[number], self.ends[number + 1]


def write_ridge_map(ridges: "RidgeMap") -> tuple[bytes, RidgeMapContents]:
    height, width = ridges.strength.shape
    streams = [_compressed(ridges.proposal.tobytes())]
    for top, left in product(range(0, height, _TILE_SIZE), range(0, width, _TILE_SIZE)):
        tile = slice(top, top + _TILE_SIZE), slice(left, left + _TILE_SIZE)
        streams.append(_compressed(ridges.strength[tile].tobytes() + ridges.radius[tile].tobytes()))
    contents = RidgeMapContents(
        width=width,
        height=height,
        tile_size=_TILE_SIZE,
        polarity=ridges.polarity,
        sensitivity=DEFAULT_SENSITIVITY,
        typical_radius=ridges.typical_radius,
        ends=list(accumulate(map(len, streams))),
    )
    return b"".join(streams), contents


def _compressed(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=1, mtime=0)
