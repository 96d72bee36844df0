"""Arranges a file's pages by time, depth and channel."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from midrib.errors import InputError
from midrib.formats.files.pictures import is_tiff, open_picture
from midrib.formats.importing.pixels.array_files import holds_arrays
from midrib.formats.importing.pixels.pages import Page, pages_of
from midrib.formats.importing.pixels.tiff_axes import Channel, Planes, stated_planes
from midrib.limits import check_projection_size

MOST_UNNAMED_CHANNELS = 8  # more pages than that are hardly channels


@dataclass(frozen=True)
class Stack:
    """Any picture file. An ordinary picture has one time point, one slice and one channel."""

    planes: Planes
    channels: list[Channel] = field(default_factory=lambda: [Channel()])
    is_unnamed: bool = False  # the file does not say what its pages are, so they count as slices

    @classmethod
    def of_time_points(cls, pages: list[Page]) -> "Stack":
        return cls([[[page]] for page in pages])

    @property
    def first(self) -> Page:
        return self.planes[0][0][0]

    @property
    def pages(self) -> list[list[Page]]:
        """The channels of every slice at every time point."""
        return [channels for slices in self.planes for channels in slices]

    @property
    def has_channels(self) -> bool:
        return len(self.channels) > 1

    @property
    def may_be_channels(self) -> bool:
        return self.is_unnamed and len(self.pages) <= MOST_UNNAMED_CHANNELS

    def as_channels(self) -> "Stack":
        """Reads unnamed pages as the channels of one picture."""
        pages = [page for (page,) in self.pages]
        return Stack([[pages]], [Channel()] * len(pages))

    def only_channel(self, index: int) -> "Stack":
        planes = [[[channels[index]] for channels in slices] for slices in self.planes]
        return replace(self, planes=planes, channels=[self.channels[index]])


def read_stack(data: bytes, variable: str = "") -> Stack:
    if is_tiff(data) and (stated := stated_planes(data)):
        return Stack(*stated)
    pages = pages_of(data, variable)
    if len(pages) > 1 and (is_tiff(data) or holds_arrays(data)):
        return Stack([[[page] for page in pages]], is_unnamed=True)
    return Stack.of_time_points(pages)  # an animation, or a single picture


def size_of(data: bytes) -> tuple[int, int]:
    """Returns the width and height of the first page, upright."""
    return open_picture(read_stack(data).first()).size


def projected(slices: list[list[Page]]) -> list[Page]:
    """Returns each channel's maximum projection."""
    if len(slices) == 1:
        return slices[0]
    return [
        Page.of_values(partial(_maximum, channel), is_turned=channel[0].is_turned)
        for channel in zip(*slices, strict=True)
    ]


def _maximum(pages: tuple[Page, ...]) -> NDArray[Any]:
    """Holds one slice at a time. A NaN counts only where every slice has one."""
    brightest = pages[0].values()
    check_projection_size(len(pages) * brightest.shape[0] * brightest.shape[1])
    for page in pages[1:]:
        if (values := page.values()).shape != brightest.shape:
            raise InputError(
                "Its pages differ in size or in colours, so they are no z-stack. "
                "Save the page that is annotated as a file of its own."
            )
        brightest = np.fmax(brightest, values)
    return brightest
