"""The requests and replies about releases."""

from datetime import datetime
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from midrib.choices import Part, Split
from midrib.formats.files.picture_metadata import MetadataKind
from midrib.formats.gt.folder import MAX_DILATION
from midrib.formats.release.card import Card, read_card
from midrib.formats.release.credits import Credits
from midrib.formats.release.inventory import Inventory
from midrib.server.core.fields import Name, Prose, Schema
from midrib.server.core.reports import ReportView
from midrib.server.store.tables import ReleaseState


class _ReleaseContents(Schema):
    name: Name
    include: list[Part] = Field(default_factory=list)
    dilate: int = Field(default=0, ge=0, le=MAX_DILATION)


class NewRelease(Credits, _ReleaseContents):
    pass


class PictureMetadata(Schema):
    """The metadata, such as EXIF, in the pictures of a release that an earlier version built."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    is_checked: bool = Field(default=True, description="False until a job has read its zip.")
    failure: str | None = Field(default=None, description="Why the job could not read it.")
    files: int = Field(default=0, description="The number of its files that hold any.")
    examples: list[str] = Field(default=[], description="The paths of the first of them.")
    kinds: list[MetadataKind] = Field(
        default=[], description="The kinds of metadata that they hold."
    )


class ReleaseView(_ReleaseContents):
    id: int
    dataset_id: int
    created_at: datetime
    state: ReleaseState
    failure: str | None
    sha256: str | None
    size: int | None
    credits: Credits
    card: Annotated[Card, BeforeValidator(read_card)] | None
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
