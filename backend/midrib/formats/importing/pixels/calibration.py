"""Works out the scale that a sample's pictures state, in the pixels of its upright picture.

A page that is encoded again loses its tags. So an item keeps the result among its files.
"""

from collections.abc import Iterator
from typing import NamedTuple

from midrib.errors import InputError
from midrib.formats.files.pictures import orientation_of
from midrib.formats.gt.scale import Scale, parse_scale
from midrib.formats.importing.annotations.orientation import ORIENTATION, upright_size
from midrib.formats.importing.pixels.pixel_spacing import (
    PixelSpacing,
    dpi_spacing,
    tiff_calibrations,
)
from midrib.formats.importing.pixels.stacks import read_stack
from midrib.formats.importing.samples import SampleFiles, mask_role, masks_in
from midrib.formats.stored.calibration import (
    CALIBRATION,
    Calibration,
    ScaleOrigin,
    read_calibration,
)
from midrib.skeleton.arrays import Size


def calibration_in(files: SampleFiles) -> Calibration | None:
    return read_calibration(files[CALIBRATION]) if CALIBRATION in files else None


def picture_roles(files: SampleFiles) -> list[str]:
    """Return the roles of the files that can be calibrated TIFFs, in their order of precedence."""
    masks = map(mask_role, range(len(masks_in(files))))
    return [role for role in ("picture", *masks, "classes", "skeleton") if role in files]


class _Found(NamedTuple):
    role: str
    calibration: Calibration


class SampleCalibration:
    """Reads the tags of a sample's original files once, and applies them to each of its pages."""

    def __init__(self, originals: SampleFiles, notes: list[str]) -> None:
        self._originals = {role: originals[role] for role in picture_roles(originals)}
        self._tiffs = {}
        for role, data in self._originals.items():
            try:
                self._tiffs[role] = tiff_calibrations(data)
            except InputError as error:
                notes.append(f"The calibration of its {_name_of(role)} is left out. {error}")

    def stated(self, page: SampleFiles, notes: list[str]) -> Calibration | None:
        """Return the picture's calibration, or else that of its first calibrated mask."""
        found = list(self._calibrations(page, notes))
        for role, other in found[1:]:
            if not other.scale.agrees_with(found[0].calibration.scale, tolerance=0.01):
                notes.append(
                    f"Its {_name_of(found[0].role)} states a pixel size of "
                    f"{found[0].calibration.scale}, which is used. "
                    f"By its {_name_of(role)} it would be {other.scale}."
                )
        return found[0].calibration if found else None

    def by_dpi(self) -> Calibration | None:
        """A mask's dpi is that of the program that drew it, so only the picture's counts."""
        if (spacing := dpi_spacing(picture := self._originals["picture"])) is None:
            return None
        try:
            return _calibration(_turned(spacing, orientation_of(picture)), "dpi")
        except InputError:
            return None

    def _calibrations(self, page: SampleFiles, notes: list[str]) -> Iterator[_Found]:
        for role, images in self._tiffs.items():
            if not images or role not in page:
                continue
            try:
                size = upright_size(page[role])
                turn = self._turn_of(role)
                stored = size[::-1] if turn >= 5 else size
                spacings = {image.spacing for image in images if image.size == stored}
                if len({spacing._replace(z=None) for spacing in spacings}) > 1:
                    raise InputError("Its images have different pixel sizes.")
                if spacings:
                    spacing = _turned(min(spacings, key=lambda each: each.z or 0), turn)
                    spacing = spacing if role == "picture" else _on_picture(spacing, size, page)
                    yield _Found(role, _calibration(spacing, _name_of(role)))
            except InputError as error:
                notes.append(f"The calibration of its {_name_of(role)} is left out. {error}")

    def _turn_of(self, role: str) -> int:
        """A page that tifffile has decoded is as it was stored, whatever its tag says."""
        try:
            turn = orientation_of(data := self._originals[role])
            return turn if turn >= 5 and read_stack(data).first.is_turned else 1
        except InputError:
            return 1  # Pillow cannot read it, and so has not turned it


def _name_of(role: str) -> ScaleOrigin:
    return "picture" if role == "picture" else "mask"


def _turned(spacing: PixelSpacing, orientation: int) -> PixelSpacing:
    return spacing._replace(x=spacing.y, y=spacing.x) if orientation >= 5 else spacing


def _on_picture(spacing: PixelSpacing, size: Size, page: SampleFiles) -> PixelSpacing:
    """A mask is turned with its photograph, and resized to it."""
    turn = int(page.get(ORIENTATION, 1))
    spacing, (width, height) = _turned(spacing, turn), size[::-1] if turn >= 5 else size
    to_width, to_height = upright_size(page["picture"])
    across, down = width / to_width, height / to_height
    # Rounding the sides of a smaller copy must not make square pixels oblong.
    is_even = abs(to_height * across - height) <= 1
    return spacing._replace(x=spacing.x * across, y=spacing.y * (across if is_even else down))


def _calibration(spacing: PixelSpacing, origin: ScaleOrigin) -> Calibration:
    # TIFF keeps fractions, in which ImageJ's 0.3 comes back as 0.30000003.
    x, y = (float(f"{size:.7g}") for size in spacing[:2])
    scale = parse_scale(x, spacing.unit.symbol, y) or Scale()
    if scale.agrees_with(square := scale._replace(aspect=1)):
        scale = square
    return Calibration.of(scale, origin, z_spacing=spacing.z)
