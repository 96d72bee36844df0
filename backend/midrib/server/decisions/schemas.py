from datetime import datetime

from pydantic import Field

from midrib.choices import Rule
from midrib.server.fields import Schema


class Voter(Schema):
    username: str
    is_simulated: bool


class Vote(Schema):
    voter: Voter
    tips: list[int]


class DecisionView(Schema):
    id: int
    created_at: datetime
    rule: Rule
    tips: list[int]
    merged: list[int] | None = Field(description="The union of the votes, if there were any.")
    votes: int
    reviewer: str | None
