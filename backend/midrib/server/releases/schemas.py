from datetime import datetime

from pydantic import Field

from midrib.choices import Part
from midrib.formats.card import Card
from midrib.formats.folder import MAX_DILATION
from midrib.server.fields import Name, Schema
from midrib.server.releases.tables import ReleaseState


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


class NewReleaseToken(Schema):
    days: float = Field(default=7, gt=0, le=366)


class ReleaseLink(Schema):
    token: str = Field(description="Reads this release and nothing else.")
    url: str = Field(description="Downloads it with no header.")
    expires_at: datetime
