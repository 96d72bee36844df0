"""Draws a tracing's lines into pixels. Nothing is measured on these pixels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats, Ints, Mask, Size
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.traced_lines import TracedLines

DEFAULT_WIDTH = 5  # at which a line is drawn if its file states no radius

_ROUNDING = 0.01  # what a radius may have gained by being written in decimals
_FAR = 2**30  # outside any picture

_Pixels = NDArray[np.int64]  # N x 2 of (x, y)


class LinePixels(NamedTuple):
    """An 8-connected path for each segment, inside the picture or not."""

    pixels: _Pixels
    radii: Floats
    offsets: Ints


def pixel_indices(lines: TracedLines) -> Floats:
    """Returns where each point of the lines stands among their `line_pixels`."""
    steps = np.abs(np.diff(_corners(lines), axis=0)).max(axis=1, initial=0)
    steps[lines.offsets[1:-1] - 1] = 1  # from one segment's last pixel to the next one's first
    return np.append(0, steps.cumsum())


def _corners(lines: TracedLines) -> Floats:
    return np.rint(lines.points[:, :2]).clip(-_FAR, _FAR)


def line_pixels(lines: TracedLines, unstated_radius: float = DEFAULT_WIDTH / 2) -> LinePixels:
    corners, places = _corners(lines), pixel_indices(lines)
    check_tracing(length=places[-1])
    each = np.arange(places[-1] + 1)
    radii = np.nan_to_num(lines.radii, nan=unstated_radius).clip(0)
    x, y, radii = (np.interp(each, places, values) for values in (*corners.T, radii))
    offsets = np.append(places[lines.offsets[:-1]], len(each)).astype(np.int32)
    return LinePixels(np.rint(np.column_stack([x, y])).astype(np.int64), radii, offsets)


def is_inside(points: Floats | _Pixels, size: Size) -> Mask:
    pixels = np.rint(points)
    return np.asarray(((pixels >= 0) & (pixels < size)).all(axis=1))


def axis_of_lines(ends: Ints, lines: TracedLines, depths: Ints) -> Axis:
    """`depths` has the squared radius at each pixel of the picture, and 0 outside the shape.

    Where a line is outside the picture, its path follows the picture's edge, with a depth of 0.
    So people can still reach it, and the graph stays whole.
    """
    height, width = depths.shape
    pixels, _, offsets = line_pixels(lines)
    points = pixels.clip(0, (width - 1, height - 1)).astype(np.int32)
    inside = is_inside(pixels, (width, height))
    is_new = np.append(True, np.diff(points, axis=0).any(axis=1) | np.diff(inside))
    is_new[offsets[:-1]] = True
    firsts = np.flatnonzero(is_new)
    points, inside = points[firsts], inside[firsts]
    return Axis(
        width=width,
        height=height,
        area=int(np.count_nonzero(depths)),
        points=points,
        depths=np.maximum(depths[points[:, 1], points[:, 0]], 1) * inside,
        offsets=np.searchsorted(firsts, offsets).astype(np.int32),
        ends=ends,
        tip_count=int(np.count_nonzero(np.bincount(ends.ravel()) == 1)),
        lines=lines,
    )


def line_discs(ends: Ints, lines: TracedLines) -> tuple[_Pixels, Floats]:
    """Returns the centres and radii of the discs that make the shape, with one for each soma."""
    pixels, radii, offsets = line_pixels(lines)
    soma_radii = np.zeros(ends.max() + 1)
    soma_radii[list(lines.somas)] = list(lines.somas.values())
    at_nodes = np.column_stack([offsets[:-1], offsets[1:] - 1])
    radii[at_nodes] = np.fmax(radii[at_nodes], soma_radii[ends])
    return pixels, radii


def stated_radii(lines: TracedLines, is_kept: Mask, size: Size) -> Floats:
    """Draws the largest radius that the file states at each pixel of the kept segments, or 0."""
    pixels, radii, offsets = line_pixels(lines, unstated_radius=np.nan)
    is_drawn = is_kept.repeat(np.diff(offsets)) & is_inside(pixels, size)
    x, y = pixels[is_drawn].T
    drawn = np.zeros(size[::-1])
    np.fmax.at(drawn, (y, x), radii[is_drawn])
    return drawn


def draw_discs(centres: _Pixels, radii: Floats, size: Size) -> tuple[Mask, Mask]:
    """Returns the shape, and the discs' centres. What lies outside the picture is left out."""
    shape, skeleton = np.zeros(size[::-1], np.bool_), np.zeros(size[::-1], np.bool_)
    if (kept := is_inside(centres, size)).any():
        centres, radii = centres[kept], radii[kept]
        margin = int(radii.max()) + 1
        corner, end = np.maximum(centres.min(axis=0) - margin, 0), centres.max(axis=0) + margin + 1
        box = np.s_[corner[1] : end[1], corner[0] : end[0]]
        skeleton[centres[:, 1], centres[:, 0]] = True
        shape[box] = skeleton[box] | _discs(centres - corner, radii, *shape[box].shape)
    return shape, skeleton


def _discs(centres: _Pixels, radii: Floats, height: int, width: int) -> Mask:
    """Draws discs. A radius is the distance to the background, so a disc's rim is not part of it.

    For each row of a disc, the leftmost pixel records how far right the row reaches.
    """
    order = np.argsort(radii)
    (x, y), radii = centres[order].T, radii[order] - _ROUNDING
    reach, most = np.zeros(height * width, np.int32), min(int(radii[-1]), height)
    for down in range(-most, most + 1):
        wide = np.s_[np.searchsorted(radii, abs(down)) :]
        half, rows = np.sqrt(radii[wide] ** 2 - down**2).astype(np.int64), y[wide] + down
        kept = (rows >= 0) & (rows < height)
        starts = rows * width + np.maximum(x[wide] - half, 0)
        np.maximum.at(reach, starts[kept], (x[wide] + half + 1)[kept].astype(np.int32))
    return np.maximum.accumulate(reach.reshape(height, width), axis=1) > np.arange(width)
