"""What a browser asks for, and learns, about a ridge map."""

from typing import Literal

from pydantic import Field

from midrib.formats.stored.ridge_map import RidgeMapSummary
from midrib.ridges.options import Polarity
from midrib.server.core.fields import Schema


class RidgeMapRequest(Schema):
    polarity: Literal["auto", Polarity] = Field(
        default="auto", description="Whether the strands are dark or light."
    )
    retry: bool = Field(default=False, description="Starts again, if the map has failed.")


class RidgeMapView(RidgeMapSummary):
    id: int


class RidgeMapStatus(Schema):
    state: Literal["ready", "waiting", "failed", "no_worker", "no_photograph"]
    failure: str | None
    map: RidgeMapView | None
