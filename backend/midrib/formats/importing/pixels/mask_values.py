"""Analyses a picture's values: which of them form areas, and which only soften an edge."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.measure import label as label_areas

from midrib.formats.files.pictures import DEEP_GREY, LOSSY
from midrib.skeleton.arrays import Mask

ValueArray = NDArray[Any]

CLASS_NUMBER_LIMIT = 64  # Values below this are too dark to see, so they must be class numbers.
_VOIDS, VOID_COLOUR = (255, 65535), 0xE0E0C0  # as in VOC, for pixels that belong to nothing
_SMALLEST_AREA = 8  # pixels; the noise of a JPEG has few patches as large
_EDGE_REACH = 3
_SHADE = 40  # of 255; how far from black or white a paint program's fill may be
_SAME_COLOUR = 40  # of 255
_MAX_COLOURS = 24
_PREVIEW_SIDE = 160  # pixels a side


@dataclass(frozen=True)
class PictureValues:
    """A picture's pixels in the forms that the readers need, each computed when first used."""

    picture: Image.Image

    @cached_property
    def colours(self) -> ValueArray:
        """The colours as shown: H x W if the picture is grey, and otherwise H x W x 3."""
        if self.picture.mode in DEEP_GREY:
            return np.asarray(np.nan_to_num(np.asarray(self.picture), posinf=0, neginf=0))
        if self.picture.mode in ("1", "L", "LA"):
            return np.asarray(self.picture.convert("L"))
        if (
            self.is_paletted
            and (self._palette[self.distinct, 0] == self._palette[self.distinct].T).all()
        ):
            return np.asarray(cv2.LUT(self.values, self._palette[:, 0].copy()))
        rgb = np.asarray(self._rgba)[..., :3]
        is_grey = (rgb[..., 0] == rgb[..., 1]).all() and (rgb[..., 0] == rgb[..., 2]).all()
        return np.ascontiguousarray(rgb[..., 0] if is_grey else rgb)

    @cached_property
    def brightness(self) -> ValueArray:
        return self.colours if self.colours.ndim == 2 else np.asarray(self._rgba.convert("L"))

    @cached_property
    def values(self) -> ValueArray:
        """Palette indices, grey levels, or each colour as one number."""
        if self.is_paletted:
            return np.asarray(self.picture)
        return self.colours if self.colours.ndim == 2 else packed(self.colours)

    @cached_property
    def distinct(self) -> list[Any]:
        values = self.values
        if values.dtype == np.uint8:
            return list(np.flatnonzero(Image.fromarray(values).histogram()).tolist())
        changes = values.ravel()[1:][values.ravel()[1:] != values.ravel()[:-1]]  # far fewer to sort
        return list(np.unique(np.append(changes, values.flat[0])).tolist())

    @cached_property
    def opaque(self) -> Mask | None:
        """The opaque pixels, or None if nothing is transparent."""
        if not self.picture.has_transparency_data or self.picture.mode in DEEP_GREY:
            return None
        alpha = np.asarray(self.alpha)
        least, most = int(alpha.min()), int(alpha.max())
        return alpha > (least + most) / 2 if 2 * least < most else None

    @cached_property
    def alpha(self) -> Image.Image:
        return self._rgba.getchannel("A")

    @cached_property
    def is_label_map(self) -> bool:
        """Whether three or more values form areas, and outnumber those of noise and edges."""
        return _forms_areas(self)

    @cached_property
    def _palette(self) -> ValueArray:
        given = self.picture.getpalette("RGB") or []
        return np.array(given + [0] * (768 - len(given)), np.uint8).reshape(256, 3)

    @cached_property
    def _rgba(self) -> Image.Image:
        return self.picture.convert("RGBA")

    @property
    def is_paletted(self) -> bool:
        return self.picture.mode == "P"

    @property
    def has_numbers(self) -> bool:
        return self.is_paletted or self.colours.ndim == 2

    @property
    def is_lossy(self) -> bool:
        return self.picture.format in ("JPEG", "MPO") or self.picture.info.get(LOSSY, False)

    def colour_of(self, value: Any) -> int:
        """Returns a value's colour as `0xrrggbb`.

        In deep greys, only 255 and 65535 count as white.
        """
        if self.picture.mode in DEEP_GREY:
            return {0: 0, 255: 0xFFFFFF, 65535: 0xFFFFFF}.get(value, 1)
        if self.is_paletted:
            return int(packed(self._palette[value]))
        return int(value) * (0x010101 if self.has_numbers else 1)

    def format_value(self, value: Any) -> str:
        return (
            f"{value:g}"
            if isinstance(value, float)
            else f"{value}"
            if self.has_numbers
            else f"#{value:06x}"
        )


