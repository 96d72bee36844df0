from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from midrib.choices import ModelName, Part, Split
from midrib.evaluation.detection.results import Scores
from midrib.formats.files.picture_metadata import MetadataKind
from midrib.formats.gt.folder import MAX_DILATION
from midrib.formats.release.card import Card
from midrib.formats.release.credits import Credits
from midrib.formats.release.inventory import Inventory
from midrib.formats.stored.model_card import DEFAULT_MINUTES, RunProgress, RunSettings
from midrib.server.core.fields import Name, Prose, Schema
from midrib.server.core.reports import ReportView
from midrib.server.store.tables import EvaluationState, ReleaseState


class _ReleaseContents(Schema):
    name: Name
    include: list[Part] = Field(default_factory=list)
    dilate: int = Field(default=0, ge=0, le=MAX_DILATION)


class NewRelease(Credits, _ReleaseContents):
    pass


class PictureMetadata(Schema):
    """What the pictures of a release by an earlier version hold beside pixels and colours."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    is_checked: bool = Field(default=True, description="False until a job has read its zip.")
    failure: str | None = Field(default=None, description="Why the job could not read it.")
    files: int = Field(default=0, description="The number of its files that hold any.")
    examples: list[str] = Field(default=[], description="The paths of the first of them.")
    kinds: list[MetadataKind] = Field(default=[], description="Of all that they hold.")


class ReleaseView(_ReleaseContents):
    id: int
    dataset_id: int
    created_at: datetime
    state: ReleaseState
    failure: str | None
    sha256: str | None
    size: int | None
    credits: Credits
    card: Card | None
    bibtex: str | None = None
    withdrawal: str | None = Field(description="Why it is withdrawn.")
    is_purged: bool = Field(description="It is withdrawn for good, and its files are gone.")
    was_downloaded: bool = Field(description="If not, purging it frees its name.")
    picture_metadata: PictureMetadata | None = Field(default=None, description="For managers only.")
    progress: float | None = Field(default=None, description="From 0 to 1, while it is building.")


class ReleaseOutlook(ReportView[Inventory]):
    pass


class GalleryEntry(Schema):
    name: str
    split: Split | None
    labels: list[str]


class Withdrawal(Schema):
    reason: Prose = Field(default="", description="For whoever follows a link to it.")


class NewReleaseToken(Schema):
    days: float = Field(default=7, gt=0, le=366)


class ReleaseLink(Schema):
    token: str = Field(description="Reads this release and nothing else.")
    url: str = Field(description="Downloads it with no header.")
    page_url: str = Field(description="Its card, gallery and citation, for a reader's browser.")
    expires_at: datetime


class EvaluationForm(Schema):
    name: Name | None = Field(default=None, description="If left out, the first file's.")
    split: Split | None = Field(default=None, description="Score only these items.")


OfferedBackbone = Literal["convnext_atto", "resnet18", "resnet50", "vgg16", "inception_v3"]


class NewBaseline(Schema):
    model: ModelName | None = Field(
        default=None, description="If left out, midrib, or unet for a release with no pictures."
    )
    backbone: OfferedBackbone | None = Field(default=None, description="Else its published one.")
    minutes: float = Field(default=DEFAULT_MINUTES, ge=0.01, le=240)


class OfferedModel(Schema):
    model: ModelName
    title: str
    backbone: str = Field(description="Its published one.")
    reads: Literal["image", "shape"]


class BaselineOffer(Schema):
    obstacles: list[str] = Field(description="What must be done before one can be trained.")
    pictures: int = Field(description="In the split train.")
    split: Split | None = Field(description="The one that it will be scored on.")
    models: list[OfferedModel] = Field(description="Those that this release has the parts for.")


class Baseline(Schema):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    settings: RunSettings
    stage: Literal["waiting", "reading", "training", "scoring"] = "waiting"
    progress: RunProgress = RunProgress()
    size: int | None = Field(default=None, description="Of the model's zip, once it is trained.")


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
