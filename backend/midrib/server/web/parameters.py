"""Parameters that many routes take."""

from typing import Annotated

from fastapi import Path, Query

from midrib.server.core.fields import LARGEST_INTEGER

PageSize = Annotated[int, Query(ge=1, le=200)]
PathId = Annotated[int, Path(ge=0, le=LARGEST_INTEGER)]


VersionSeen = Annotated[
    str | None,
    Query(
        description="The item's version, as last read. If it has changed since, the answer is 409."
    ),
]
