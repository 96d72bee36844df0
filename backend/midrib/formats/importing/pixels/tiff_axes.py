"""Reads what a TIFF says about its axes and channels, as ImageJ, OME and tifffile state them."""

import io
import math
from collections.abc import Callable, Container
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import tifffile
from numpy.typing import NDArray

from midrib.errors import InputError
from midrib.formats.files.pictures import translate_decoder_errors
from midrib.formats.importing.pixels.pages import Page, pages_of
from midrib.limits import MAX_LABEL_LENGTH, check_array_size, check_page_count, check_picture_size

Colour = tuple[int, int, int]
# By time point, then by slice, then by channel. Any further axis counts with the time points.
Planes = list[list[list[Page]]]

PRIMARIES: tuple[Colour, ...] = ((255, 0, 0), (0, 255, 0), (0, 0, 255))
# tifffile tells ImageJ that a 3-D array's first axis is channels, unless it is told otherwise.
_MOST_BARE_CHANNELS = 8


class Channel(NamedTuple):
    name: str = ""
    colour: Colour | None = None


def stated_planes(data: bytes) -> tuple[Planes, list[Channel]] | None:
    """Returns None unless the file names an axis as time, depth or channel."""
    with translate_decoder_errors():
        file = tifffile.TiffFile(io.BytesIO(data))
        check_page_count(len(file.pages))
        if not file.pages or _claims_other_files(file):
            return None
        if not (file.pages.first.flags or _has_channel_samples(file.pages.first)):
            return None
        every = [series for series in file.series if not series.keyframe.is_reduced]
        named = [
            series
            for series in every
            if set(series.axes) & set("TZC") or _has_channel_samples(series.keyframe)
        ]
        if not named or any(page is None for series in named for page in series.pages):
            return None
        first = named[0]
        channels = _channels_of(file, first)
        is_bare = file.is_imagej and first.axes == "CYX" and not any(map(any, channels))
        if is_bare and len(channels) > _MOST_BARE_CHANNELS:
            return None
        # Further series of one kind are other places on the slide. The rest are overviews.
        alike = [series for series in named if _channel_count(series) == len(channels)]
        check_page_count(sum(math.prod(_sizes(s, _outer_axes(s))) for s in alike))
        stored = cache(lambda: {page.index: page for page in pages_of(data)})
        return [frame for series in alike for frame in _planes_of(series, data, stored)], channels


def _has_channel_samples(page: tifffile.TiffPage) -> bool:
    """Three or four samples are read as colours, and a second one may be alpha."""
    is_grey = page.photometric < tifffile.PHOTOMETRIC.RGB
    return is_grey and page.samplesperpixel not in (1, 3, 4) and not any(page.extrasamples)


def _claims_other_files(file: tifffile.TiffFile) -> bool:
    """One file of an OME set describes the planes of them all, and tifffile would list each."""
    claimed = sum(
        math.prod(int(pixels.get(f"Size{axis}", 1)) for axis in "TZC")
        for pixels in _ome_pixels(file)
    )
    return claimed > len(file.pages) * max(file.pages.first.samplesperpixel, 4)


def _ome_pixels(file: tifffile.TiffFile) -> list[ElementTree.Element]:
    try:
        return ElementTree.fromstring(file.ome_metadata or "<none/>").findall(".//{*}Pixels")
    except ElementTree.ParseError:  # tifffile then reads it as a plain TIFF
        return []


def _plane_axes(series: tifffile.TiffPageSeries) -> str:
    """Samples are a plane's colours only in RGB. Any others are channels."""
    is_rgb = series.keyframe.photometric >= tifffile.PHOTOMETRIC.RGB
    return "YXS" if is_rgb and _sizes(series, "S") in ([3], [4]) else "YX"


def _outer_axes(series: tifffile.TiffPageSeries) -> set[str]:
    return set(series.axes) - set(_plane_axes(series))


def _sizes(series: tifffile.TiffPageSeries, axes: Container[str]) -> list[int]:
    return [size for axis, size in zip(series.axes, series.shape, strict=True) if axis in axes]


def _channel_count(series: tifffile.TiffPageSeries) -> int:
    return math.prod(_sizes(series, _outer_axes(series) & set("CS")))


