"""Converts pictures and shapes to the input that the architectures take."""

import numpy as np

from midrib.choices import ModelName
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.importing.pixels.masks import read_shape
from midrib.formats.importing.stack_reading import read_photograph
from midrib.formats.stored.model_card import MODELS
from midrib.skeleton.arrays import Bytes, Mask
from midrib.skeleton.shapes.cleaning import clean_shape

# The colour with which a photograph or a shape is padded.
PADDING_COLOURS = {"image": (124, 116, 104), "shape": (0, 0, 0)}


def as_picture(shape: Mask) -> Bytes:
    return np.repeat(shape[..., None], 3, axis=2) * np.uint8(255)


def read_input(entry: FileEntry, model: ModelName) -> Bytes:
    """Reads a photograph, or a shape. A shape is cleaned as `midrib skeletonize` cleans it."""
    if MODELS[model].reads == "shape":
        return as_picture(clean_shape(read_shape(entry.read()), "small").shape)
    return np.asarray(read_photograph(entry.read()))
