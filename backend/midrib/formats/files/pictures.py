"""Decodes and encodes picture files."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import imagecodecs
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.PngImagePlugin import PngInfo

from midrib.errors import InputError
from midrib.formats.files.stretching import Levels, full_range, stretch
from midrib.limits import MAX_PIXELS, check_picture_size
from midrib.skeleton.arrays import Bytes, Mask

_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "TIFF", "WEBP", "PPM")
BAND_ROWS = 256  # a large picture is converted this many rows at a time
LOSSY = "lossy"  # a key of a picture's `info`
DEEP_GREY = ("I", "F", "I;16", "I;16L", "I;16B", "I;16N")
_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_PNG_ORIENTATION_CHUNKS = re.compile(rb"eXIf|tEXt|zTXt|iTXt")

# Our own, lower, limit refuses such a picture right after Pillow's warning.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_picture(data: bytes) -> Image.Image:
    """Decode a picture and turn it upright."""
    with translate_decoder_errors():
        return upright(open_header(data))


def open_header(data: bytes) -> Image.Image:
    if not data:
        raise InputError("The file is empty.")
    picture = Image.open(io.BytesIO(data), formats=_FORMATS)
    if picture.format == "WEBP":
        # VP8L is its lossless chunk, which Pillow does not report.
        picture.info[LOSSY] = b"VP8L" not in data
    return picture


def upright(picture: Image.Image) -> Image.Image:
    """Decode the picture's current page, and apply its orientation tag."""
    check_picture_size(*picture.size)
    picture.load()
    tags = getattr(picture, "tag_v2", {})
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode == "L" and tags.get(ExifTags.Base.PhotometricInterpretation) == 0:
        # White is zero, and Pillow has inverted it. A palette keeps both the values and the look.
        picture = ImageOps.invert(picture)
        picture.putpalette([value for value in range(255, -1, -1) for _ in "RGB"])
    return picture


@contextmanager
def translate_decoder_errors() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError(
            "It is not a PNG, GIF, JPEG, BMP, TIFF, WebP or Netpbm picture."
        ) from error
    except Image.DecompressionBombError as error:
        raise InputError(f"It is over the limit of {MAX_PIXELS // 10**6} megapixels.") from error
    except Exception as error:  # Pillow's decoders raise many kinds for damaged data
        raise InputError(f"The picture is damaged: {error}.") from error


def is_tiff(data: bytes) -> bool:
    return data.startswith(_TIFF)


def is_deep_colour(data: bytes) -> bool:
    """Tells whether it has 16 bits for each colour, of which Pillow keeps only the upper 8."""
    with translate_decoder_errors():
        header = open_header(data)
    if header.mode not in ("RGB", "RGBA"):
        return False
    if header.format == "PNG":
        return data[24] == 16  # the bit depth in its IHDR chunk
    return 16 in getattr(header, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, ())


def is_deep(data: bytes) -> bool:
    return is_deep_colour(data) or open_header(data).mode in DEEP_GREY


def decode_values(data: bytes) -> NDArray[Any]:
    """Return the upright picture's values at their full depth, as H x W or H x W x channels."""
    if not is_deep_colour(data):
        return values_of(open_picture(data))
    with translate_decoder_errors():
        check_picture_size(*open_header(data).size)
        if is_tiff(data):
            page = tifffile.TiffFile(io.BytesIO(data)).pages.first
            deep = np.moveaxis(page.asarray(), page.axes.index("S"), -1)
        else:
            deep = imagecodecs.png_decode(data)
    bands, orientation = [], orientation_of(data)
    for band in np.moveaxis(deep, -1, 0):  # Pillow holds 16 bits only in a grey picture
        grey = Image.fromarray(band)
        grey.getexif()[ExifTags.Base.Orientation] = orientation
        bands.append(np.asarray(ImageOps.exif_transpose(grey)))
    return np.dstack(bands)


def values_of(picture: Image.Image) -> NDArray[Any]:
    """Return a palette's colours and not its indices."""
    if picture.mode in (*DEEP_GREY, "L", "LA", "RGB", "RGBA"):
        return np.asarray(picture)
    colours = np.asarray(picture.convert("RGBA" if picture.has_transparency_data else "RGB"))
    return colours[..., 0] if (colours == colours[..., :1]).all() else colours


