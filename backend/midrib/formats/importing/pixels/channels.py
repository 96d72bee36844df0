"""Chooses one of a picture's channels, or blends them all into a photograph."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from midrib.errors import AmbiguityError
from midrib.formats.files.pictures import encode_png, is_deep_colour, to_8_bits
from midrib.formats.files.stretching import levels_of, stretch
from midrib.formats.importing.pixels.pages import Page
from midrib.formats.importing.pixels.stacks import Stack
from midrib.formats.importing.pixels.tiff_axes import Channel, Colour
from midrib.formats.importing.samples import SampleFiles
from midrib.formats.stored.channels import CHANNEL_NAMES, channel_role
from midrib.limits import MAX_KEPT_CHANNELS

# For a file that states none. Each is light, since a thin blue or red line is hard to see on black.
_COLOURS: tuple[Colour, ...] = (
    (70, 255, 70),
    (255, 110, 255),
    (60, 220, 255),
    (255, 170, 40),
    (255, 255, 90),
    (255, 255, 255),
)
_NOISE_WEIGHT = 0.25  # a stretched channel that holds only noise would drown the others


def channel_count(stack: Stack) -> int:
    """Counts the channels that `--channel` can choose from."""
    if stack.has_channels:
        return len(stack.channels)
    values = stack.first.values()
    if values.ndim == 3:
        return int(values.shape[2])
    return len(stack.pages) if stack.may_be_channels else 1


def with_channel(stack: Stack, channel: int) -> Stack:
    """`channel` counts from 1."""
    if channel > (count := channel_count(stack)):
        raise AmbiguityError(
            f"It has {'only one channel' if count == 1 else f'{count} channels'}, "
            f"so --channel {channel} is past its last.",
            *channel_offers(count),
        )
    if count == 1:
        return stack
    if stack.has_channels:
        return stack.only_channel(channel - 1)
    if stack.first.values().ndim == 2:
        return stack.as_channels().only_channel(channel - 1)

    def band(page: Page) -> Page:
        return Page.of_values(partial(_band, page, channel - 1), is_turned=page.is_turned)

    return replace(stack, planes=[[[band(p)] for (p,) in slices] for slices in stack.planes])


def channel_offers(count: int) -> list[dict[str, str]]:
    return [{"channel": str(number)} for number in range(1, min(count, 6) + 1)]


def _band(page: Page, index: int) -> NDArray[Any]:
    values = page.values()
    return values[..., min(index, values.shape[2] - 1)] if values.ndim == 3 else values


def photograph_files(pages: Sequence[Page], channels: Sequence[Channel]) -> SampleFiles:
    """Returns the `picture`. A blend comes with its channels, which the editor can show alone."""
    if len(pages) == 1:
        (page,) = pages
        # A file that Pillow reads whole stays as it is, and is stretched whenever it is shown.
        if page.is_whole_file and not is_deep_colour(page()):
            return {"picture": page()}
        if not page.is_whole_file and page.is_8_bit:
            return {"picture": page()}
        return {"picture": encode_png(to_8_bits(page.values()))}
    files, blend = SampleFiles(), None
    for index, (page, colour) in enumerate(zip(pages, _colours_of(channels), strict=True)):
        grey, weight = _as_grey(page.values())
        shades = np.outer(np.arange(256) * weight / 255, colour).round().astype(np.uint8)
        # Unlike a sum, the maximum cannot wash out where many channels are bright.
        blend = shades[grey] if blend is None else np.maximum(blend, shades[grey])
        if len(pages) <= MAX_KEPT_CHANNELS:
            files[channel_role(index + 1)] = encode_png(Image.fromarray(grey))
    if files:
        files[CHANNEL_NAMES] = json.dumps([channel.name for channel in channels]).encode()
    return files | {"picture": encode_png(Image.fromarray(np.asarray(blend)))}


def _as_grey(values: NDArray[Any]) -> tuple[NDArray[np.uint8], float]:
    """Returns the channel in 8 bits, and its weight in the blend."""
    values = values[..., :3].max(axis=2) if values.ndim == 3 else values
    if values.dtype == np.uint8:
        return values, 1
    levels = levels_of(values)
    return stretch(values, levels), _NOISE_WEIGHT if levels.is_only_noise else 1


def _colours_of(channels: Sequence[Channel]) -> list[Colour]:
    """One colour for all, such as OME's default white, would not tell the channels apart."""
    is_stated = len({channel.colour for channel in channels}) > 1
    return [
        channel.colour
        if is_stated and channel.colour and any(channel.colour)
        else _COLOURS[index % len(_COLOURS)]
        for index, channel in enumerate(channels)
    ]
