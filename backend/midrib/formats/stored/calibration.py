"""The scale that an item's files state, as it is stored with the item."""

from typing import Any, Literal, Self

from midrib.formats.gt.scale import Scale, StatedScale

CALIBRATION = "calibration"  # its role among an item's files

ScaleOrigin = Literal["picture", "mask", "tracing", "dpi", "gt_folder"]


class Calibration(StatedScale):
    format_version: Literal[1] = 1
    origin: ScaleOrigin
    z_spacing: float | None = None  # between the slices of a stack, in `unit`

    @classmethod
    def of(cls, scale: Scale, origin: ScaleOrigin, **more: Any) -> Self:
        return cls(**scale.as_fields(), origin=origin, **more)

    def encode(self) -> bytes:
        return self.model_dump_json().encode()


def read_calibration(data: bytes) -> Calibration:
    return Calibration.model_validate_json(data)
