"""Reads the size of a pixel from a picture file: ImageJ's or OME's calibration, or a plain dpi."""

import io
import re
from math import isclose, isfinite
from typing import Any, NamedTuple

import tifffile
from PIL import ExifTags

from midrib.errors import InputError
from midrib.formats.files.documents import parse_xml
from midrib.formats.files.pictures import is_tiff, open_header, translate_decoder_errors
from midrib.formats.gt.length_units import CENTIMETRE, INCH, MICROMETRE, LengthUnit, length_unit

_MILLIMETRE = LengthUnit("mm", 1e3)
_NO_UNIT = ("", "pixel", "pixels", "px", "reference frame")
# Programs write these when they know no better, and converters pass them on as a calibration.
_DEFAULT_DPI = (1, 72, 96)
_OME_DEFAULT_UNIT = "µm"
# No program writes these units of resolution by default, so they state a calibration.
_FINE_UNITS: dict[int, str] = {tifffile.RESUNIT.MILLIMETER: "mm", tifffile.RESUNIT.MICROMETER: "um"}


class PixelSpacing(NamedTuple):
    """The distances between the pixels of a picture as it is stored, before any turn."""

    x: float
    y: float
    z: float | None
    unit: LengthUnit

    @property
    def is_default(self) -> bool:
        dpi = INCH.micrometres / (self.x * self.unit.micrometres)
        return any(isclose(dpi, default, rel_tol=3e-4) for default in _DEFAULT_DPI)


class TiffCalibration(NamedTuple):
    spacing: PixelSpacing
    size: tuple[int, int]  # the width and height of the pages that it is for


def tiff_calibrations(data: bytes) -> list[TiffCalibration]:
    """Return one for each calibrated image in the file. Only an OME-TIFF can have several.

    Raises `InputError` if the file states a calibration that cannot be used.
    """
    if not is_tiff(data):
        return []
    with translate_decoder_errors(), tifffile.TiffFile(io.BytesIO(data)) as file:
        page, ome, imagej = file.pages.first, file.ome_metadata, file.imagej_metadata
        if ome and (found := _from_ome(ome)):
            return [each for each in found if not each.spacing.is_default]
        spacing = _from_imagej(imagej or {}, page)
    # ImageJ passes a dpi on in inches or centimetres. Any other unit was chosen by a person.
    if not spacing or (spacing.unit in (INCH, CENTIMETRE) and spacing.is_default):
        return []
    return [TiffCalibration(spacing, (page.imagewidth, page.imagelength))]


def dpi_spacing(data: bytes) -> PixelSpacing | None:
    """Return what the file's dpi says. That is true of a scan, but seldom of other pictures."""
    try:
        with translate_decoder_errors():
            header = open_header(data)
            x, y = (_positive(dots) for dots in header.info.get("dpi", (1, 1)))
            exif = header.getexif() if header.format in ("JPEG", "MPO") else None
            if exif and ExifTags.Base.FocalLength in exif.get_ifd(ExifTags.IFD.Exif):
                return None  # a camera knows nothing of its subject's size
    except InputError:
        return None
    if header.format in ("PNG", "BMP"):  # they keep whole dots a metre, so 300 dpi is 299.9994
        x, y = (round(dots) if abs(dots - round(dots)) < 0.0254 else dots for dots in (x, y))
    if min(x, y) < 1:
        return None
    unit = _MILLIMETRE if x < 10_000 else MICROMETRE
    inch = INCH.micrometres / unit.micrometres
    spacing = PixelSpacing(inch / x, inch / y, None, unit)
    return None if spacing.is_default else spacing


def _from_ome(xml: str) -> list[TiffCalibration]:
    found = []
    for pixels in parse_xml(xml.encode()).iterfind("{*}Image/{*}Pixels"):
        sizes = [pixels.get(f"PhysicalSize{axis}") for axis in "XYZ"]
        units = [pixels.get(f"PhysicalSize{axis}Unit", _OME_DEFAULT_UNIT) for axis in "XYZ"]
        if sizes[0] is None:
            sizes[0], units[0] = sizes[1], units[1]
        if spacing := _spacing(sizes, units):
            size = int(pixels.get("SizeX", 0)), int(pixels.get("SizeY", 0))
            found.append(TiffCalibration(spacing, size))
    return found


def _from_imagej(metadata: dict[str, Any], page: tifffile.TiffPage) -> PixelSpacing | None:
    """Follows ImageJ's `FileOpener`: the description has the units, and the tags have x and y."""
    unit = metadata.get("unit") or _FINE_UNITS.get(page.resolutionunit, "")
    units = [_unescaped(metadata.get(key, unit)) for key in ("unit", "yunit", "zunit")]
    if units[0].casefold() in _NO_UNIT:
        return None
    is_in_cm = unit == "um" and page.resolutionunit == tifffile.RESUNIT.CENTIMETER
    factor = CENTIMETRE.micrometres if is_in_cm else 1
    x, y = (factor / _positive(dots) for dots in page.resolution)
    # ImageJ leaves a stack's spacing out if it is 1.
    z = metadata.get("spacing", 1 if metadata.get("slices", 1) > 1 else None)
    return _spacing([x, y, z], units)


def _unescaped(word: object) -> str:
    """The description is a Java properties file. Its µ is an escape, which scripts may double."""
    return re.sub(r"\\+u([0-9A-Fa-f]{4})", lambda found: chr(int(found[1], 16)), str(word))


def _spacing(sizes: list[Any], words: list[str]) -> PixelSpacing | None:
    """Both lists are for x, y and z. The result is in the unit of x."""
    if sizes[0] is None or words[0].casefold() in _NO_UNIT:
        return None
    unit, x = _unit(words[0]), _positive(sizes[0])

    def in_unit(size: Any, word: str) -> float:
        return _positive(size) * _unit(word).micrometres / unit.micrometres

    y = x if sizes[1] is None else in_unit(sizes[1], words[1])
    try:
        z = in_unit(str(sizes[2]).removeprefix("-"), words[2])  # a stack may be taken downwards
    except InputError:
        z = None  # a flat picture often has none, or 0
    return PixelSpacing(x, y, z, unit)


def _unit(word: str) -> LengthUnit:
    if unit := length_unit(word):
        return unit
    raise InputError(f"{word[:20]!r} is not a known unit of length.")


def _positive(value: Any) -> float:
    try:
        if isfinite(number := float(value)) and number > 0:
            return number
    except ValueError:
        pass
    raise InputError(f"{str(value)[:20]!r} is not a positive number.")
