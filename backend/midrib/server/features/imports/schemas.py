"""The requests and replies about uploads."""

from typing import Annotated

from pydantic import ConfigDict, Field

from midrib.choices import (
    Foreground,
    LabelOrigin,
    MaskMode,
    MaskOrientation,
    Source,
    SplitOrigin,
    TracingUnit,
    UploadUse,
)
from midrib.formats.stored.preview import Preview, ShapeChange
from midrib.limits import MAX_PAGES
from midrib.server.core.fields import Count, OneLine, Schema
from midrib.server.store.tables import UploadState

_OptionText = Annotated[str, Field(max_length=4000), OneLine]


class UploadOptions(Schema):
    model_config = ConfigDict(serialize_by_alias=True)

    use: UploadUse = Field(
        default="items",
        alias="as",
        description="The files become new items, or the proposals of existing items, or the "
        "replacements of their shapes.",
    )
    threshold: float = Field(
        default=0.5,
        gt=0,
        le=1,
        description="For proposals and replacements: the lowest probability or score that counts.",
    )
    zip_encoding: _OptionText = Field(
        default="utf-8", description="The encoding of file names in an archive."
    )
    foreground: Foreground | None = Field(
        default=None, description="If null, the dataset's setting applies."
    )
    masks: MaskMode | None = Field(
        default=None,
        description="Whether a mask is one shape or a label map. If null, the dataset's applies.",
    )
    values: _OptionText = Field(
        default="", description="A label map's values to keep, such as `2,3`."
    )
    variable: _OptionText = Field(
        default="", description="The array or field, where there are several."
    )
    channel: int | None = Field(
        default=None,
        ge=1,
        le=MAX_PAGES,
        description="The channel to read, counted from 1. If null, a picture's are blended.",
    )
    pictures: _OptionText = Field(default="", description="A pattern, such as `images/{name}.tif`.")
    annotations: _OptionText = Field(default="", description="The pattern of their annotations.")
    crowds: bool = Field(default=False, description="COCO's crowds are kept.")
    categories: _OptionText = Field(
        default="", description="The COCO categories to keep, with commas between."
    )
    min_area: Count = Field(
        default=0, description="The fewest pixels of an object. A smaller one is ignored."
    )
    labels: LabelOrigin = Field(
        default="folders", description="Whether a folder's name can become its items' label."
    )
    splits: SplitOrigin = Field(
        default="names", description="Whether the names of folders and files can give splits."
    )
    mask_orientation: MaskOrientation = Field(
        default="auto",
        description="For a photograph that its EXIF tag turns: whether its annotation fits it "
        "upright, or as it is stored.",
    )
    tracing_unit: TracingUnit = Field(
        default="auto", description="The unit of an SWC file that does not state a pixel's size."
    )
    use_dpi: bool = Field(
        default=False, description="A picture's dpi gives its scale, if it has no calibration."
    )


class PreviewOptions(UploadOptions):
    source: Source | None = Field(
        default=None,
        description="On confirmation, this becomes the source of a dataset with no items.",
    )


class UploadForm(UploadOptions):
    preview: bool = Field(default=False, description="Nothing is imported until it is confirmed.")
    folder: _OptionText = Field(
        default="",
        description="The folder that this request's file names start from. It may give a split "
        "or a class, and is no part of an item's name.",
    )
    more: bool = Field(default=False, description="More files follow, at `/uploads/{id}/files`.")


class Rejection(Schema):
    file: str
    reason: str


class UploadNote(Schema):
    file: str
    note: str


class UploadView(Schema):
    id: int
    dataset_id: int
    state: UploadState
    failure: str | None
    total: int | None = Field(description="The items found, once they have been counted.")
    use: UploadUse = Field(serialization_alias="as")
    imported: int = Field(description="The new items, or those that got proposals or new shapes.")
    unchanged: int = Field(description="Items that the dataset already had, or that stay the same.")
    cost: ShapeChange | None = Field(description="What its replacements have done, in sum.")
    rejected: list[Rejection]
    notes: list[UploadNote] = Field(description="What was left out of an item, or changed.")


class PreviewView(Schema):
    dataset_id: int
    state: UploadState
    failure: str | None
    files: int
    options: PreviewOptions
    preview: Preview | None = Field(description="It fills in while the state is `previewing`.")


class ReplacedItem(Schema):
    item_id: int
    name: str
    file: str
    change: ShapeChange
