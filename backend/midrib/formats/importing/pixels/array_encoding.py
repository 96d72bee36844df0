"""Encodes an array of numbers as a picture file that Pillow can read."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from midrib.errors import InputError
from midrib.formats.files.pictures import encode_png
from midrib.limits import check_picture_size

_DEPTHS = (8, 10, 12, 14, 16)


def check_plane(array: NDArray[Any]) -> None:
    if array.ndim not in (2, 3) or not array.size or array.dtype.kind not in "biuf":
        raise InputError("A page of it is not a 2-D array of real numbers.")
    check_picture_size(array.shape[1], array.shape[0])


def encode_array(array: NDArray[Any]) -> bytes:
    """Grey values stay as they are, so that `--values` means what the file says."""
    check_plane(array)
    array = np.nan_to_num(
        array.astype(np.uint8) if array.dtype == bool else array, posinf=0, neginf=0
    )
    if array.ndim == 3 and array.shape[2] not in (3, 4):
        raise InputError(f"A page of it has {array.shape[2]} channels, and not 1, 3 or 4.")
    if array.ndim == 3 and array.shape[2] == 3 and (array == array[..., :1]).all():
        array = array[..., 0]
    low, high = float(array.min()), float(array.max())
    is_whole = array.dtype.kind != "f" or not (array % 1).any()
    if array.ndim == 3 and is_whole and high > 255 and (ids := _as_ids(array)) is not None:
        array = ids
    elif array.ndim == 3:
        array = _as_bytes(array, low, high, is_whole)
    elif is_whole and low >= 0 and high < 2**16:
        array = array.astype(np.uint8 if high < 2**8 else np.uint16)
    elif is_whole and low >= -(2**31) and high < 2**31:
        array = array.astype(np.int32)
    elif is_whole:  # too large for any picture, so each is replaced by its rank
        distinct, ranks = np.unique(array, return_inverse=True)
        array = (ranks.reshape(array.shape) + (distinct[0] != 0)).astype(np.int32)
    else:
        array = array.astype(np.float32)
    picture = Image.fromarray(np.ascontiguousarray(array))
    if array.itemsize < 4:
        return encode_png(picture)
    picture.save(buffer := io.BytesIO(), "TIFF", compression="tiff_adobe_deflate")
    return buffer.getvalue()


def _as_ids(colours: NDArray[Any]) -> NDArray[np.uint16] | None:
    """Numbers the colours of a 16-bit label map, if 8 bits would merge two of them. Black is 0."""
    if len(np.unique(colours[::4, ::4])) > 64:
        return None
    distinct, ids = np.unique(colours.reshape(-1, colours.shape[2]), axis=0, return_inverse=True)
    if len(np.unique(distinct // 256, axis=0)) == len(distinct) or len(distinct) > 2**15:
        return None
    return np.asarray(ids.reshape(colours.shape[:2]) + distinct[0].any(), np.uint16)


def _as_bytes(colours: NDArray[Any], low: float, high: float, is_whole: bool) -> NDArray[np.uint8]:
    if is_whole and low >= 0 and 1 < high < 2**16:
        depth = next(depth for depth in _DEPTHS if high < 2**depth)
        return (colours.astype(np.uint16) >> depth - 8).astype(np.uint8)
    low, high = min(low, 0), 1 if high <= 1 else 255 if low >= 0 and high <= 255 else high
    scaled: NDArray[np.uint8] = np.rint(255 * (colours - low) / (high - low)).astype(np.uint8)
    return scaled
