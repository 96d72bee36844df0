"""Finds pictures that are the same but for size, compression, tone, mirroring or a slight crop."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from midrib.formats.files.pictures import BAND_ROWS

# The minimum correlation of duplicates. Different retinas reach 0.83, and a badly compressed copy
# of a photograph keeps 0.91.
MIN_PHOTOGRAPH_SIMILARITY = 0.86
MIN_SHAPE_SIMILARITY = 0.98  # silhouettes of one class have far more in common

_SIDE = 24
_ROWS, _COLUMNS = 1024, 4096  # of a block of pairs


def fingerprint_of(picture: Image.Image) -> bytes:
    """Returns a thumbnail of local contrast.

    It is equalised, so a shared frame does not dominate.
    """
    small = picture.convert("F").resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
    greys = np.asarray(small, np.float64)
    detail = greys - ndimage.gaussian_filter(greys, 1)
    detail /= ndimage.gaussian_filter(abs(detail), 1) + 0.1 * abs(detail).mean() + 1e-3
    return bytes(np.clip(np.rint(40 * detail), -127, 127).astype(np.int8))


def picture_key(fingerprint: bytes) -> str:
    """Is the same for the same pixels in any file, and gives nothing of the picture away."""
    return hashlib.sha256(fingerprint).hexdigest()[:16]


def key_of_pixels(pixels: NDArray[np.uint8]) -> str:
    """Narrows a band at a time, as resizing would, so that no large picture is held as floats."""
    bands = (Image.fromarray(pixels[y : y + BAND_ROWS]) for y in range(0, len(pixels), BAND_ROWS))
    narrow = [
        np.asarray(band.convert("F").resize((_SIDE, band.height), Image.Resampling.BILINEAR))
        for band in bands
    ]
    return picture_key(fingerprint_of(Image.fromarray(np.vstack(narrow))))


def group_duplicates(
    fingerprints: Sequence[bytes],
    min_similarity: float,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> list[int]:
    """Returns a group number for each picture. A chain of similar pairs makes one group.

    A blank picture is a duplicate of no other.
    """
    indices = {
        fingerprint: index
        for index, fingerprint in enumerate(dict.fromkeys(filter(any, fingerprints)))
    }
    even, odd = _even_and_odd_parts(list(indices))
    count, groups = len(indices), np.arange(len(indices))
    for top in range(0, count, _ROWS):
        for left in range(top, count, _COLUMNS):
            rows, columns = slice(top, top + _ROWS), slice(left, left + _COLUMNS)
            # The best of the two as they are, with one mirrored, and with one inverted.
            best = abs(even[rows] @ even[columns].T)
            best += abs(odd[rows] @ odd[columns].T)
            if best.max() >= min_similarity:
                first, second = np.nonzero(best >= min_similarity)
                joins = np.ones(len(first), np.bool_), (groups[top + first], groups[left + second])
                groups = connected_components(coo_array(joins, (count, count)), False)[1][groups]
        report(count**2 - max(count - top - _ROWS, 0) ** 2, count**2)
    return [
        int(groups[indices[fingerprint]]) if fingerprint in indices else count + index
        for index, fingerprint in enumerate(fingerprints)
    ]


def _even_and_odd_parts(
    fingerprints: list[bytes],
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Splits each fingerprint into the part that mirroring keeps and the part that it negates.

    The two parts together have length 1.
    """
    cells = np.frombuffer(b"".join(fingerprints), np.int8).reshape(-1, _SIDE, _SIDE)
    left, right = cells[..., : _SIDE // 2], cells[..., : _SIDE // 2 - 1 : -1]
    shape = len(cells), _SIDE**2 // 2
    even = np.add(left, right, dtype=np.float32).reshape(shape)
    odd = np.subtract(left, right, dtype=np.float32).reshape(shape)
    even -= even.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.vecdot(even, even) + np.vecdot(odd, odd))[:, None] + 1e-9
    even /= lengths
    odd /= lengths
    return even, odd
