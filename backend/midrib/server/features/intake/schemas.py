from typing import Annotated

from pydantic import Field

from midrib.choices import Masks
from midrib.server.store.tables import UploadState
from midrib.server.work.fields import Count, OneLine, Schema


class UploadOptions(Schema):
    zip_encoding: Annotated[str, OneLine] = Field(default="utf-8", description="Of names in a zip.")
    masks: Masks = Field(default="auto", description="Whether a mask is one shape or a label map.")
    categories: Annotated[str, OneLine] = Field(
        default="", description="The COCO categories to keep, with commas between."
    )
    min_area: Count = Field(default=0, description="The fewest pixels of a COCO object.")


class UploadForm(UploadOptions):
    more: bool = Field(default=False, description="More files follow, at `/uploads/{id}/files`.")


class Rejection(Schema):
    file: str
    reason: str


class UploadNote(Schema):
    file: str
    note: str


class UploadView(Schema):
    id: int
    state: UploadState
    failure: str | None
    total: int | None = Field(description="The items found, once they have been counted.")
    imported: int
    unchanged: int = Field(description="Items that the dataset already had.")
    rejected: list[Rejection]
    notes: list[UploadNote] = Field(description="What was left out of an item, or changed.")
