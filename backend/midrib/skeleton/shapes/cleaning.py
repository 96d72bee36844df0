"""Removes the specks and pinholes that would each add a branch or a loop to a skeleton."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from midrib.choices import Flaw, Holes
from midrib.errors import InputError
from midrib.skeleton.arrays import Ints, Mask, Singles

SMALL_SHARE = 0.005  # of the object's area
MAX_PINHOLE_PIXELS = (
    8  # the largest hole that `pinholes` fills. In COCO, polygons leave holes of 1 to 4.
)
_PINHOLE_DEPTH = 1.5  # px; a skeleton through a filled one strays no farther from the mask
# A deeper hole is noise only if the stroke's radius is this many times its depth.
_DEPTHS_A_RADIUS = 5
_STROKE_AREA, _SHORTEST_STROKE = 1.7, 6  # in squares of a piece's width, and in px
_ROUNDS = 3  # Neighbouring holes hide the stroke's width until some of them are filled.


@dataclass(frozen=True)
class CleanedShape:
    shape: Mask
    holes_filled: int = 0
    specks_dropped: int = 0


def clean_shape(
    shape: Mask, holes: Holes, *, by_width: bool = True, keeps_strokes: bool = False
) -> CleanedShape:
    """Removes what is small relative to the whole object and, with `by_width`, to its strokes.

    With `keeps_strokes`, a piece that is itself a stroke stays, however thick the others are.
    """
    if holes == "keep":
        return CleanedShape(shape)
    # A root system fills little of its photograph, and nothing round it can change.
    left, top, width, height = cv2.boundingRect(shape.astype(np.uint8))
    box, whole = (
        np.s_[top : top + max(height, 1), left : left + max(width, 1)],
        np.zeros_like(shape),
    )
    cleaned = _clean_box(shape[box], holes, by_width, keeps_strokes)
    whole[box] = cleaned.shape
    return replace(cleaned, shape=whole)


def _clean_box(shape: Mask, holes: Holes, by_width: bool, keeps_strokes: bool) -> CleanedShape:
    if holes == "pinholes":
        labels, stats = _background(shape)
        filled = stats[:, cv2.CC_STAT_AREA] <= MAX_PINHOLE_PIXELS
        filled[:2] = True, False
        return CleanedShape(filled[labels[1:-1, 1:-1]], int(filled[2:].sum()))
    small = SMALL_SHARE * np.count_nonzero(shape)

    labels, stats = _regions(shape, connectivity=8)
    specks = stats[1:, cv2.CC_STAT_AREA] < small
    if specks.any() and by_width:
        # The mean depth of a stroke is a quarter of its width.
        specks &= _sizes(stats[1:]) <= 4 * (depths := depths_of(shape))[shape].mean()
        if keeps_strokes:
            specks &= ~_are_strokes(labels[shape], depths[shape], stats)[1:]
    if specks.any():
        if specks.all():
            raise InputError(
                f"Every part of it is a speck, under {SMALL_SHARE:.1%} of the whole. "
                "Set holes to 'keep' if that is the shape."
            )
        shape = np.append(False, ~specks)[labels]

    labels, stats = _background(shape)
    filled = stats[:, cv2.CC_STAT_AREA] < (small if holes == "small" else np.inf)
    filled[:2] = True, False
    if filled[2:].any():
        if holes == "small" and by_width:
            filled = _pinholes(labels, stats, filled)
        shape = filled[labels[1:-1, 1:-1]]
    return CleanedShape(shape, int(filled[2:].sum()), int(specks.sum()))


def _are_strokes(labels: Ints, depths: Singles, stats: Ints) -> Mask:
    """Tells for each piece whether it is about twice as long as it is wide, or more."""
    radii = np.ones(len(stats), np.float32)
    np.maximum.at(radii, labels, depths)
    is_long: Mask = stats[:, cv2.CC_STAT_AREA] >= _STROKE_AREA * (2 * radii - 1) ** 2
    return is_long & (_sizes(stats) >= _SHORTEST_STROKE)


def depths_of(shape: Mask) -> Singles:
    """Returns each pixel's distance to the background, which surrounds the picture."""
    return _depths(np.pad(shape, 1))[1:-1, 1:-1]


def _background(shape: Mask) -> tuple[Ints, Ints]:
    """Labels the background, after adding a frame of one pixel. The outside gets label 1."""
    return _regions(np.pad(~shape, 1, constant_values=True), connectivity=4)


def _pinholes(labels: Ints, stats: Ints, is_small: Mask) -> Mask:
    """Returns the labels to fill: the object, and holes that are tiny beside their stroke."""
    inside = is_small[labels] & (labels > 0)
    depths, sizes = np.zeros(len(stats), np.float32), _sizes(stats)
    np.maximum.at(depths, labels[inside], _depths(inside)[inside])
    needed = np.maximum((sizes - 1) / 2, (depths > _PINHOLE_DEPTH) * depths * _DEPTHS_A_RADIUS)
    filled = is_small & (needed <= 1)
    filled[0] = True
    for _ in range(_ROUNDS):
        if not (left_over := np.flatnonzero(is_small & ~filled).tolist()):
            break
        radii = _depths(filled[labels])
        for hole in left_over:
            left, top, width, height, _ = stats[hole].tolist()
            reach = round(2 * float(needed[hole]))
            rows = slice(max(top - reach, 0), top + height + reach)
            around = radii[rows, max(left - reach, 0) : left + width + reach]
            filled[hole] = around.max() >= needed[hole]
        if not filled[left_over].any():
            break
    return filled


def _regions(mask: Mask, connectivity: int) -> tuple[Ints, Ints]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        mask.astype(np.uint8), connectivity=connectivity
    )
    return np.asarray(labels, np.int32), np.asarray(stats, np.int32)


def _sizes(stats: Ints) -> Ints:
    sizes: Ints = np.maximum(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
    return sizes


def _depths(mask: Mask) -> Singles:
    depths = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(depths, np.float32)


def without_flaw(cleaned: CleanedShape, kind: Flaw, x: int, y: int) -> CleanedShape:
    """Fill the hole or drop the part at that pixel. Anything else there stays as it is."""
    shape, is_hole = cleaned.shape, kind == "hole"
    if y >= shape.shape[0] or x >= shape.shape[1] or shape[y, x] == is_hole:
        return cleaned
    grid = np.pad(shape, 1).astype(np.uint8)
    cv2.floodFill(grid, None, (x + 1, y + 1), (int(is_hole),), flags=4 if is_hole else 8)
    if grid[0, 0] or not grid.any():  # that was the outside, or the only part
        return cleaned
    holes, specks = cleaned.holes_filled + is_hole, cleaned.specks_dropped + (not is_hole)
    return CleanedShape(grid[1:-1, 1:-1].astype(np.bool_), holes, specks)


def without_noise(shape: Mask) -> Mask:
    """Cleans a model's mask, which may be empty or hold nothing but specks."""
    try:
        return clean_shape(shape, "small", by_width=False).shape
    except InputError:
        return shape
