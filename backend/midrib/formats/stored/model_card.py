"""A trained detector's `card.json`: what it is, what it learnt from, and how it scores."""

from collections.abc import Container, Sequence
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from midrib.choices import ModelName, Split, Structure
from midrib.formats.files.documents import parse_json, validated
from midrib.formats.gt.scale import Scale, StatedScale

CARD, WEIGHTS, CHECKPOINT = "card.json", "model.safetensors", "checkpoint.safetensors"
MIN_SIZE, MAX_SIZE = 64, 2048
DEFAULT_MINUTES = 10
THIN_STEPS_PER_EPOCH = 50  # it draws patches at random, and makes no passes over the pictures

# A colon or a slash would make timm load an architecture's definition from elsewhere.
BackboneName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$")]


class ModelDefaults(NamedTuple):
    title: str
    backbone: str | None
    size: int | None = 320
    turn: int = 15
    reads: Literal["image", "shape"] = "image"


MODELS: dict[ModelName, ModelDefaults] = {
    "midrib": ModelDefaults("Midrib", "convnext_atto"),
    "hed": ModelDefaults("HED", "vgg16"),
    "srn": ModelDefaults("SRN", "vgg16"),
    "hifi": ModelDefaults("Hi-Fi", "vgg16"),
    "deepflux": ModelDefaults("DeepFlux", "vgg16"),
    "adalsn": ModelDefaults("Ada-LSN", "inception_v3"),
    "blumnet": ModelDefaults("BlumNet", "vgg16"),
    "unet": ModelDefaults("U-Net", "resnet18", size=256, turn=180, reads="shape"),
    "thin": ModelDefaults("Thin", None, size=None, turn=180),
}


def models_for(structure: Structure, *, has_images: bool) -> list[ModelName]:
    """Return the models that suit a GT, with its default first."""
    if not has_images:
        return ["unet"]
    others: list[ModelName] = [m for m in MODELS if m != "thin" and MODELS[m].reads == "image"]
    return others if structure == "shape" else ["thin", *others]


class RunSettings(BaseModel):
    """The settings of one run."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    model: ModelName
    backbone: BackboneName | None = Field(description="The model thin has none.")
    size: int | None = Field(
        ge=MIN_SIZE, le=MAX_SIZE, description="A picture's longer side in pixels, if it is scaled."
    )
    turn: int = Field(ge=0, le=180, description="Pictures are turned by up to this many degrees.")
    minutes: float | None = Field(gt=0)
    epochs: int | None = Field(ge=1)
    seed: int = Field(ge=0, lt=2**32)

    @model_validator(mode="after")
    def _has_one_budget(self) -> Self:
        if (self.minutes is None) == (self.epochs is None):
            raise ValueError("give either minutes or epochs")
        return self

    @model_validator(mode="after")
    def _suits_the_model(self) -> Self:
        if any((value is None) != (self.model == "thin") for value in (self.backbone, self.size)):
            raise ValueError("every model has a backbone and a size, except thin")
        return self

    @property
    def title(self) -> str:
        return MODELS[self.model].title + (f" on {self.backbone}" if self.backbone else "")

    @classmethod
    def of(cls, model: ModelName, **given: str | float | None) -> Self:
        """A setting that is not given takes the model's default."""
        budget = {"minutes": None if given.get("epochs") else DEFAULT_MINUTES, "epochs": None}
        defaults = {"model": model, "seed": 0, **budget, **MODELS[model]._asdict()}
        chosen = {name: value for name, value in given.items() if value is not None}
        unused = {"backbone": None, "size": None} if model == "thin" else {}
        return validated(cls, defaults | chosen | unused, "as settings for training")


def scored_split(splits: Container[object]) -> Split | None:
    """Return the split that a model is ranked on."""
    return "test" if "test" in splits else "val" if "val" in splits else None


class TrainingData(BaseModel):
    sha256: str  # of the names, pictures and graphs that were trained on
    pictures: int
    # A `picture_key` for each, and for those of its warm start. Older cards have none.
    picture_keys: list[str] = []


class LossPoint(BaseModel):
    share: float = Field(description="The share of the budget that was used.")
    loss: float = Field(description="The mean since the point before.")


class RunProgress(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    steps: int = 0
    seconds: float = 0
    share: float = Field(
        default=0, description="The share of the budget that is used, from 0 to 1."
    )
    losses: list[LossPoint] = []


class SplitScore(BaseModel):
    images: int
    f1: float | None
    aep: float | None
    aep_reverse: float | None
    # Only `thin` has these two, as `centre_lines` scores them.
    centre_line_f1: float | None = None
    length_error: float | None = None


class TrainingSubject(BaseModel):
    """What the GT that a model trained on says of its pictures. Version 1 did not record it."""

    structure: Structure = "shape"
    strands_cross: bool = True
    scale: StatedScale | None = None  # if all its items had the same
    has_drawn_widths: bool = False  # most were not measured, so neither are those that it finds

    @classmethod
    def of(cls, structure: Structure, scales: Sequence[Scale], *, strands_cross: bool) -> Self:
        first = scales[0] if scales else Scale()
        is_shared = first != Scale() and all(scale.agrees_with(first) for scale in scales)
        scale = StatedScale(**first.as_fields()) if is_shared else None
        return cls(structure=structure, strands_cross=strands_cross, scale=scale)


class TrainingRun(BaseModel):
    """The record of a training run, as a checkpoint stores it."""

    format_version: Literal[1, 2]
    settings: RunSettings
    data: TrainingData
    progress: RunProgress


class ModelCard(TrainingRun):
    subject: TrainingSubject = TrainingSubject()
    device: str
    versions: dict[str, str]
    threshold: float = Field(gt=0, lt=1)  # at which its maps become graphs
    scores: dict[Split, SplitScore]
    scored_on: str | None = None  # a digest of the splits val and test, which may be edited later


def read_model_card(data: bytes) -> ModelCard:
    """Read the card of a model that any version has trained."""
    return validated(ModelCard, parse_json(data), "as the card of a trained model")
