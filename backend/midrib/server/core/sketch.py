"""Light drawings of a target, which are stored with it and sent as they are."""

from pydantic import Field

from midrib.choices import Flaw
from midrib.server.core.fields import Schema


class Sketch(Schema):
    """A light drawing, as SVG path data in the item's pixels."""

    box: tuple[int, int, int, int] = Field(description="Left, top, width and height.")
    outline: str
    skeleton: str = Field(description="The decided skeleton, or else AutoSke's.")


class FlawView(Schema):
    """A hole, or any part but the largest."""

    kind: Flaw
    point: tuple[int, int]
    area: int
    outline: str = Field(description="SVG path data.")
