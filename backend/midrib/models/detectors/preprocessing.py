"""Converts pictures and shapes to the input that the architectures take."""

from typing import NamedTuple

import numpy as np

from midrib.choices import ModelName
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.pictures import photograph_pixels
from midrib.formats.importing.pixels.masks import read_shape
from midrib.formats.importing.stack_reading import plain_photograph
from midrib.formats.stored.model_card import MODELS
from midrib.skeleton.arrays import Bytes, Mask
from midrib.skeleton.shapes.cleaning import clean_shape

# The colour with which a photograph or a shape is padded.
PADDING_COLOURS = {"image": (124, 116, 104), "shape": (0, 0, 0)}


def as_picture(shape: Mask) -> Bytes:
    return np.repeat(shape[..., None], 3, axis=2) * np.uint8(255)


class InputPicture(NamedTuple):
    pixels: Bytes  # H x W x 3
    file: bytes  # a plain picture file that shows the same
    notes: list[str]


def read_input(entry: FileEntry, model: ModelName, channel: int | None = None) -> InputPicture:
    """Reads a photograph, or a shape. A shape is cleaned as `midrib skeletonize` cleans it."""
    data, notes = entry.read(), list[str]()
    if MODELS[model].reads == "image":
        data = plain_photograph(data, channel, notes)
        return InputPicture(photograph_pixels(data), data, notes)
    if channel:
        raise InputError("This model reads shapes, so it takes no --channel.")
    return InputPicture(as_picture(clean_shape(read_shape(data), "small").shape), data, notes)
