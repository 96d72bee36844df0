"""The scale of an item: the real size of a pixel."""

from typing import Annotated, NamedTuple, Protocol

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter, ValidationError

from midrib.errors import InputError

PixelSize = Annotated[float, Field(ge=1e-9, le=1e9, description="A pixel's side, in `unit`.")]
Unit = Annotated[
    str,
    StringConstraints(strip_whitespace=True, pattern=r"^\s*[A-Za-z\xb5\xc5\u03bc]{1,16}\s*$"),
    Field(description="Letters, such as mm or \xb5m."),
]


class Scale(NamedTuple):
    pixel_size: float = 1
    unit: str = "px"

    def of(self, pixels: float) -> float:
        """Convert a length in pixels to the unit, to six significant figures."""
        return float(f"{pixels * self.pixel_size:.6g}")

    def __str__(self) -> str:
        return f"{self.pixel_size:.10g} {self.unit}"


class StatedScale(BaseModel):
    """A scale in a manifest."""

    pixel_size: PixelSize
    unit: Unit


class HasScale(Protocol):
    @property
    def pixel_size(self) -> float | None: ...
    @property
    def unit(self) -> str: ...


def scale_of(item: HasScale, dataset: HasScale) -> Scale:
    """Return the item's own scale, or else the dataset's."""
    scales = (
        Scale(source.pixel_size, source.unit) for source in (item, dataset) if source.pixel_size
    )
    return next(scales, Scale())


def parse_scale(pixel_size: float | None, unit: str | None) -> Scale | None:
    """Validate a scale that a person gave. Return None if neither value is given."""
    if pixel_size is None and unit in (None, "px"):
        return None
    if unit == "px" and pixel_size != 1:
        raise InputError("A pixel size needs a unit other than px, such as mm.")
    if pixel_size is None or unit is None:
        raise InputError("A pixel size and its unit go together, such as 0.02 and mm.")
    try:
        return Scale(*_SCALE_FIELDS.validate_python((pixel_size, unit)))
    except ValidationError as error:
        raise InputError(
            "A pixel size is from 1e-9 to 1e9, and its unit a word of up to 16 letters."
        ) from error


_SCALE_FIELDS = TypeAdapter(tuple[PixelSize, Unit])
