"""Splits a picture, a stack or an array into pages, each a picture file that Pillow can read."""

import io
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import imagecodecs
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image

from midrib.errors import InputError
from midrib.formats.files.pictures import (
    DEEP_GREY,
    decode_values,
    encode_png,
    is_deep_colour,
    is_tiff,
    open_header,
    translate_decoder_errors,
    upright,
    values_of,
)
from midrib.formats.importing.pixels.array_encoding import check_plane, encode_array
from midrib.formats.importing.pixels.array_files import (
    choose_array,
    holds_arrays,
    is_matlab,
    read_arrays,
)
from midrib.limits import check_array_size, check_page_count, check_picture_size

logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # what matters is in the refusal


@dataclass(frozen=True)
class Page:
    """One plane of a file, not yet decoded. Calling it gives a picture file with its own values."""

    encode: Callable[[], bytes]
    values: Callable[[], NDArray[Any]]  # upright, and at their full depth
    index: int = 0  # its place among a TIFF's pages
    is_whole_file: bool = False
    is_8_bit: bool = False  # known without decoding it
    is_turned: bool = False  # by the file's EXIF tag, if it has one

    @classmethod
    def of_values(cls, values: Callable[[], NDArray[Any]], *, is_turned: bool = False) -> "Page":
        def checked() -> NDArray[Any]:
            with translate_decoder_errors():
                array = values()
            check_plane(array)
            return array

        return cls(lambda: encode_array(checked()), checked, is_turned=is_turned)

    def __call__(self) -> bytes:
        return self.encode()


def pages_of(data: bytes, variable: str = "") -> list[Page]:
    """Returns the pages in their stored order. An ordinary picture has one, with its own bytes."""
    if holds_arrays(data):
        return _pages_in(choose_array(read_arrays(data), variable), is_matlab(data))
    with translate_decoder_errors():
        if is_tiff(data):
            return _tiff_pages(data)
        picture = open_header(data)
        if is_deep_colour(data):
            check_picture_size(*picture.size)
            deep = imagecodecs.png_decode(data)
            if not _is_bright_photograph(deep):
                return _pages_in(deep if deep.shape[2] > 2 else deep[..., [0, 0, 0, 1]])
        # A phone's JPEG may carry a preview or a depth map, which is no page.
        count = 1 if picture.format == "MPO" else getattr(picture, "n_frames", 1)
    check_page_count(count)
    return [_frame(picture, index) for index in range(count)] if count > 1 else [_whole(data)]


def _whole(data: bytes) -> Page:
    return Page(lambda: data, partial(decode_values, data), is_whole_file=True, is_turned=True)


def _frame(picture: Image.Image, index: int) -> Page:
    def decode() -> Image.Image:
        with translate_decoder_errors():
            picture.seek(index)
            frame = upright(picture)
            return frame.convert("RGB") if frame.mode in ("CMYK", "YCbCr") else frame

    is_8_bit = picture.mode not in DEEP_GREY
    return Page(
        translate_decoder_errors()(lambda: encode_png(decode())),
        lambda: values_of(decode()),
        index,
        is_8_bit=is_8_bit,
        is_turned=True,
    )


def _tiff_pages(data: bytes) -> list[Page]:
    file = tifffile.TiffFile(io.BytesIO(data))
    check_page_count(len(file.pages))
    every = [page.aspage() for page in file.pages]
    pages = [page for page in every if not (page.is_reduced or page.is_mask)] or every[:1]
    if not pages:
        raise InputError("The picture is damaged: it has no page.")
    if len(every) == 1 and file.series[0].is_truncated:  # ImageJ lists only a long stack's first
        check_array_size(file.series[0].nbytes)
        return _pages_in(file.series[0].asarray())
    first = pages[0]
    if len(pages) == 1 and (first.axes == "SYX" or not _suits_pillow(first)):
        array = _decode(first)
        if first.axes == "SYX":  # which is how tifffile saves any stack of three or four
            is_colour = first.photometric == tifffile.PHOTOMETRIC.RGB and not _are_masks(array)
            if not is_colour or (len(array) == 4 and not _is_alpha(array[3])):
                return _pages_in(array)
            array = np.moveaxis(array, 0, -1)
        is_plain = array.ndim == 3 and first.photometric == tifffile.PHOTOMETRIC.RGB
        if not (is_plain and first.index == 0 and _is_bright_photograph(array)):
            return _pages_in(array)
    if len(pages) == 1 and first.index == 0:
        return [_whole(data)]
    if all(_suits_pillow(page) and page.bitspersample <= 8 for page in pages):
        picture = open_header(data)
        return [_frame(picture, page.index) for page in pages]
    return [replace(Page.of_values(partial(_values, page)), index=page.index) for page in pages]


