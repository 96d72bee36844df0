"""Reads the masks of which a single threshold, or the alpha channel, would lose a part."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from midrib.errors import AmbiguityError
from midrib.formats.importing.pixels.alpha import has_complement_as_alpha, hidden_strokes
from midrib.formats.importing.pixels.graded_maps import graded_shape
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.pixels.mask_values import (
    PictureValues,
    border_of,
    is_label_map,
    threshold_halfway,
)
from midrib.formats.importing.pixels.soft_strokes import soft_strokes
from midrib.skeleton.arrays import Mask

_WORTH_ASKING = 0.02  # of the strokes; less that is lost gets a note


def without_complement(pixels: PictureValues, *, is_network: bool) -> PictureValues:
    """Drops an alpha channel that is the background's probability, beside the object's as grey.

    A black shape on transparent white has the same two channels, but leaves the border clear.
    """
    if pixels.opaque is None or border_of(pixels.opaque).mean() <= (0.5 if is_network else 0.95):
        return pixels
    if has_complement_as_alpha(pixels):
        return PictureValues(Image.fromarray(pixels.colours))
    return pixels


@dataclass(frozen=True)
class WholeShapeReader:
    rules: MaskRules
    notes: list[str]

    def read(self, pixels: PictureValues) -> Mask | None:
        """Returns None for a mask that the usual rules read with no loss."""
        if self.rules.masks == "labels":
            return None
        if pixels.opaque is not None:
            return self._with_hidden_strokes(pixels, pixels.opaque)
        if len(pixels.distinct) <= 2:
            return None
        if self.rules.foreground != "dark" and (
            (shape := graded_shape(pixels, is_network=self.rules.is_network)) is not None
        ):
            self.notes.append(
                "Its values are read as radii or distances, so all that is above its lowest "
                "value is the shape. Widths are measured on that shape."
            )
            return shape
        return self._soft_strokes(pixels)

    def _with_hidden_strokes(self, pixels: PictureValues, opaque: Mask) -> Mask | None:
        if self.rules.masks == "all":
            visible = np.asarray(pixels.alpha) > 0.2 * np.asarray(pixels.alpha).max()
            return np.asarray(visible | opaque | hidden_strokes(pixels))
        if self.rules.is_network and self.rules.may_ask and hidden_strokes(pixels).any():
            raise AmbiguityError(
                "Some of its strokes lie under its transparency. --masks all keeps them, and "
                "--masks binary keeps only what is opaque.",
                {"masks": "all"},
                {"masks": "binary"},
            )
        return None

    def _soft_strokes(self, pixels: PictureValues) -> Mask | None:
        is_grey = pixels.colours.ndim == 2
        if is_grey and not (self.rules.is_network or self.rules.masks == "all"):
            return None
        if is_label_map(pixels) or not (strokes := soft_strokes(pixels)):
            return None
        if self.rules.masks == "all":
            return strokes.shape
        if self.rules.may_ask and not strokes.is_drawn:
            return None  # It may be a photograph.
        if strokes.has_several_hues and self.rules.masks == "binary":
            self.notes.append("Its colours are read as one shape.")
            return strokes.shape
        light = threshold_halfway(pixels).light
        lost = strokes.share_outside(~light if light[~strokes.shape].mean() > 0.5 else light)
        if not lost or not (self.rules.is_network or strokes.has_several_hues):
            return None
        # A model's probability under 0.5 says that there is no stroke.
        is_probability = pixels.picture.mode == "F" and pixels.distinct[-1] <= 1
        if strokes.has_several_hues:
            raise AmbiguityError(
                "It has strokes of several colours, with soft or noisy edges. --masks binary makes "
                "them one shape.",
                {"masks": "binary"},
            )
        if self.rules.may_ask and lost > _WORTH_ASKING and not is_probability:
            raise AmbiguityError(
                "Some of its strokes are less than half as strong as the others. --masks all "
                "keeps them, and --masks binary leaves them out.",
                {"masks": "all"},
                {"masks": "binary"},
            )
        self.notes.append("Its faint strokes may be left out. --masks all keeps them.")
        return None
