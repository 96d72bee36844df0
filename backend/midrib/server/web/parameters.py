"""Parameters that many routes take."""

from typing import Annotated

from fastapi import Path, Query

from midrib.server.core.fields import LARGEST_INTEGER

PageSize = Annotated[int, Query(ge=1, le=200)]
PathId = Annotated[int, Path(ge=0, le=LARGEST_INTEGER)]
WithSketches = Annotated[
    bool | None,
    Query(description="Whether each item has its sketches. By default, only those of shapes do."),
]
