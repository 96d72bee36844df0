"""The exact lines of a traced axis, as a stored axis and a GT folder's `network` hold them."""

from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeInt

_Coordinate = Annotated[float, Field(ge=-1e15, le=1e15)]
_Radius = Annotated[float, Field(ge=0, le=1e15)] | None
_Line = Annotated[list[tuple[_Coordinate, _Coordinate, _Coordinate, _Radius]], Field(min_length=1)]


class StoredTracing(BaseModel):
    """z and the radii are in widths of a pixel. A radius that the file does not state is null."""

    lines: list[_Line] = Field(description="For each segment, its points as x, y, z and radius.")
    attachments: list[NonNegativeInt] = Field(
        description="The segments that only tie a strand to its parent, and have no length."
    )
    somas: list[tuple[NonNegativeInt, _Radius]] = Field(
        description="The nodes that are cell bodies, each with its radius."
    )
