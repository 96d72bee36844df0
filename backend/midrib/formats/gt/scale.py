"""The scale of an item: the real size of a pixel."""

from decimal import Decimal
from math import isclose
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter, ValidationError

from midrib.errors import InputError
from midrib.formats.gt.length_units import micrometres_per

PixelSize = Annotated[float, Field(ge=1e-9, le=1e9, description="A pixel's width, in `unit`.")]
PixelHeight = Annotated[
    float, Field(ge=1e-9, le=1e9, description="A pixel's height, in `unit`, if it is not square.")
]
Unit = Annotated[
    str,
    StringConstraints(strip_whitespace=True, pattern=r"^\s*[A-Za-z\xb5\xc5\u03bc]{1,16}\s*$"),
    Field(description="Letters, such as mm or \xb5m."),
]


ScaleSource = Literal["item", "dataset", "file", "none"]

# Programs round a size differently: SmartRoot keeps 300 dpi as 118.11 pixels per cm.
_TOLERANCE = 1e-4


class Scale(NamedTuple):
    pixel_size: float = 1  # a pixel's width
    unit: str = "px"
    aspect: float = 1  # a pixel's height over its width

    @property
    def pixel_height(self) -> float | None:
        """None for a square pixel."""
        return None if self.aspect == 1 else float(f"{self.pixel_size * self.aspect:.10g}")

    def of(self, pixels: float) -> float:
        """Convert a length in pixel widths to the unit, to six significant figures."""
        return float(f"{pixels * self.pixel_size:.6g}")

    def as_fields(self) -> dict[str, Any]:
        """Return the fields that state it in a file. Only an oblong pixel has `pixel_height`."""
        height = {"pixel_height": self.pixel_height} if self.pixel_height else {}
        return {"pixel_size": self.pixel_size, **height, "unit": self.unit}

    def agrees_with(self, other: "Scale", tolerance: float = _TOLERANCE) -> bool:
        """Say whether both give a pixel the same real size, whatever their units."""
        factor, other_factor = micrometres_per(self.unit), micrometres_per(other.unit)
        if not (factor and other_factor):
            if self.unit != other.unit:
                return False
            factor = other_factor = 1
        pairs = (
            (self.pixel_size * factor, other.pixel_size * other_factor),
            (self.aspect, other.aspect),
        )
        return all(isclose(*pair, rel_tol=tolerance) for pair in pairs)

    def __str__(self) -> str:
        """For people, with four significant digits. Files get `as_fields`."""
        sides = filter(None, (self.pixel_size, self.pixel_height))
        size = " x ".join(f"{Decimal(f'{side:.4g}'):f}" for side in sides)
        return f"{size} {'µm' if self.unit == 'um' else self.unit}"


class ChosenScale(NamedTuple):
    scale: Scale
    source: ScaleSource
    note: str | None = None  # if the item's files state another scale


def choose_scale(item: Scale | None, dataset: Scale | None, stated: Scale | None) -> ChosenScale:
    """Decide an item's scale, for the server and for every command.

    What a person set for the `item` wins, then what they set for the `dataset` or the command,
    then what the item's files have `stated`.
    """
    if (given := item or dataset) is None:
        return ChosenScale(stated, "file") if stated else ChosenScale(Scale(), "none")
    note = None
    if stated and not stated.agrees_with(given) and str(stated) != str(given):
        note = f"Its file states a pixel size of {stated}. The size that was set, {given}, is used."
    return ChosenScale(given, "item" if item else "dataset", note)


class StatedScale(BaseModel):
    """A scale in a manifest."""

    pixel_size: PixelSize
    pixel_height: PixelHeight | None = None
    unit: Unit
    set_for_item: bool = False  # by a person, so that it comes before a dataset's size

    @property
    def scale(self) -> Scale:
        return Scale(
            self.pixel_size, self.unit, (self.pixel_height or self.pixel_size) / self.pixel_size
        )


def parse_scale(
    pixel_size: float | None, unit: str | None, pixel_height: float | None = None
) -> Scale | None:
    """Validate a scale that a person or a file gave. Return None if no value is given."""
    if pixel_size is None and pixel_height is not None:
        raise InputError("A pixel height needs a pixel size, which is the pixel's width.")
    if pixel_size is None and unit in (None, "px"):
        return None
    if unit == "px" and (pixel_size != 1 or pixel_height not in (None, 1)):
        raise InputError("A pixel size needs a unit other than px, such as mm.")
    if pixel_size is None or unit is None:
        raise InputError("A pixel size and its unit go together, such as 0.02 and mm.")
    try:
        width, unit, height = _SCALE_FIELDS.validate_python((pixel_size, unit, pixel_height))
    except ValidationError as error:
        raise InputError(
            "A pixel size is from 1e-9 to 1e9, and its unit a word of up to 16 letters."
        ) from error
    return Scale(width, unit, (height or width) / width)


_SCALE_FIELDS = TypeAdapter(tuple[PixelSize, Unit, PixelHeight | None])
