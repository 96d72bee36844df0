"""The requests and replies about a release's results."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from midrib.choices import ModelName, OfferedBackbone, Split
from midrib.evaluation.detection.results import Scores
from midrib.formats.stored.model_card import DEFAULT_MINUTES, RunProgress, RunSettings
from midrib.server.core.fields import Name, Schema
from midrib.server.store.tables import EvaluationState


class EvaluationForm(Schema):
    name: Name | None = Field(default=None, description="If left out, the first file's name.")
    split: Split | None = Field(default=None, description="Score only these items.")


class NewBaseline(Schema):
    model: ModelName | None = Field(
        default=None, description="If left out, the first that is offered."
    )
    backbone: OfferedBackbone | None = Field(
        default=None, description="If left out, the model's published backbone. thin uses none."
    )
    minutes: float = Field(default=DEFAULT_MINUTES, ge=0.01, le=240)


class OfferedModel(Schema):
    model: ModelName
    title: str
    backbone: str | None = Field(description="The backbone that it was published with, if any.")
    reads: Literal["image", "shape"]


class BaselineOffer(Schema):
    obstacles: list[str] = Field(description="What must be done before one can be trained.")
    pictures: int = Field(description="The number of items in the split train.")
    split: Split | None = Field(description="The split that it will be scored on.")
    models: list[OfferedModel] = Field(description="Those that suit this release, the best first.")


class Baseline(Schema):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    settings: RunSettings
    stage: Literal["waiting", "reading", "training", "scoring"] = "waiting"
    progress: RunProgress = RunProgress()
    size: int | None = Field(
        default=None, description="The bytes of the model's zip, once it is trained."
    )


class EvaluationView(Schema):
    id: int
    name: str
    split: Split | None
    username: str
    created_at: datetime
    state: EvaluationState
    failure: str | None
    scores: Scores | None
    baseline: Baseline | None = Field(description="Set if the server trains this detector.")
