from pydantic import Field

from midrib.server.fields import Schema
from midrib.server.members.tables import TrainingState


class Training(Schema):
    """The caller's latest round."""

    state: TrainingState
    size: int
    answered: int
    score: float | None = Field(description="The mean agreement with the gold so far.")
    pass_agreement: float
    can_try_again: bool


class Feedback(Schema):
    gold: list[list[int]] = Field(description="The tips of each target in turn.")
    agreement: float | None = Field(description="Null until a job has scored the answer.")
    training: Training | None
