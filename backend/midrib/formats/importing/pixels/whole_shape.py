"""Reads the masks of which a single threshold, or the alpha channel, would lose a part.

An item does not store whether its `masks` was only a default. So `may_ask` decides whether a mask
is refused, and never which shape it gives.
"""

from dataclasses import dataclass

import numpy as np

from midrib.choices import ONE_SHAPE
from midrib.errors import AmbiguityError
from midrib.formats.importing.pixels.alpha import hidden_strokes
from midrib.formats.importing.pixels.graded_maps import graded_shape
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.pixels.mask_values import (
    PictureValues,
    has_only_shades,
    is_stepped,
    quantize_flat_colours,
    threshold_halfway,
    void_values,
)
from midrib.formats.importing.pixels.soft_strokes import (
    SoftStrokes,
    consists_of_strokes,
    parts_outside,
    soft_strokes,
)
from midrib.skeleton.arrays import Mask

# Shares of the strokes; a smaller loss gets a note. A probability under 0.5 says that there is no
# stroke, and a model leaves some of those in every map.
_WORTH_ASKING, _WORTH_ASKING_OF_PROBABILITIES = 0.02, 0.2
_FAINT = "Some of its strokes are less than half as strong as the others."


@dataclass(frozen=True)
class WholeShapeReader:
    rules: MaskRules
    notes: list[str]

    def read(self, pixels: PictureValues) -> Mask | None:
        """Returns None for a mask that the usual rules are to read."""
        if pixels.opaque is not None:
            return self._from_alpha(pixels, pixels.opaque) if self._keeps_faint else None
        if len(pixels.distinct) <= 2:
            return None
        if pixels.is_label_map and not is_stepped(pixels):
            return self._from_label_map(pixels) if self._keeps_faint else None
        if self.rules.masks != "labels" and (shape := graded_shape(pixels, self.rules)) is not None:
            self.notes.append(
                "Its values are read as radii or distances, so all but its background is the "
                "shape. Widths are measured on that shape."
            )
            return shape
        if not self._keeps_faint and pixels.colours.ndim == 2:
            return None
        strokes = soft_strokes(pixels, self.rules.foreground)
        return self._from_strokes(pixels, strokes) if strokes else None

    @property
    def _keeps_faint(self) -> bool:
        return self.rules.masks == "all" or (self.rules.is_network and self.rules.masks != "labels")

    def _from_alpha(self, pixels: PictureValues, opaque: Mask) -> Mask | None:
        alpha, hidden = PictureValues(pixels.alpha), hidden_strokes(pixels)
        is_soft = len(alpha.distinct) > 2 and not alpha.is_label_map
        strokes = soft_strokes(alpha, "light") if is_soft else None
        visible = strokes.shape if strokes else alpha.values > alpha.distinct[0]
        if hidden.any():
            cause = "Some of its strokes lie under its transparency."
            return self._whole_or_none(visible | hidden, opaque, cause)
        return self._whole_or_none(visible, opaque, _FAINT) if strokes else None

    def _from_label_map(self, pixels: PictureValues) -> Mask | None:
        """The usual rules leave out a void, and the shades of black. Either may be strokes."""
        if pixels.colours.ndim == 3 or pixels.distinct[0] != 0:
            return None
        whole: Mask = pixels.values != 0
        if has_only_shades(pixels, is_mask=False):
            usual, cause = threshold_halfway(pixels).light, _FAINT
        elif voids := void_values(pixels, pixels.distinct):
            usual = whole & ~np.isin(pixels.values, voids)
            cause = f"Its pixels of {voids[-1]:g} may be strokes, and not void."
        else:
            return None
        lost = parts_outside(whole, usual)
        is_rim = 2 * lost.sum() <= (whole & ~usual).sum()
        has_classes = pixels.distinct[-2] < len(pixels.distinct)
        if is_rim or (has_classes and not consists_of_strokes(lost)):
            return None
        return self._whole_or_none(whole, usual, cause)

    def _from_strokes(self, pixels: PictureValues, strokes: SoftStrokes) -> Mask | None:
        rules, cut = self.rules, threshold_halfway(pixels)
        if not (strokes.is_drawn or self._keeps_faint):
            return None
        is_probability = pixels.picture.mode == "F" and pixels.distinct[-1] <= 1
        flat = quantize_flat_colours(pixels) if cut.loses_areas and not is_probability else None
        has_flat_tones = bool(flat and len(flat.distinct) > 2)  # a label map with soft edges
        if rules.may_ask and cut.loses_areas and not (strokes.is_drawn or has_flat_tones):
            return None  # It is refused as a photograph.
        halfway = ~cut.light if cut.light[~strokes.shape].mean() > 0.5 else cut.light
        if rules.masks not in ONE_SHAPE and has_flat_tones:
            return None
        if rules.masks not in ONE_SHAPE and strokes.has_several_hues:
            if not parts_outside(strokes.strong, halfway).any():
                return None
            raise AmbiguityError(
                "It has strokes of several colours, whose edges are too soft or noisy to tell them "
                "apart. --masks binary makes them one shape.",
                {"masks": "binary"},
            )
        if has_flat_tones and self._keeps_faint and parts_outside(strokes.shape, halfway).any():
            self.notes.append("Its tones are read as one shape.")
            return strokes.shape
        if strokes.has_several_hues:
            self.notes.append("Its colours are read as one shape.")
            whole = self._whole_or_none(strokes.shape, strokes.strong, _FAINT)
            return strokes.strong if whole is None else whole
        least = _WORTH_ASKING_OF_PROBABILITIES if is_probability else _WORTH_ASKING
        return self._whole_or_none(strokes.shape, halfway, _FAINT, least)

    def _whole_or_none(
        self, whole: Mask, usual: Mask, cause: str, worth_asking: float = _WORTH_ASKING
    ) -> Mask | None:
        """Returns the whole if `masks` says so and the usual reading lacks a part of it."""
        lost = np.count_nonzero(parts_outside(whole, usual)) if self._keeps_faint else 0
        if not lost:
            return None
        if self.rules.masks == "all":
            return whole
        if self.rules.may_ask and lost > worth_asking * np.count_nonzero(whole):
            raise AmbiguityError(
                f"{cause} --masks all keeps them, and --masks binary leaves them out.",
                {"masks": "all"},
                {"masks": "binary"},
            )
        self.notes.append(f"{cause} --masks all keeps them.")
        return None
