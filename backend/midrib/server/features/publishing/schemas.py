from datetime import datetime

from pydantic import Field

from midrib.choices import Part, Split
from midrib.evaluation.results import Scores
from midrib.formats.card import Card
from midrib.formats.folder import MAX_DILATION
from midrib.server.store.tables import EvaluationState, ReleaseState
from midrib.server.work.fields import Name, Schema


class NewRelease(Schema):
    name: Name
    include: list[Part] = Field(default_factory=list)
    dilate: int = Field(default=0, ge=0, le=MAX_DILATION)


class ReleaseView(NewRelease):
    id: int
    dataset_id: int
    created_at: datetime
    state: ReleaseState
    failure: str | None
    sha256: str | None
    size: int | None
    card: Card | None
    progress: float | None = Field(default=None, description="From 0 to 1, while it is building.")


class NewReleaseToken(Schema):
    days: float = Field(default=7, gt=0, le=366)


class ReleaseLink(Schema):
    token: str = Field(description="Reads this release and nothing else.")
    url: str = Field(description="Downloads it with no header.")
    expires_at: datetime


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
