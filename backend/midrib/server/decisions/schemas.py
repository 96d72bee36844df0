from pydantic import Field

from midrib.choices import Rule
from midrib.server.fields import Schema


class Voter(Schema):
    username: str
    is_simulated: bool


class CandidateView(Schema):
    tips: list[int]
    reconstruction_error: float
    simplicity: float
    skeleton: str = Field(description="SVG path data.")
    voters: list[Voter] = Field(description="Their number is the paper's hints.")
    chosen: bool


class DecisionView(Schema):
    rule: Rule
    candidates: list[CandidateView]
