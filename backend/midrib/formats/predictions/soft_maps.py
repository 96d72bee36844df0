"""Tells a soft map from a mask or a label map, and reads its values as probabilities."""

import numpy as np
from PIL import Image
from scipy.special import expit

from midrib.choices import Foreground
from midrib.errors import InputError
from midrib.formats.importing.pixels.alpha import without_margin
from midrib.formats.importing.pixels.mask_values import (
    CLASS_NUMBER_LIMIT,
    PictureValues,
    border_of,
    dilated,
    is_stepped,
    threshold_halfway,
)
from midrib.skeleton.arrays import Singles

_OVERSHOOT = 0.25  # resizing a map takes some of its values past 0 and 1
_FEW_VALUES = 8
_NEARLY_ALL = 0.9


def probabilities_in(
    picture: Image.Image, foreground: Foreground, notes: list[str]
) -> Singles | None:
    """Returns None if the picture is no soft map, and so is for the readers of masks."""
    pixels = without_margin(PictureValues(picture))
    if not _is_soft(pixels):
        return None
    values = pixels.colours.astype(np.float32)
    low, high = float(values.min()), float(values.max())
    if low < -_OVERSHOOT:
        notes.append("It has values below 0, so they are read as logits.")
        values = expit(values)
    elif picture.mode != "F" or high > 1 + _OVERSHOOT:
        values /= 255 if high < 256 and not picture.mode.startswith("I;16") else 2**16 - 1
    if (np.abs(values - 0.5) < 0.2).mean() > 0.5:
        raise InputError("It looks like a photograph, and not like a mask or a soft map.")
    if foreground == "auto" and (border_of(values) > 0.5).mean() > 0.5:
        foreground = "dark"
        notes.append(
            "It is read as dark on light, because most of its border is light. "
            "--foreground light takes the other."
        )
    probabilities: Singles = (1 - values if foreground == "dark" else values).clip(0, 1)
    return probabilities


def _is_soft(pixels: PictureValues) -> bool:
    if pixels.opaque is not None or pixels.colours.ndim == 3 or len(pixels.distinct) <= 2:
        return False
    values = pixels.colours
    if values.dtype.kind == "f" and (values % 1).any():
        return True
    if pixels.is_lossy:  # a plain mask has noise only at its edges
        return bool(np.ptp(values) >= 16 and threshold_halfway(pixels).loses_some)
    if values.max() < CLASS_NUMBER_LIMIT and len(pixels.distinct) > _FEW_VALUES:
        # Such low values pass for class numbers, unless they have to show that they form areas.
        pixels = PictureValues(Image.fromarray(values.astype(np.float32) * CLASS_NUMBER_LIMIT))
    return not pixels.is_label_map or is_stepped(pixels) or _is_saturated(pixels)


def _is_saturated(pixels: PictureValues) -> bool:
    """A very sure model leaves black and white, with a few other values along their edge."""
    values, high = pixels.colours, pixels.colours.max()
    if not any(_NEARLY_ALL * top <= high <= top for top in (255, 2**16 - 1)):
        return False
    light = values > high / 2
    is_on_edge = dilated(light, 2) & dilated(~light, 2)
    return bool(is_on_edge[(values > values.min()) & (values < high)].mean() > _NEARLY_ALL)
