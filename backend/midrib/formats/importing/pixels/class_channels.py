"""Reads a mask that has a channel for each class, as segmentation networks write it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from midrib.choices import ONE_SHAPE
from midrib.errors import AmbiguityError
from midrib.formats.files.pictures import encode_mask, open_picture
from midrib.formats.importing.content_guess import looks_like_photograph
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pixels.channels import channel_offers
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.pixels.mask_values import border_of
from midrib.formats.importing.pixels.masks import regions_in
from midrib.formats.importing.pixels.pages import Page
from midrib.formats.importing.pixels.stacks import Stack
from midrib.formats.importing.samples import as_list
from midrib.limits import check_target_count
from midrib.skeleton.arrays import Mask

_MOST_UNNAMED_CLASSES = 32
_SUM_TOLERANCE = 0.03  # probabilities that were rounded to 8 bits do not add up exactly
_CLEAR_BORDER_SHARE = 0.6


def with_classes_as_channels(stack: Stack) -> Stack:
    """Unnamed pages, or a float picture's colours, are classes if their sum is constant."""
    if stack.is_unnamed and len(stack.pages) <= _MOST_UNNAMED_CLASSES:
        classes = stack.as_channels()
    elif len(stack.pages) == 1 and not (stack.has_channels or stack.first.is_whole_file):
        values = stack.first.values()
        if values.ndim != 3 or values.dtype.kind != "f":
            return stack
        bands = [[Page.of_values(band.view)] for band in np.moveaxis(values, 2, 0)]
        classes = Stack([bands]).as_channels()
    else:
        return stack
    return classes if add_up(classes.pages[0]) else stack


def class_masks(
    pages: Sequence[Page], options: ImportOptions, notes: list[str], *, as_one: bool = False
) -> list[bytes]:
    """Returns a mask for each class but the background, or one for all where masks are binary."""
    if len(pages) == 1:
        return [pages[0]()]
    height, width = pages[0].values().shape[:2]
    check_target_count(len(pages), width * height)
    are_exclusive = add_up(pages)
    areas = _likeliest(pages) if are_exclusive else [_area_of(page, len(pages)) for page in pages]
    background = _background(areas, are_exclusive)
    kept = [index for index, area in enumerate(areas) if index != background and area.any()]
    if background is not None:
        notes.append(
            f"Its channels are classes, and channel {background + 1} is read as background. "
            "--channel keeps one class."
        )
    else:
        notes.append("Its channels are classes. --channel keeps one class.")
    if options.values and kept and not as_one:
        return [pages[index]() for index in kept]
    if as_one or not kept or (options.masks in ONE_SHAPE and len(kept) > 1):
        union = np.zeros((height, width), np.bool_)
        for index in kept:
            union |= areas[index]
        return [encode_mask(union)]
    # A channel of its own may hold numbered objects, which its reader tells apart.
    return [
        encode_mask(areas[index]) if are_exclusive or _is_soft(pages[index]) else pages[index]()
        for index in kept
    ]


def add_up(pages: Sequence[Page]) -> bool:
    total = np.zeros(pages[0].values().shape, np.float32)
    for page in pages:
        values = np.nan_to_num(page.values())
        if values.ndim != 2 or values.shape != total.shape or values.min() < 0:
            return False
        total += values
    return bool(total.min() > (1 - _SUM_TOLERANCE) * total.max() > 0)


def _likeliest(pages: Sequence[Page]) -> list[Mask]:
    best: NDArray[Any] = pages[0].values()
    winners = np.zeros(best.shape, np.uint16)
    for index, page in enumerate(pages[1:], 1):
        values = page.values()
        winners[values > best], best = index, np.fmax(best, values)
    return [winners == index for index in range(len(pages))]


def _is_soft(page: Page) -> bool:
    values = np.nan_to_num(page.values())
    is_share = values.dtype.kind == "f" and values.min() >= 0 and values.max() <= 1
    return bool(is_share and (values % 1).any())


def _area_of(page: Page, count: int) -> Mask:
    if _is_soft(page):
        return np.asarray(page.values() >= 0.5)
    if not (values := np.nan_to_num(page.values())).any():
        return np.zeros(values.shape[:2], np.bool_)
    if looks_like_photograph(data := page()):
        raise AmbiguityError(
            f"It has {count} channels that look like a photograph, and not like masks. "
            "Photographs need --source image, image_and_shape or object. --channel reads one.",
            {"source": "image_and_shape"},
            {"source": "image"},
            *channel_offers(count),
        )
    picture = open_picture(data)
    return regions_in(picture, "mask", MaskRules("light", "binary")).union(picture.size)


def _background(areas: list[Mask], are_exclusive: bool) -> int | None:
    """The background has most of the border, and lies where no other class does."""
    shares = [float(border_of(area).mean()) for area in areas]
    widest = int(np.argmax(shares))
    if shares[widest] <= 0.5 and not are_exclusive:
        return None
    others = np.logical_or.reduce([area for index, area in enumerate(areas) if index != widest])
    if (
        shares[widest] >= _CLEAR_BORDER_SHARE
        and (others & areas[widest]).sum() <= others.sum() / 10
    ):
        return widest
    numbers = as_list(range(1, len(areas) + 1), "or")
    raise AmbiguityError(
        "Its channels are classes, and it is not clear which is the background. "
        f"Give the class to keep as --channel {numbers}.",
        *channel_offers(len(areas)),
    )
