"""Decides how a sample's stacks are read: which channel, which projection and how many items."""

from dataclasses import replace

from PIL import Image

from midrib.formats.files.pictures import open_photograph
from midrib.formats.importing.pixels.channels import channel_count, photograph_files, with_channel
from midrib.formats.importing.pixels.pages import Page
from midrib.formats.importing.pixels.stacks import Stack, projected, read_stack


def with_chosen_channel(
    picture: Stack, masks: dict[str, Stack], channel: int
) -> tuple[Stack, dict[str, Stack]]:
    """Applies `--channel` to the picture or to its masks, which are given by role.

    A microscope's channels come first, then a mask's classes, then a photograph's colours, and last
    a mask's colours. So the green of a retina is never taken from a mask that is drawn in red.
    """
    if len(picture.pages) > 1 and any(len(mask.pages) > 1 for mask in masks.values()):
        # Each page has a mask of its own, so the pages of neither are channels.
        picture = replace(picture, is_unnamed=False)
        masks = {role: replace(mask, is_unnamed=False) for role, mask in masks.items()}
    if picture.has_channels:
        chosen = [
            role for role, mask in masks.items() if len(mask.channels) == len(picture.channels)
        ]
    else:
        chosen = [role for role, mask in masks.items() if mask.has_channels]
        if not chosen and channel_count(picture) == 1:
            chosen = [role for role, mask in masks.items() if channel_count(mask) > 1]
    if picture.has_channels or not chosen:
        picture = with_channel(picture, channel)
    return picture, masks | {role: with_channel(masks[role], channel) for role in chosen}


def photograph_pages(stack: Stack, annotated: int, notes: list[str]) -> list[list[Page]]:
    """Returns the channels of each item's photograph. `annotated` counts the annotation's pages."""
    times, slices = len(stack.planes), len(stack.planes[0])
    if annotated == len(stack.pages) or annotated not in (1, times):
        return stack.pages
    if times > annotated:
        notes.append(
            f"It has {times:,} time points or places but one annotation, so the first is used."
        )
    if stack.is_unnamed:
        notes.append(
            f"It has {slices:,} pages but one annotation, so they are read as a z-stack, "
            "and their maximum projection is used."
        )
    elif slices > 1:
        notes.append(f"The maximum projection of its {slices:,} slices is used.")
    return [projected(slices) for slices in stack.planes[:annotated]]


def plain_photograph(data: bytes, channel: int | None, notes: list[str]) -> bytes:
    """Returns a file's picture as an import would show it under one annotation."""
    stack = with_channel(read_stack(data), channel) if channel else read_stack(data)
    if len(stack.planes) > 1:
        notes.append(f"It has {len(stack.planes):,} time points or places. The first is used.")
    if (slices := len(stack.planes[0])) > 1:
        notes.append(f"The maximum projection of its {slices:,} pages is used.")
    return photograph_files(projected(stack.planes[0]), stack.channels)["picture"]


def read_photograph(data: bytes) -> Image.Image:
    """Returns that picture in RGB."""
    return open_photograph(plain_photograph(data, None, []))
