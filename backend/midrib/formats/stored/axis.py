"""A target's axis, as the server stores it and the editor receives it."""

import zlib
from base64 import b64decode, b64encode
from itertools import accumulate, pairwise
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, TypeAdapter

from midrib.choices import Method
from midrib.formats.stored.tracing import StoredTracing


class StoredLadder(BaseModel):
    pool: list[int]
    rungs: list[tuple[float, int, int]] = Field(
        description="Complex to simple: the method's parameter, and a slice of `pool`."
    )
    best: int


class StoredContour(BaseModel):
    start: tuple[int, int] = Field(description="A pixel's top left corner.")
    steps: str = Field(description="N, E, S or W along each pixel side, the object on the right.")


class StoredAxis(BaseModel):
    """Segment i is the points from `offsets[i]` up to `offsets[i + 1]`, both nodes included."""

    format_version: Literal[1]
    width: int
    height: int
    area: int
    tip_count: int = Field(description="The nodes below this number are the tips.")
    x: list[int]
    y: list[int]
    depths: list[int] = Field(description="Each point's squared radius.")
    offsets: list[int]
    ends: list[tuple[int, int]] = Field(description="Each segment's first and last node.")
    is_imported: bool = Field(default=False, description="An imported skeleton opens whole.")
    outline: list[StoredContour]
    ladders: dict[Method, StoredLadder] = Field(
        description="Only AutoSke's is always there. An axis never gains a later release's method."
    )
    tracing: StoredTracing | None = Field(
        default=None,
        exclude_if=lambda tracing: tracing is None,
        description="Only in a packed axis of version 3. Its segments may share pixels.",
    )

    def tip_points(self) -> list[tuple[int, int]]:
        index = [0] * self.tip_count
        for segment, (first, last) in enumerate(self.ends):
            if first < self.tip_count:
                index[first] = self.offsets[segment]
            if last < self.tip_count:
                index[last] = self.offsets[segment + 1] - 1
        return [(self.x[point], self.y[point]) for point in index]

    def rung_tips(self, method: Method, parameter: float) -> list[int] | None:
        ladder = self.ladders.get(method)
        for value, start, stop in ladder.rungs if ladder else []:
            if ladder and value == parameter:
                return sorted(ladder.pool[start:stop])
        return None


class PackedAxis(BaseModel):
    """A compressed axis, about a tenth of the size. Networks and tracings use it."""

    format_version: Literal[2, 3] = Field(description="3 if it has a `tracing`.")
    packed: str = Field(
        description="Base64 of zlib of a `StoredAxis`, in which each `x` and `y` is less the last."
    )

    @classmethod
    def of(cls, axis: StoredAxis) -> Self:
        steps = {n: [b - a for a, b in pairwise([0, *getattr(axis, n)])] for n in ("x", "y")}
        document = axis.model_copy(update=steps).model_dump_json().encode()
        packed = b64encode(zlib.compress(document)).decode()
        return cls(format_version=3 if axis.tracing else 2, packed=packed)

    def unpack(self) -> StoredAxis:
        axis = StoredAxis.model_validate_json(zlib.decompress(b64decode(self.packed)))
        axis.x, axis.y = list(accumulate(axis.x)), list(accumulate(axis.y))
        return axis


AnyAxis = StoredAxis | PackedAxis
ANY_AXIS: TypeAdapter[AnyAxis] = TypeAdapter(
    Annotated[AnyAxis, Field(discriminator="format_version")]
)


def read_axis_for_editor(data: bytes) -> AnyAxis:
    """Read an axis that any version has stored. A packed one stays packed."""
    return ANY_AXIS.validate_json(data)


def read_axis(data: bytes) -> StoredAxis:
    axis = read_axis_for_editor(data)
    return axis.unpack() if isinstance(axis, PackedAxis) else axis