def to_8_bits(values: NDArray[Any]) -> Image.Image:
    """Stretch a photograph's values, unless they have 8 bits already. Alpha keeps its range."""
    if values.dtype == np.uint8:
        return Image.fromarray(values)
    if values.ndim == 2 or values.shape[2] == 3:
        return Image.fromarray(stretch(values))
    if values.shape[2] not in (2, 4):
        raise InputError(f"A page of it has {values.shape[2]} channels, and not 1, 3 or 4.")
    alpha = stretch(values[..., -1], Levels(0, full_range(values[..., -1]).white))
    return Image.fromarray(np.dstack([stretch(values[..., :-1]), alpha]))


def open_photograph(data: bytes) -> Image.Image:
    """Return the picture in RGB, as a viewer would show it."""
    return flatten_on_white(_open_in_8_bits(data))


def photograph_pixels(data: bytes) -> Bytes:
    """Return `open_photograph` as H x W x 3. Converting it whole would hold three more copies."""
    picture = _open_in_8_bits(data)
    pixels = np.empty((picture.height, picture.width, 3), np.uint8)
    for top in range(0, picture.height, BAND_ROWS):
        band = picture.crop((0, top, picture.width, min(top + BAND_ROWS, picture.height)))
        pixels[top : top + BAND_ROWS] = np.asarray(flatten_on_white(band))
    return pixels


def _open_in_8_bits(data: bytes) -> Image.Image:
    if is_deep_colour(data):
        return to_8_bits(decode_values(data))
    return _without_deep_grey(open_picture(data), is_mask=False)


def to_display_rgb(picture: Image.Image, *, is_mask: bool = False) -> Image.Image:
    return flatten_on_white(_without_deep_grey(picture, is_mask))


def _without_deep_grey(picture: Image.Image, is_mask: bool) -> Image.Image:
    if picture.mode not in DEEP_GREY:
        return picture
    values = np.asarray(picture)
    return Image.fromarray(stretch(values, full_range(values) if is_mask else None))


def flatten_on_white(picture: Image.Image) -> Image.Image:
    """Return the picture in RGB, with white where it is transparent."""
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    white = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(white, picture.convert("RGBA")).convert("RGB")


def decode_mask(data: bytes) -> Mask:
    """Undoes `encode_mask`."""
    return np.asarray(open_picture(data)) > 0


def orientation_of(data: bytes) -> int:
    """Return the EXIF orientation, from 1 to 8. The value 1 means that it is stored upright."""
    with translate_decoder_errors():
        header = open_header(data)
        if header.format == "PNG" and not _PNG_ORIENTATION_CHUNKS.search(data):
            return 1  # Pillow would decode all of it to find that out
        check_picture_size(*header.size)
        orientation = header.getexif().get(ExifTags.Base.Orientation, 1)
    return int(orientation) if orientation in range(2, 9) else 1


def has_orientation_tag(data: bytes) -> bool:
    return orientation_of(data) != 1


def for_browsers(data: bytes, *, is_mask: bool = False) -> tuple[bytes, str]:
    """Return an upright PNG or JPEG, and its media type.

    Most files are returned unchanged, so the result may still have metadata. `without_metadata`
    removes that whenever the picture is sent or written. A deep photograph is stretched, while a
    deep mask keeps its whole range.
    """
    header = open_header(data)
    is_jpeg = header.format in ("JPEG", "MPO")  # MPO is a JPEG followed by more pictures
    is_still_png = header.format == "PNG" and not getattr(header, "is_animated", False)
    media_type = "image/jpeg" if is_jpeg else "image/png"
    is_supported = (is_jpeg or is_still_png) and header.mode not in (*DEEP_GREY, "CMYK")
    if is_deep_colour(data) and not is_mask:
        return encode_png(to_8_bits(decode_values(data))), media_type
    if is_supported and not has_orientation_tag(data):
        return data, media_type
    picture = _without_deep_grey(open_picture(data), is_mask)
    if picture.mode not in ("1", "L", "LA", "P", "RGB", "RGBA"):
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
        picture.info.pop("icc_profile", None)  # it was for other channels
    if not is_jpeg:
        return encode_png(picture), media_type
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=95, icc_profile=picture.info.get("icc_profile"))
    return buffer.getvalue(), media_type


def encode_png(picture: Image.Image, text: PngInfo | None = None) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", compress_level=3, pnginfo=text)
    return buffer.getvalue()


def encode_mask(mask: Mask) -> bytes:
    """Return an 8-bit PNG that is 255 where the mask is set."""
    return encode_png(Image.fromarray(np.where(mask, np.uint8(255), np.uint8(0))))


def encode_union(masks: Iterable[Mask], size: tuple[int, int]) -> bytes:
    """Encode the union of any number of masks, which all have that width and height."""
    union = np.zeros(size[::-1], np.bool_)
    for mask in masks:
        union |= mask
    return encode_mask(union)
