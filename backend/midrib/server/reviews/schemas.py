from pydantic import Field

from midrib.server.fields import Schema
from midrib.server.items.schemas import ItemSummary
from midrib.server.tasks.schemas import Choice


class NewReview(Schema):
    targets: list[Choice]
    is_gold: bool | None = Field(default=None, description="If null, it stays as it is.")


class MoreVotes(Schema):
    count: int = Field(default=2, ge=1, le=50)


class ReviewQueue(Schema):
    count: int
    items: list[ItemSummary]


class Hurried(Schema):
    count: int


class ReviewTask(Schema):
    id: int