def _planes_of(
    series: tifffile.TiffPageSeries, data: bytes, stored: Callable[[], dict[int, Page]]
) -> Planes:
    axes, plane_axes = series.axes, _plane_axes(series)
    if axes.count("Y") != 1 or axes.count("X") != 1:
        raise InputError(f"Its axes are {axes}, and a picture needs one Y and one X.")
    check_picture_size(*_sizes(series, "X"), *_sizes(series, "Y"))
    outer = [axis for axis in axes if axis not in plane_axes]
    grid = np.empty(_sizes(series, outer), object)
    are_pages = axes == "".join(outer) + series.keyframe.axes and len(series.pages) == grid.size
    if are_pages and _channel_count(series) == 1:  # one palette would not suit several channels
        grid.flat[:] = [stored()[page.index] for page in series.pages if page is not None]
    else:
        read = _plane_reader(series, data)
        grid.flat[:] = [Page.of_values(partial(read, index)) for index in np.ndindex(grid.shape)]
    kinds = [{"Z": 1, "C": 2, "S": 2}.get(axis, 0) for axis in outer]
    grid = grid.transpose(np.argsort(kinds, kind="stable"))
    slices = math.prod(_sizes(series, "Z"))
    return list(grid.reshape(-1, slices, _channel_count(series)).tolist())


def _plane_reader(
    series: tifffile.TiffPageSeries, data: bytes
) -> Callable[[tuple[int, ...]], NDArray[Any]]:
    """For planes that are not the file's pages. It decodes no more at a time than it must."""
    axes, shape, plane_axes = series.axes, series.shape, _plane_axes(series)
    first = min(axes.index(axis) for axis in plane_axes)
    paging = (n for n in range(first, 0, -1) if math.prod(shape[:n]) == len(series.pages))
    leading = next(paging, 0)  # so many axes count the pages
    check_array_size(series.nbytes // math.prod(shape[:leading]))

    @lru_cache(1)
    def block(number: int) -> NDArray[Any]:
        with translate_decoder_errors():
            if leading:
                return series.asarray(key=number)
            if series.dataoffset is None:
                return series.asarray()
            kind = series.dtype.newbyteorder(series.keyframe.parent.byteorder)
            return np.frombuffer(data, kind, series.size, series.dataoffset)

    def read(index: tuple[int, ...]) -> NDArray[Any]:
        number = int(np.ravel_multi_index(index[:leading], shape[:leading])) if leading else 0
        inner = [axes.index(axis) - leading for axis in plane_axes]
        planes = np.moveaxis(block(number).reshape(shape[leading:]), inner, range(-len(inner), 0))
        return np.asarray(planes[index[leading:]], series.dtype)

    return read


def _channels_of(file: tifffile.TiffFile, series: tifffile.TiffPageSeries) -> list[Channel]:
    count, imagej = _channel_count(series), file.imagej_metadata or {}
    names: list[str] = []
    colours: list[Colour | None] = []
    if pixels := _ome_pixels(file):
        stated = pixels[0].findall("{*}Channel")
        names = [channel.get("Name") or channel.get("Fluor", "") for channel in stated]
        colours = [_ome_colour(channel.get("Color", "")) for channel in stated]
    elif imagej:
        # Each page has a label. They name the channels only if every slice repeats them.
        labels = imagej.get("Labels", [])
        if isinstance(labels, list) and labels[count:] == labels[: len(labels) - count]:
            names = [label.partition("\n")[0] for label in labels[:count]]
        tables = np.reshape(imagej.get("LUTs", []), (-1, 3, 256))
        colours = [tuple(table[:, -1].tolist()) for table in tables]
    if not any(colours) and series.keyframe.photometric == tifffile.PHOTOMETRIC.RGB:
        colours = list(PRIMARIES)
    names = names if len(names) == count else [""] * count
    colours = colours if len(colours) == count else [None] * count
    return [
        Channel(name.strip()[:MAX_LABEL_LENGTH], colour)
        for name, colour in zip(names, colours, strict=True)
    ]


def _ome_colour(text: str) -> Colour | None:
    """OME packs red, green, blue and alpha into a signed 32-bit number."""
    if not text.removeprefix("-").isdecimal():
        return None
    red, green, blue, _ = (int(text) % 2**32).to_bytes(4)
    return red, green, blue
