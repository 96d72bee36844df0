"""Reads predicted and true skeletons from pictures or arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from scipy import ndimage

from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.pictures import DEEP_GREY, encode_png, open_picture
from midrib.formats.gt.reader import GtItem
from midrib.formats.importing.annotations.matlab import maps_in
from midrib.formats.importing.pixels.alpha import without_margin
from midrib.formats.importing.pixels.array_files import holds_arrays, read_arrays
from midrib.formats.importing.pixels.mask_values import PictureValues
from midrib.formats.importing.pixels.masks import regions_in
from midrib.formats.importing.pixels.pages import pages_of
from midrib.skeleton.arrays import Bytes, Mask

Detection = NDArray[Any]  # booleans, or floats if it is soft

_HUE_TOLERANCE = 40  # out of 255, and more than JPEG changes a hue
_WIDEST_LINE = 5  # pixels
_SHOWS, _SHAPE = "Midrib map", "shape"  # the key and the value of a text in a PNG


def encode_shape_map(soft: Bytes) -> bytes:
    """Returns a PNG that says that it is a soft map of a shape, and not of a skeleton."""
    (text := PngInfo()).add_text(_SHOWS, _SHAPE)
    return encode_png(Image.fromarray(soft), text)


@dataclass(frozen=True)
class MapPair:
    name: str
    predictions: list[FileEntry]  # more than one is an error
    truths: list[FileEntry]
    variable: str = ""  # the array to read, if a file has several
    ignore: FileEntry | None = None  # where nothing counts
    item: GtItem | None = None  # if the truth is a GT folder

    def with_prediction(self, png: bytes) -> "MapPair":
        return replace(self, predictions=[FileEntry.of(f"{self.name}.png", png)])

    def read_truths(self, notes: list[str]) -> list[Mask]:
        """Return a skeleton for each person who drew one."""
        truths = []
        for picture in _read(self.truths, self.variable):
            regions = regions_in(picture, "line")
            truths.append(line := regions.union(picture.size))
            notes += regions.notes
            if ndimage.minimum_filter(line, _WIDEST_LINE + 1).any():
                notes.append(f"It is over {_WIDEST_LINE} pixels thick in places. Is it a skeleton?")
        return truths

    def read_detection(self, size: tuple[int, ...], thin: Callable[[Mask], Mask]) -> Detection:
        """A map of a shape is flat on a wide strand and has no ridge there, so it is thinned."""
        picture, *others = _read(self.predictions, self.variable)
        if others:
            raise InputError("It holds several maps, and a prediction is one.")
        if picture.size != size[::-1]:
            predicted, true = (" x ".join(map(str, shape)) for shape in (picture.size, size[::-1]))
            raise InputError(f"It is {predicted} pixels, and its truth is {true}.")
        values, top = _strengths(picture)
        if not np.isfinite(values).all() or values.min() < 0:
            raise InputError("It has values that are negative or not numbers. Save probabilities.")
        if picture.info.get(_SHOWS) == _SHAPE:
            return thin(values > top / 2)
        if ((values == values.min()) | (values == values.max())).all():
            return regions_in(picture, "line").union(picture.size)
        if np.median(values) > (float(values.min()) + float(values.max())) / 2:
            raise InputError(
                "It is nearly all light. Invert it, since a soft map has a dark background."
            )
        soft: Detection = np.divide(values, top, dtype=np.float64)
        return soft


def _read(entries: Sequence[FileEntry], variable: str) -> list[Image.Image]:
    entry, *others = entries
    if others:
        raise InputError(f"{others[0].path} stands for the same picture. Keep one of them.")
    if holds_arrays(data := entry.read()):
        arrays = read_arrays(data)
        # A file of one array is read whatever that is called.
        maps = maps_in(arrays, variable if len(arrays) > 1 else "")
        return [Image.fromarray(array.astype(np.float32)) for array in maps]
    if len(pages := pages_of(data)) > 1:
        raise InputError(f"It has {len(pages)} pages. Save each as a file of its own.")
    return [open_picture(pages[0]())]


def _strengths(picture: Image.Image) -> tuple[NDArray[Any], int]:
    """Return the map's values in the file's own type of number, and the value that means 1."""
    if picture.mode in DEEP_GREY:
        return np.asarray(picture), 1 if picture.mode == "F" else 2**16 - 1
    pixels = without_margin(PictureValues(picture))
    if pixels.opaque is not None:
        return np.asarray(pixels.alpha), 255
    if pixels.colours.ndim == 3 and len(pixels.distinct) > 2 and not _has_one_hue(pixels):
        raise InputError(
            "It is in colours, as a heat map or an overlay is, and those do not give its values. "
            "Save the map itself, in grey."
        )
    return pixels.brightness, 255


def _has_one_hue(pixels: PictureValues) -> bool:
    """Whether all its colours lie on the line from its darkest to its lightest."""
    colours, brightness = (
        pixels.colours.reshape(-1, 3).astype(np.float32),
        pixels.brightness.ravel(),
    )
    dark, light = colours[brightness.argmin()], colours[brightness.argmax()]
    shares = (brightness - brightness.min()) / max(int(np.ptp(brightness)), 1)
    deviation = np.abs(colours - dark - shares[:, None] * (light - dark)).max(axis=1)
    return bool((deviation > _HUE_TOLERANCE).sum() <= 0.01 * (shares > 0.1).sum())
