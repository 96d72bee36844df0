"""Removes the specks and pinholes that would each add a branch or a loop to a skeleton."""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.choices import Flaw, Holes
from midrib.errors import InputError
from midrib.skeleton.arrays import Mask

SMALL_SHARE = 0.005  # of the object's area


@dataclass(frozen=True)
class Cleaned:
    shape: Mask
    holes_filled: int = 0
    specks_dropped: int = 0


def clean_shape(shape: Mask, holes: Holes) -> Cleaned:
    if holes == "keep":
        return Cleaned(shape)
    small = SMALL_SHARE * np.count_nonzero(shape)

    _, labels, stats, _ = cv2.connectedComponentsWithStats(shape.astype(np.uint8), connectivity=8)
    specks = stats[1:, cv2.CC_STAT_AREA] < small
    if specks.any():
        if specks.all():
            raise InputError(
                f"Every part of it is a speck, under {SMALL_SHARE:.1%} of the whole. "
                "Set holes to 'keep' if that is the shape."
            )
        shape = np.append(False, ~specks)[np.asarray(labels, np.int32)]

    # The frame joins all that is outside the object, and comes first, so it is label 1.
    background = np.pad(~shape, 1, constant_values=True).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(background, connectivity=4)
    filled = stats[2:, cv2.CC_STAT_AREA] < (small if holes == "small" else np.inf)
    if filled.any():
        shape = np.append([True, False], filled)[np.asarray(labels, np.int32)[1:-1, 1:-1]]
    return Cleaned(shape, int(filled.sum()), int(specks.sum()))


def without_flaw(cleaned: Cleaned, kind: Flaw, x: int, y: int) -> Cleaned:
    """Fill the hole or drop the part at that pixel. Anything else there stays as it is."""
    shape, is_hole = cleaned.shape, kind == "hole"
    if y >= shape.shape[0] or x >= shape.shape[1] or shape[y, x] == is_hole:
        return cleaned
    grid = np.pad(shape, 1).astype(np.uint8)
    cv2.floodFill(grid, None, (x + 1, y + 1), (int(is_hole),), flags=4 if is_hole else 8)
    if grid[0, 0] or not grid.any():  # that was the outside, or the only part
        return cleaned
    holes, specks = cleaned.holes_filled + is_hole, cleaned.specks_dropped + (not is_hole)
    return Cleaned(grid[1:-1, 1:-1].astype(np.bool_), holes, specks)


def without_noise(shape: Mask) -> Mask:
    """For a model's mask, which may be empty or nothing but specks."""
    try:
        return clean_shape(shape, "small").shape
    except InputError:
        return shape
