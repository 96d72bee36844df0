from datetime import datetime

from pydantic import Field

from midrib.server.fields import Schema
from midrib.server.items.tables import ItemState
from midrib.server.jobs.tables import Service


class Moment(Schema):
    """Totals up to that time."""

    at: datetime
    votes: int
    final: int
    edits: float | None = Field(description="The mean, of the votes since the moment before.")


class Histogram(Schema):
    """Over decided items. It starts at 0, and its last bin has no upper end."""

    width: float
    counts: list[int]


class WorkerView(Schema):
    name: str
    services: list[Service]


class Dashboard(Schema):
    states: dict[ItemState, int]
    flagged: int
    stuck: int = Field(description="Open items that no remaining member can vote on.")
    to_review: int
    reviewed: int
    gold: int
    votes_missing: int
    seconds_remaining: float | None = Field(description="At the pace of the last seven days.")
    timeline: list[Moment]
    reconstruction_error: Histogram
    simplicity: Histogram
    agreement: Histogram
    workers: list[WorkerView]
