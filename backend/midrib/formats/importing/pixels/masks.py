"""Turns a picture's pixels into the regions of its targets, for every source and command."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import cv2
import numpy as np
from PIL import Image

from midrib.choices import ONE_SHAPE, Foreground
from midrib.errors import AmbiguityError, InputError
from midrib.formats.files.pictures import DEEP_GREY, open_picture
from midrib.formats.importing.pixels.alpha import (
    hides_areas,
    with_alpha_as_value,
    without_class_as_alpha,
    without_margin,
)
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.pixels.mask_values import (
    CLASS_NUMBER_LIMIT,
    VOID_COLOUR,
    PictureValues,
    border_of,
    commonest,
    has_only_shades,
    is_grainy,
    is_stepped,
    quantize_flat_colours,
    threshold_halfway,
    void_values,
)
from midrib.formats.importing.pixels.network_polarity import is_other_tone_the_network
from midrib.formats.importing.pixels.plain_background import cut_out_shape, drawn_lines
from midrib.formats.importing.pixels.rectangles import is_box, is_framed, rim_of
from midrib.formats.importing.pixels.whole_shape import WholeShapeReader
from midrib.formats.importing.samples import as_list
from midrib.limits import check_target_count
from midrib.skeleton.arrays import Mask

# A shape stands alone, a mask comes with a photograph, and a line is a skeleton.
PicturePurpose = Literal["shape", "mask", "cut-out", "line"]

_BLACK, _WHITE = 0, 0xFFFFFF
_DEFAULT_RULES = MaskRules()


@dataclass(frozen=True)
class Region:
    shape: Mask
    number: int | None = None  # in a label map
    colour: int | None = None


@dataclass
class Regions:
    found: list[Region] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    void: Mask | None = None  # the pixels that are neither a region nor background

    def union(self, size: tuple[int, int]) -> Mask:
        union = np.zeros(size[::-1], np.bool_)
        for region in self.found:
            union |= region.shape
        return union


def regions_in(
    picture: Image.Image, purpose: PicturePurpose, rules: MaskRules = _DEFAULT_RULES
) -> Regions:
    """Finds the regions. It notes what it ignores, and raises an error if it cannot decide."""
    pixels = PictureValues(picture)
    if rules.is_current and purpose in ("shape", "mask") and not rules.values:
        pixels = without_class_as_alpha(pixels, is_network=rules.is_network)
    reader = _Reader(pixels if purpose == "cut-out" else without_margin(pixels), purpose, rules)
    if reader.pixels is not pixels:
        reader.notes.append("Its transparent margin is read as background.")
    regions = Regions(reader.read(), reader.notes, reader.void)
    if not regions.found and purpose in ("shape", "cut-out"):
        raise InputError(reader.notes[-1] if reader.notes else "It shows no shape.")
    return regions


def read_shape(data: bytes, foreground: Foreground = "auto") -> Mask:
    """Reads all that a picture shows as one shape."""
    picture = open_picture(data)
    return regions_in(picture, "shape", MaskRules(foreground, "binary")).union(picture.size)


@dataclass
class _Reader:
    pixels: PictureValues
    purpose: PicturePurpose
    rules: MaskRules
    notes: list[str] = field(default_factory=list)
    void: Mask | None = None

    def read(self) -> list[Region]:
        pixels, rules = self.pixels, self.rules
        if rules.values:
            return self._regions_of_given_values()
        if self.purpose == "line":
            return [Region(drawn_lines(pixels, self.notes))]
        if rules.is_current and self.purpose != "cut-out":
            whole = WholeShapeReader(rules, self.notes).read(pixels)
            if whole is not None:
                return [Region(whole)]
        if rules.masks == "all":
            rules = self.rules = replace(rules, masks="binary")
        if pixels.opaque is not None:
            return self._from_alpha(pixels.opaque)
        is_plain = rules.foreground == "auto" and pixels.picture.mode not in DEEP_GREY
        if self.purpose == "cut-out":
            return [Region(cut_out_shape(pixels))] if is_plain else self._from_two_tones()
        if len(pixels.distinct) <= 2:
            return self._from_two_tones()
        if rules.masks != "labels" and has_only_shades(pixels, is_mask=self.purpose == "mask"):
            if pixels.is_label_map:
                self.notes.append(
                    "Its tones near black or white are read as those. "
                    "--masks labels keeps them apart."
                )
            return self._from_two_tones()
        if not pixels.is_label_map:
            return self._soft_edged()
        if rules.is_masks_implied and is_grainy(pixels):
            raise self._photograph_question()
        if rules.masks != "labels" and is_stepped(pixels):
            self.notes.append("Its greys are read as a soft edge. --masks labels keeps them apart.")
            return self._from_two_tones()
        return self._from_label_map(self._background())

    def _regions_of_given_values(self) -> list[Region]:
        pixels = self.pixels
        if len(pixels.distinct) > 2 and pixels.is_lossy:
            raise InputError("Its compression is lossy, and keeps no exact values for --values.")
        kept = [value for value in pixels.distinct if value in self.rules.values]
        if others := self._values_of_other_objects(kept):
            self.notes.append(f"Its ignore region has {self._format_values(others)}.")
            self.void = np.isin(pixels.values, others)
        if not kept:
            self.notes.append(
                f"It has none of --values. It has {self._format_values(pixels.distinct)}."
            )
        return self._regions(kept)

    def _values_of_other_objects(self, kept: list[Any]) -> list[Any]:
        """Returns the values that `values` leaves out, and that are surely not background.

        A binary mask's values tell parts apart, and a map without 0 all round it labels the
        background too, as sky or road.
        """
        pixels = self.pixels
        is_of_objects = (
            self.rules.masks not in ONE_SHAPE and commonest(border_of(pixels.values)) == 0
        )
        if is_of_objects and 0 not in kept and pixels.is_label_map:
            return [value for value in pixels.distinct if value != 0 and value not in kept]
        voids = void_values(pixels, pixels.distinct) if len(pixels.distinct) > 2 else []
        return [value for value in voids if value not in kept]

    def _from_alpha(self, opaque: Mask) -> list[Region]:
        """Reads the opaque pixels as one shape, unless colour or opacity is a label map."""
        pixels, masks, alpha = self.pixels, self.rules.masks, PictureValues(self.pixels.alpha)
        if self.purpose == "cut-out":
            return [Region(opaque)]
        is_hiding = hides_areas(pixels)
        if (len(alpha.distinct) > 2 and alpha.is_label_map and not is_stepped(alpha)) or (
            is_hiding and masks == "labels"
        ):
            labels = with_alpha_as_value(pixels)
            self.pixels = labels if labels.is_label_map else alpha
            found = self._from_label_map(self.pixels.distinct[0])
            colours = (pixels.colour_of(pixels.values[region.shape][0].item()) for region in found)
            return [
                Region(region.shape, None, colour)
                for region, colour in zip(found, colours, strict=True)
            ]
        if is_hiding:
            self.notes.append(
                "Areas under its transparency are left out. --masks labels keeps them."
            )
        if threshold_halfway(alpha).loses_some:
            self.notes.append("What is less than half opaque is left out.")
        kept = np.unique(pixels.values[opaque]).tolist()
        if len(kept) == 1:
            return self._regions(kept, opaque)
        ranks = np.where(opaque, np.searchsorted(kept, pixels.values) + 1, 0).astype(np.float32)
        ranked = PictureValues(Image.fromarray(CLASS_NUMBER_LIMIT * ranks))
        if masks == "binary" or not ranked.is_label_map:
            return [Region(opaque)]
        is_one_object = cv2.connectedComponents(opaque.view(np.uint8))[0] - 1 < len(kept)
        if self.purpose == "shape" and masks == "auto" and is_one_object:
            self.notes.append("All that is opaque is one shape. --masks labels parts its colours.")
            return [Region(opaque)]
        return self._regions(kept if 0 in kept else self._without_void(kept, opaque), opaque)

    def _from_two_tones(self) -> list[Region]:
        pixels, foreground = self.pixels, self.rules.foreground
        distinct = pixels.distinct
        if len(distinct) == 1:
            return self._from_one_tone()
        is_mask = self.purpose == "mask"
        if pixels.is_lossy and is_mask and np.ptp(pixels.colours) < 16:
            raise InputError("It holds numbers, which JPEG does not keep. Save it as PNG.")
        if len(distinct) == 2 and is_mask and pixels.colour_of(distinct[1]) == VOID_COLOUR:
            return self._from_label_map(0)
        light = threshold_halfway(pixels).light
        if not light.any():  # its colours are equally bright
            light = pixels.values != distinct[0]
        on_border = float(border_of(light).mean())
        if foreground == "auto":
            # 0 is the background of a mask that holds a number, even of a close-up.
            is_numbered = len(distinct) == 2 and distinct[0] == 0 == pixels.colour_of(0)
            if is_numbered and (
                self.rules.masks == "labels"
                or (is_mask and pixels.colour_of(distinct[1]) != _WHITE)
            ):
                if on_border > 0.5:
                    self.notes.append(
                        "Its 0 is read as background, though it is not most of the border. "
                        "--foreground dark takes the other."
                    )
                return self._regions(distinct[1:])
            foreground = "dark" if on_border > 0.5 else "light"
            may_be_mesh = self.rules.is_network and self.rules.is_current
            if may_be_mesh and is_other_tone_the_network(light ^ (on_border > 0.5)):
                foreground = "light" if foreground == "dark" else "dark"
                self.notes.append(
                    f"Its {foreground} mesh is the network. --foreground can say otherwise."
                )
            elif (is_mask and foreground == "dark") or 0.4 < on_border < 0.6:
                self._note_polarity(foreground)
            elif foreground == "dark" and is_framed(~light):
                self.notes.append("If its white is only a figure's margin, crop that off.")
        shape = light if foreground == "light" else ~light
        return (
            self._regions([pixels.values[shape][0].item()])
            if len(distinct) == 2
            else [Region(shape)]
        )

    def _note_polarity(self, foreground: Foreground) -> None:
        other = "light" if foreground == "dark" else "dark"
        self.notes.append(
            f"It is read as {foreground} on {other}, because most of its border is {other}. "
            f"--foreground {other} takes the other."
        )

    def _from_one_tone(self) -> list[Region]:
        (value,), is_black = self.pixels.distinct, not self.pixels.brightness.any()
        if self.rules.foreground == ("dark" if is_black else "light"):
            return self._regions([value])
        if self.purpose == "mask" and (is_black or value == 0):
            return []
        raise AmbiguityError(
            "The picture has one tone only, so it shows no shape. "
            f"If all of it is the object, give --foreground {'dark' if is_black else 'light'}."
        )

    def _background(self) -> Any:
        """Returns a label map's background value, or None if every value is a target."""
        pixels, border = self.pixels, border_of(self.pixels.values)
        outside, is_plain = commonest(border), self.rules.masks == "auto"
        colour = pixels.colour_of(outside)
        is_paper = colour == _WHITE and outside not in void_values(pixels, pixels.distinct)
        if outside < 0:
            raise self._values_question(f"Its background could be {outside} or 0.")
        if 0 in pixels.distinct and not (is_paper and (border == 0).mean() < 0.1):
            return 0
        if not (is_paper or colour == _BLACK or not pixels.has_numbers):
            if self.rules.masks == "labels":
                return None
            raise self._values_question(
                "It has no 0, so any of its values could be the background."
            )
        inside = pixels.values != outside
        if is_plain and (border == outside).all() and is_box(inside) and inside.mean() > 0.3:
            inner = np.unique(pixels.values[rim_of(inside)])
            if len(inner) == 1:
                raise self._values_question(
                    "It may be a figure, with a margin round its background."
                )
        self.notes.append(
            f"Its border's value, {pixels.format_value(outside)}, is read as background."
        )
        return outside

    def _values_question(self, cause: str) -> AmbiguityError:
        values = self.pixels.distinct
        return AmbiguityError(
            f"{cause} Of {self._format_values(values)}, give those to keep as --values.",
            *({"values": self.pixels.format_value(value)} for value in values if len(values) <= 6),
        )

    def _from_label_map(self, background: Any) -> list[Region]:
        kept = self._without_void([value for value in self.pixels.distinct if value != background])
        if len(kept) > 1 and self.purpose == "shape" and self.rules.masks == "auto":
            self.notes.append("Each of its values is a target. --masks binary joins them.")
        return self._regions(kept)

    def _without_void(self, values: list[Any], within: Mask | None = None) -> list[Any]:
        if voids := void_values(self.pixels, values):
            self.void = np.isin(self.pixels.values, voids) & (True if within is None else within)
            self.notes.append(
                f"Its {self._format_values(voids)} is read as void. --values can keep it."
            )
        return [value for value in values if value not in voids]

    def _soft_edged(self) -> list[Region]:
        """Reads a picture whose values blend into each other."""
        pixels, masks = self.pixels, self.rules.masks
        threshold = threshold_halfway(pixels)
        if (
            masks == "labels"
            and not pixels.is_lossy
            and threshold.loses_some
            and pixels.is_paletted
        ):
            return self._from_label_map(self._background())
        low, high = pixels.distinct[0], pixels.distinct[-1]
        is_probability = pixels.picture.mode == "F" and low >= 0 and high <= 1
        if is_probability and high < 0.5 and masks != "binary":
            self.notes.append(
                "None of its probabilities reaches 0.5. --masks binary cuts it lower."
            )
            return []
        if pixels.picture.mode == "F" and low < 0 < high and threshold.loses_areas:
            if masks != "binary":
                raise AmbiguityError(
                    "It has fractions below 0, so it is no mask. If they are logits, "
                    "--masks binary cuts them at 0.",
                    {"masks": "binary"},
                )
            self.pixels = PictureValues(Image.fromarray(pixels.values > 0))
            return self._from_two_tones()
        if threshold.loses_areas and not is_probability and np.ptp(pixels.colours) >= 16:
            flat = quantize_flat_colours(pixels)
            if flat and len(flat.distinct) > 2:
                return self._flat_colours(flat)
            if masks != "binary" or self.rules.is_masks_implied:
                raise self._photograph_question()
        if threshold.loses_some:
            self.notes.append("It has tones between its darkest and lightest, and is cut halfway.")
        return self._from_two_tones()

    def _photograph_question(self) -> AmbiguityError:
        sources = ("image_and_shape", "image") if self.purpose == "shape" else ()
        return AmbiguityError(
            "It looks like a photograph, and not like a mask. Photographs need --source "
            "image, image_and_shape or object. --masks binary cuts it halfway anyway.",
            *({"source": source} for source in sources),
            {"masks": "binary"},
        )

    def _flat_colours(self, flat: PictureValues) -> list[Region]:
        if self.rules.masks == "auto":
            raise AmbiguityError(
                "It has areas of several tones, with soft or noisy edges. --masks labels makes "
                "each a target, and --masks binary makes them one.",
                {"masks": "labels"},
                {"masks": "binary"},
            )
        self.pixels = flat
        self.notes.append("Its edges are soft, so each pixel is given to the nearest flat tone.")
        return self._from_label_map(self._background())

    def _regions(self, values: list[Any], within: Mask | None = None) -> list[Region]:
        pixels = self.pixels

        def where(shape: Mask) -> Mask:
            return shape if within is None else shape & within

        if self.rules.masks in ONE_SHAPE and len(values) > 1:
            return [Region(where(np.isin(pixels.values, values)))]
        check_target_count(len(values), pixels.values.size)
        return [
            Region(
                where(pixels.values == value),
                int(value) if pixels.has_numbers and not value % 1 else None,
                pixels.colour_of(value),
            )
            for value in values
        ]

    def _format_values(self, values: Sequence[Any]) -> str:
        return as_list([self.pixels.format_value(value) for value in values[:1000]])
