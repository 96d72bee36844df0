"""Shapes as run lengths: people's outlines, a model's proposals, and the prompts for a model."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, FiniteFloat, model_validator

from midrib.formats.files.rle import Rle

# The general model for objects, the dataset's own model, or a manager's files
ProposalMaker = Literal["general", "dataset", "upload"]

_PromptCoordinate = Annotated[FiniteFloat, Field(ge=-1e6, le=1e6)]
_PromptPoints = Annotated[list[tuple[_PromptCoordinate, _PromptCoordinate]], Field(max_length=64)]


class Outline(BaseModel):
    label: str
    shape: Rle
    skeleton: Rle | None = None
    # The pixels whose width a person drew, and the picture did not give.
    drawn: Rle | None = Field(default=None, exclude_if=lambda drawn: drawn is None)


class Outlines(BaseModel):
    """The targets of an annotation that is not a picture. The server stores this in its place."""

    format_version: Literal[1] = 1
    targets: list[Outline]
    # By an imported target's position, its `NetworkRecord`. That class would load numpy.
    networks: dict[int, dict[str, Any]] = Field(default={}, exclude_if=lambda found: not found)
    # False for imported ones, and for an earlier version's, in which people could only draw.
    marks_drawn: bool = Field(default=False, exclude_if=lambda marks: not marks)


def read_outlines(data: bytes) -> Outlines:
    return Outlines.model_validate_json(data)


class Proposal(BaseModel):
    label: str
    score: float = Field(description="The model's confidence, from 0 to 1.")
    shape: Rle
    drawn: Rle | None = Field(
        default=None,
        exclude_if=lambda drawn: drawn is None,
        description="As in an outline. A model that learned from drawn widths only repeats them.",
    )


class Proposals(BaseModel):
    format_version: Literal[1] = 1
    proposals: list[Proposal]
    made_by: ProposalMaker = "general"
    model_id: int | None = None  # of the dataset's model, if that made them


def read_proposals(data: bytes) -> Proposals:
    return Proposals.model_validate_json(data)


class Prompt(BaseModel):
    """Points and a box that tell a segmentation model which object is meant."""

    inside: _PromptPoints = []
    outside: _PromptPoints = []
    box: (
        tuple[_PromptCoordinate, _PromptCoordinate, _PromptCoordinate, _PromptCoordinate] | None
    ) = Field(default=None, description="Left, top, right and bottom.")

    @model_validator(mode="after")
    def _names_an_object(self) -> Self:
        if not (self.inside or self.box):
            raise ValueError("Give a point inside the object, or a box round it.")
        return self
