"""The replies about a dataset's model, and the body of a finished region."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from midrib.limits import MAX_TARGETS
from midrib.server.core.fields import Schema
from midrib.server.core.schemas import OutlineAnswer, RegionBoxes
from midrib.server.store.tables import ModelState

MOST_COUNTED = 1000

LearningState = Literal[
    "off", "no_worker", "waiting", "queued", "training", "proposing", "failed", "cancelled"
]


class ModelView(Schema):
    id: int
    created_at: datetime
    state: ModelState = Field(
        description="A `candidate` waits for a picture on which to compare it with the `current` "
        "model. It is then used or `rejected`, unless a later one comes first and it is `skipped`."
    )
    is_given: bool
    pictures: int = Field(description="The pictures that it has trained on.")
    score: float | None = Field(
        description="The mean F1 on the latest finished pictures that it had not trained on."
    )
    scored_pictures: int
    compared_score: float | None = Field(
        description="Its score on the pictures that neither it nor its rival had trained on."
    )
    rival_score: float | None
    compared_pictures: int


class ModelStatus(Schema):
    state: LearningState = Field(description="`waiting` means for more finished pictures.")
    failure: str | None = Field(description="The reason, if the state is `failed` or `no_worker`.")
    progress: float | None = Field(description="Of a training, from 0 to 1.")
    finished_pictures: int = Field(
        description=f"Those outside the test split, with regions. It stops at {MOST_COUNTED:,}."
    )
    unproposed: int = Field(
        description="The pictures that the current model has yet to propose for."
    )
    current: ModelView | None
    models: list[ModelView] = Field(description="The latest 200 that were finished, oldest first.")


class RegionBody(Schema):
    boxes: RegionBoxes = Field(min_length=1)
    outlines: list[OutlineAnswer] = Field(
        max_length=MAX_TARGETS, description="The outlines so far. Only what is in a box counts."
    )
