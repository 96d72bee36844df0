"""Picture files."""

import io
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from midrib.choices import Foreground
from midrib.errors import InputError
from midrib.limits import MAX_PIXELS, check_picture_size
from midrib.skeleton.arrays import Mask

_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "TIFF", "WEBP")
DEEP_GREY = ("I", "F", "I;16", "I;16L", "I;16B", "I;16N")

# Our own, lower, limit refuses such a picture right after Pillow's warning.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_picture(data: bytes) -> Image.Image:
    """Decode a picture and turn it upright."""
    if not data:
        raise InputError("The file is empty.")
    try:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        check_picture_size(*picture.size)
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError("It is not a PNG, GIF, JPEG, BMP, TIFF or WebP picture.") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"It is over the limit of {MAX_PIXELS // 10**6} megapixels.") from error
    except Exception as error:  # Pillow's decoders raise many kinds for damaged data
        raise InputError(f"The picture is damaged: {error}.") from error
    return picture


def open_photograph(data: bytes) -> Image.Image:
    """As a person sees it, in RGB."""
    picture = open_picture(data)
    return on_paper(open_picture(for_browsers(data)[0]) if picture.mode in DEEP_GREY else picture)


def on_paper(picture: Image.Image) -> Image.Image:
    """In RGB, and white where it is transparent."""
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    paper = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")


def read_shape(data: bytes, foreground: Foreground = "auto") -> Mask:
    return shape_in(open_picture(data), foreground)


def shape_in(picture: Image.Image, foreground: Foreground) -> Mask:
    """Tell object from background: by alpha if it varies, else by tone."""
    if picture.mode in DEEP_GREY:
        return _by_tone(np.nan_to_num(np.asarray(picture)), foreground)
    if (opaque := opacity_mask(picture)) is not None:
        return opaque
    picture = picture.convert("RGBA") if picture.has_transparency_data else picture
    return _by_tone(np.asarray(picture.convert("L")), foreground)


def opacity_mask(picture: Image.Image) -> Mask | None:
    if picture.has_transparency_data and picture.mode not in DEEP_GREY:
        alpha = np.asarray(picture.convert("RGBA").getchannel("A"))
        if 2 * int(alpha.min()) < alpha.max():
            return alpha > (int(alpha.min()) + int(alpha.max())) / 2
    return None


def border_of(array: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([array[0], array[-1], array[1:-1, 0], array[1:-1, -1]])


def _by_tone(tones: NDArray[np.generic], foreground: Foreground) -> Mask:
    darkest, lightest = float(tones.min()), float(tones.max())
    if darkest == lightest:
        if foreground != ("light" if lightest > 0 else "dark"):
            raise InputError("The picture has one tone only, so it shows no shape.")
        return np.ones(tones.shape, np.bool_)
    light: Mask = np.greater(tones, (darkest + lightest) / 2)
    if foreground == "auto":
        foreground = "dark" if border_of(light).mean() > 0.5 else "light"
    return light if foreground == "light" else ~light


def is_turned(data: bytes) -> bool:
    exif = Image.open(io.BytesIO(data), formats=_FORMATS).getexif()
    return bool(exif.get(ExifTags.Base.Orientation, 1) != 1)


def for_browsers(data: bytes) -> tuple[bytes, str]:
    """The picture, upright, with its media type. Most files serve as they are."""
    header = Image.open(io.BytesIO(data), formats=_FORMATS)
    if (
        header.format in ("PNG", "JPEG")
        and header.mode not in (*DEEP_GREY, "CMYK")
        and not getattr(header, "is_animated", False)
        and not is_turned(data)
    ):
        return data, Image.MIME[header.format]
    picture = open_picture(data)
    if picture.mode in DEEP_GREY:
        tones = np.nan_to_num(np.asarray(picture, np.float64))
        picture = Image.fromarray(np.uint8(255 * (tones - tones.min()) / (np.ptp(tones) or 1)))
    elif picture.mode not in ("1", "L", "LA", "P", "RGB", "RGBA"):
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    if header.format not in ("JPEG", "MPO"):
        return encode_png(picture), "image/png"
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=95)
    return buffer.getvalue(), "image/jpeg"


def encode_png(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def encode_mask(mask: Mask) -> bytes:
    """An 8-bit PNG, 255 where the mask is set."""
    return encode_png(Image.fromarray(np.where(mask, np.uint8(255), np.uint8(0))))
