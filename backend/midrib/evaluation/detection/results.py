"""A detector's scores, as the command prints them and the server stores them."""

from pydantic import BaseModel, ConfigDict, Field

from midrib.choices import Grouping


class CurvePoint(BaseModel):
    threshold: float
    precision: float
    recall: float
    f1: float


class Refused(BaseModel):
    file: str
    reason: str


class Scores(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    f1: float | None = Field(
        default=None,
        description="The F1 at the one threshold that is best for the whole dataset (ODS).",
    )
    precision: float | None = None
    recall: float | None = None
    threshold: float | None = None
    aep: float | None = Field(
        default=None,
        description="In pixels, from detected to true. A picture with no usable prediction "
        "counts as its diagonal.",
    )
    aep_reverse: float | None = None
    images: int
    missing: list[str]
    empty: list[str]
    refused: list[Refused]
    unmatched: list[str] = Field(
        default=[], description="The predictions whose names match no truth."
    )
    notes: list[str] = Field(default=[], description="Notes on how the files were paired and read.")
    curve: list[CurvePoint] = []


class GroupScores(BaseModel):
    """The scores on the targets of one label or size, for one of the two metrics."""

    targets: int
    f1: float | None = None
    precision: float | None = None
    recall: float | None = None
    true_pixels: int | None = None
    found_pixels: int | None = None
    wrong_pixels: int | None = None
    aep: float | None = None
    aep_reverse: float | None = None


class Breakdown(BaseModel):
    by: Grouping
    groups: dict[str, GroupScores]
    background_pixels: int  # the detections that belong to no target