def packed(colours: ValueArray) -> ValueArray:
    red, green, blue = np.moveaxis(colours.astype(np.int32), -1, 0)
    values: ValueArray = red << 16 | green << 8 | blue
    return values


def border_of(array: ValueArray) -> ValueArray:
    return np.concatenate([array[0], array[-1], array[1:-1, 0], array[1:-1, -1]])


def commonest(values: ValueArray) -> Any:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[counts.argmax()].item()


def _forms_areas(pixels: PictureValues) -> bool:
    values = pixels.values
    if pixels.is_lossy:
        return False
    if values.dtype.kind == "f" and (values % 1).any():
        if values.min() != 0:
            return False  # probabilities
    elif pixels.colours.max() < CLASS_NUMBER_LIMIT:
        return True
    if (values[:, 1:] == values[:, :-1]).mean() < 0.25:
        return False  # A photograph ends here, before the slow steps.
    ranks = np.searchsorted(pixels.distinct, values).astype(np.int32)
    areas = label_areas(ranks, background=-1, connectivity=2)
    sizes, counts = np.bincount(areas.ravel())[areas], np.bincount(ranks.ravel())
    shown = pixels.colours if pixels.colours.ndim == 2 else packed(pixels.colours)
    shown = shown.astype(np.float64 if pixels.picture.mode in DEEP_GREY else np.float32)
    window = np.ones((3, 3), np.uint8)
    is_step = (cv2.erode(shown, window) < shown) & (shown < cv2.dilate(shown, window))
    is_solid = ~is_step & ((sizes >= _SMALLEST_AREA) | (sizes == counts[ranks]))
    solid = int((2 * np.bincount(ranks[is_solid], minlength=len(counts)) > counts).sum())
    return solid >= 3 and 2 * solid > len(counts)


def has_only_shades(pixels: PictureValues, *, is_mask: bool) -> bool:
    """Recognises black and white with patches of nearly either, unlike a label map."""
    tones = pixels.colours
    if tones.ndim == 3 or tones.dtype != np.uint8 or pixels.is_lossy:
        return False
    counts = np.bincount(tones.ravel(), minlength=256)
    dark, light = counts[:_SHADE], counts[-_SHADE:]
    patches = dark.sum() - dark.max()
    if counts[_SHADE:-_SHADE].any() or not dark.any() or 10 * patches >= light.sum():
        return False
    # Beside a photograph, its shades of white must be parts of one area.
    return not is_mask or bool(
        np.count_nonzero(light) > cv2.connectedComponents((tones > 127).view(np.uint8))[0] - 1
    )


def is_grainy(pixels: PictureValues) -> bool:
    """Recognises a dark photograph: its low values look like class numbers, but form no areas."""
    values = pixels.values
    if len(pixels.distinct) <= 16 or pixels.colours.max() >= CLASS_NUMBER_LIMIT:
        return False
    return bool((values[:, 1:] == values[:, :-1]).mean() < 0.7)


def is_stepped(pixels: PictureValues) -> bool:
    """Recognises white on black with many small steps between, as in an enlarged soft edge."""
    shown = pixels.colours
    if shown.ndim == 3 or shown.dtype != np.uint8 or shown.min() > 0 or shown.max() < 255:
        return False
    counts = np.bincount(shown.ravel())
    steps = counts[CLASS_NUMBER_LIMIT:-1][counts[CLASS_NUMBER_LIMIT:-1] > 0]
    if len(steps) < 5 or min(counts[0], counts[-1]) < 10 * steps.mean():
        return False
    beside_white = shown[dilated(shown == 255, 1) & (shown < 255)]
    return bool((beside_white == 0).mean() < 0.5)


@dataclass(frozen=True)
class HalfwayThreshold:
    """The result of thresholding a picture halfway between its darkest and lightest values."""

    light: Mask
    loses_some: bool  # There are other values than the two, away from their edge.
    loses_areas: bool  # Those values cover too much to ignore.


def threshold_halfway(pixels: PictureValues) -> HalfwayThreshold:
    brightness = pixels.brightness
    light: Mask = brightness > (float(brightness.min()) + float(brightness.max())) / 2
    if len(pixels.distinct) <= 2 or not light.any():
        return HalfwayThreshold(light, loses_some=not light.any(), loses_areas=not light.any())
    colours = np.atleast_3d(
        cv2.blur(pixels.colours.astype(np.float32), (3, 3))
    )  # evens out ringing
    raw = np.atleast_3d(pixels.colours)
    ends = [np.median(raw[side][::7], axis=0).astype(np.float32) for side in (~light, light)]
    span = np.abs(ends[1] - ends[0]).max()
    # From the nearer end, as a share of the span. An edge's own ends are judged unblurred.
    off = np.minimum(*(_distance(colours, end) for end in ends)) / span
    near_dark, near_light = (dilated(_distance(raw, end) < 0.2 * span, _EDGE_REACH) for end in ends)
    is_away = ~(near_dark & near_light)
    smaller = min(np.count_nonzero(light), np.count_nonzero(~light))
    areas = ~dilated(off <= 0.2, 1) & is_away
    loses_areas = np.count_nonzero(areas) > max(0.05 * smaller, _SMALLEST_AREA)
    return HalfwayThreshold(
        light,
        loses_some=bool(((off > 0.1) & is_away).sum() > max(0.002 * smaller, _SMALLEST_AREA)),
        loses_areas=bool(loses_areas and not _is_feathered(colours, ends, areas)),
    )


