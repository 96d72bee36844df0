"""The requests and replies of a manager's decisions."""

from pydantic import Field

from midrib.server.core.fields import Schema
from midrib.server.core.schemas import TargetTips


class NewReview(Schema):
    targets: list[TargetTips]
    is_gold: bool | None = Field(default=None, description="If null, it stays as it is.")


class MoreVotes(Schema):
    count: int = Field(default=2, ge=1, le=50)


class DecidedCount(Schema):
    count: int


class ReviewTask(Schema):
    id: int
