from datetime import datetime

from pydantic import Field

from midrib.choices import Split
from midrib.evaluation.results import Scores
from midrib.server.evaluations.tables import EvaluationState
from midrib.server.fields import Name, Schema


class EvaluationForm(Schema):
    name: Name | None = Field(default=None, description="If left out, the first file's.")
    split: Split | None = Field(default=None, description="Score only these items.")


class EvaluationView(Schema):
    id: int
    name: str
    split: Split | None
    username: str
    created_at: datetime
    state: EvaluationState
    failure: str | None
    scores: Scores | None
