from pydantic import Field

from midrib.server.fields import Schema
from midrib.server.uploads.tables import UploadState


class Rejection(Schema):
    file: str
    reason: str


class UploadView(Schema):
    id: int
    state: UploadState
    failure: str | None
    total: int | None = Field(description="The files found, once they have been counted.")
    imported: int
    unchanged: int = Field(description="Files that the dataset already had.")
    rejected: list[Rejection]
