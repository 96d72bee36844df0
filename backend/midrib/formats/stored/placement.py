"""The pixel sizes that placed an item's tracings, where those state none of their own."""

from typing import Literal

from pydantic import BaseModel

from midrib.formats.gt.scale import StatedScale

PLACEMENT = "placement"  # its role among an item's files


class Placement(BaseModel):
    """It is kept with the item, so that no later change of a pixel size moves a tracing."""

    format_version: Literal[1] = 1
    # By a tracing's role, in the unit of its coordinates. Any other tracing is in pixels.
    pixel_sizes: dict[str, StatedScale] = {}


def read_placement(data: bytes | None) -> Placement:
    return Placement.model_validate_json(data) if data else Placement()