def _is_feathered(colours: ValueArray, ends: list[ValueArray], areas: Mask) -> bool:
    """Tells whether the areas are an even gradient between the two colours, with no plateau."""
    direction = (ends[1] - ends[0]) / np.linalg.norm(ends[1] - ends[0])
    along = (colours - ends[0]) @ direction
    aside = _distance(colours - along[..., None] * direction, ends[0])
    window = np.ones((5, 5), np.uint8)
    is_peak = (along >= cv2.dilate(along, window)) | (along <= cv2.erode(along, window))
    is_off_colour = aside > 0.15 * np.abs(ends[1] - ends[0]).max()
    return bool(areas.mean() < 0.3 and (is_peak | is_off_colour)[areas].mean() < 0.005)


def quantize_flat_colours(pixels: PictureValues, level_share: float = 0.5) -> PictureValues | None:
    """Sets each pixel to the nearest of a few flat colours.

    Returns None if there are no such colours.
    """
    # A small copy rules out a photograph quickly.
    if (step := max(pixels.picture.size) // _PREVIEW_SIDE) > 1:
        size = -(-pixels.picture.width // step), -(-pixels.picture.height // step)
        if not quantize_flat_colours(
            PictureValues(pixels.picture.resize(size, Image.Resampling.NEAREST)), 0.25
        ):
            return None
    colours: ValueArray = np.atleast_3d(pixels.colours).astype(np.float32)
    if pixels.picture.mode in DEEP_GREY:
        colours = 255 * (colours - colours.min()) / np.ptp(colours)
    spread = cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    is_level = np.atleast_3d(spread).max(axis=2) < _SAME_COLOUR / 2
    if is_level.mean() < level_share:
        return None
    left, least = is_level.copy(), np.full(is_level.shape, np.inf, np.float32)
    flat, error = np.zeros(colours.shape, np.uint8), np.zeros(is_level.shape, np.float32)
    for _ in range(_MAX_COLOURS):
        left &= dilated(~dilated(~left, 1), 1)
        if np.count_nonzero(left) < _SMALLEST_AREA:
            # What fits none of the colours must be edges, and not areas of texture.
            texture = ~dilated(is_level & (error < _SAME_COLOUR / 4), _EDGE_REACH + 1)
            is_flat = texture.sum() <= 0.1 * (flat != flat[0, 0]).any(axis=2).sum()
            is_flat &= (error[is_level] > _SAME_COLOUR / 4).mean() < 0.05
            return PictureValues(Image.fromarray(np.squeeze(flat))) if is_flat else None
        samples = colours[left]
        coarse = (samples // 16) @ (16 ** np.arange(colours.shape[-1]))
        colour = np.median(samples[coarse == commonest(coarse)], axis=0).round()
        distance = _distance(colours, colour)
        matching = left & (distance < _SAME_COLOUR)
        left &= ~matching
        # Without this penalty, an edge between two colours would take a third that lies between
        # them.
        cost = distance + 128 * ~dilated(matching, _EDGE_REACH + 1)
        nearer = cost < least
        least[nearer], error[nearer] = cost[nearer], distance[nearer]
        flat[nearer] = np.where(colour.max() < 8, 0, np.where(colour.min() > 247, 255, colour))
    return None


def _distance(colours: ValueArray, colour: ValueArray) -> ValueArray:
    channels = [np.abs(colours[..., index] - channel) for index, channel in enumerate(colour)]
    distance: ValueArray = np.maximum.reduce(channels)
    return distance


def dilated(mask: Mask, reach: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)) > 0


def void_values(pixels: PictureValues, values: Sequence[Any]) -> list[Any]:
    """Returns those of a label map's sorted values that mark neither an object nor background."""
    if not pixels.has_numbers:
        return [value for value in values if value == VOID_COLOUR]
    top = values[-1] if values[-1] in _VOIDS else None
    # In a palette, 255 may also be the index of a grey, or the last of many objects.
    is_coloured = pixels.is_paletted and pixels.colours.ndim == 3 and 254 not in values
    is_void = top and (is_coloured or all(value < CLASS_NUMBER_LIMIT for value in values[:-1]))
    return [value for value in values if value < 0 or (is_void and value == top)]