def _values(page: tifffile.TiffPage) -> NDArray[Any]:
    array = _decode(page)
    return np.moveaxis(array, 0, -1) if page.axes == "SYX" else array


def _is_alpha(plane: NDArray[Any]) -> bool:
    """What an alpha channel shows is mostly opaque. A slice of a stack has all kinds of values."""
    return bool(2 * np.count_nonzero(plane == plane.max()) > np.count_nonzero(plane) > 0)


def _is_bright_photograph(colours: NDArray[Any]) -> bool:
    """Pillow reads such a picture well enough in 8 bits, so its file can stay as it is."""
    if colours.dtype.kind != "u" or colours.itemsize > 2 or colours.shape[-1] not in (3, 4):
        return False
    is_bright = colours.max() > np.iinfo(colours.dtype).max // 2
    return bool(is_bright and len(np.unique(colours[::4, ::4])) > 64)


def _suits_pillow(page: tifffile.TiffPage) -> bool:
    kind, samples = str(page.dtype), page.samplesperpixel
    is_whole = page.dtype is not None and page.bitspersample == 8 * page.dtype.itemsize
    has_alpha = samples == 2 and any(page.extrasamples)
    is_stack = samples > 1 and page.photometric < tifffile.PHOTOMETRIC.RGB and not has_alpha
    if page.imagedepth > 1 or is_stack:
        return False
    is_deep_grey = samples == 1 and is_whole and kind in ("uint16", "int16", "int32", "float32")
    is_plain = page.photometric == tifffile.PHOTOMETRIC.MINISBLACK
    return kind in ("bool", "uint8") or (is_deep_grey and is_plain)


def _decode(page: tifffile.TiffPage) -> NDArray[Any]:
    with translate_decoder_errors():
        check_picture_size(page.imagewidth, page.imagelength)
        check_array_size(page.nbytes)
        return page.asarray()


def _pages_in(array: NDArray[Any], is_from_matlab: bool = False) -> list[Page]:
    """Splits along MATLAB's last axis or NumPy's first, unless the sizes contradict that."""
    array = array.reshape([n for n in array.shape if n != 1] if array.ndim > 2 else array.shape)
    if array.ndim < 2 or not array.size:
        raise InputError("It holds no 2-D array of numbers.")
    if array.ndim == 2 or (array.ndim == 3 and _is_colour(array)):
        array = array[None]
    elif array.ndim == 4 and is_from_matlab and _is_colour(array[..., 0]):
        array = np.moveaxis(array, -1, 0)
    elif array.ndim == 3:
        array = np.moveaxis(array, -1, 0) if _ends_in_pages(array.shape, is_from_matlab) else array
    elif not (array.ndim == 4 and _is_colour(array[0])):
        size = " x ".join(map(str, array.shape))
        raise InputError(f"Its array is {size}, which is neither a picture nor a stack of them.")
    check_page_count(len(array))
    return [replace(Page.of_values(page.view), is_8_bit=page.dtype == np.uint8) for page in array]


def _ends_in_pages(shape: tuple[int, ...], usually: bool) -> bool:
    first, middle, last = shape
    if first != last and middle in (first, last):
        return middle == first  # the pages are square
    if 2 * min(first, last) < min(middle, max(first, last)):
        return last < first
    return usually


def _is_colour(array: NDArray[Any]) -> bool:
    if array.shape[-1] not in (3, 4):
        return False
    planes = np.moveaxis(array, -1, 0)
    # Full red, green and blue are colours, unless a fourth plane would hide them.
    is_hidden = len(planes) == 4 and planes[:3, planes[3] == 0].any()
    return not (_are_masks(planes) and (array.max() <= 1 or is_hidden))


def _are_masks(planes: NDArray[Any]) -> bool:
    """Tells whether the planes differ, and each holds only 0 and the same other value."""
    return bool(np.isin(planes, (0, planes.max())).all() and (planes[:3] != planes[0]).any())
