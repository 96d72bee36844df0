"""Fills the hole that an unstained nucleus leaves in a soma, which would make the soma a loop."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from midrib.skeleton.arrays import Ints, Mask, Singles
from midrib.skeleton.shapes.cleaning import CleanedShape, depths_of

# Roundness is a hole's area over that of the ellipse with its moments. A triangle has 0.83, and
# a square 0.95.
_ROUND, _ELLIPSE = 0.88, 0.99
_LEAST_ELLIPSE = 150  # px; any smaller hole may look like one
_MAX_ELONGATION = 2.5
_THICK_WALL = 1.4  # in widths of the dendrites. A loop of strands has walls of 1.
# These are in radii of the filled soma.
_LEAST_WALL, _LEAST_ELLIPSE_WALL = 0.35, 0.25
_REACH = 2.5
_MAX_RIVAL = 0.5  # any disc beyond that reach
_TRIED = 4  # holes of each piece, so that a mesh takes no time


class _Hole(NamedTuple):
    window: tuple[slice, slice]
    pixels: Mask  # in the window, with any nucleolus
    centre: Ints  # the row and column of the widest disc, once it is filled
    radius: float
    wall: float  # its median thickness
    is_ellipse: bool


def fill_nuclei(cleaned: CleanedShape) -> CleanedShape:
    """Fills each round hole in a body that is then much wider than the rest of its piece."""
    shape, count = cleaned.shape.copy(), 0
    outlines, links = cv2.findContours(
        shape.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE
    )
    by_piece: dict[int, list[Ints]] = {}
    for outline, (*_, piece) in zip(outlines, links[0] if outlines else (), strict=True):
        if piece >= 0 and _roundness(rim := np.asarray(outline[:, 0], np.int32)) >= _ROUND:
            by_piece.setdefault(piece, []).append(rim)
    if not by_piece:
        return cleaned
    depths = depths_of(shape)
    ridge = np.argwhere(shape & (depths >= cv2.dilate(depths, np.ones((3, 3), np.uint8))))
    pieces = cv2.connectedComponents(shape.astype(np.uint8))[1]
    for rims in by_piece.values():
        points = ridge[pieces[*ridge.T] == pieces[*rims[0][0, ::-1]]]
        radii = depths[*points.T]
        for rim in sorted(rims, key=len, reverse=True)[:_TRIED]:
            if _is_nucleus(hole := _hole(shape, rim, float(radii.max())), points, radii):
                shape[hole.window] |= hole.pixels
                count += 1
    return replace(cleaned, shape=shape, holes_filled=cleaned.holes_filled + count)


def _roundness(rim: Ints) -> float:
    """Is 0 for a slit, as between two strands that run side by side."""
    moments = cv2.moments(rim)
    spread = [[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]
    short, long = np.sqrt(np.linalg.eigvalsh(spread).clip(0) / max(moments["m00"], 1))
    is_compact = 0 < long <= _MAX_ELONGATION * short
    return float(moments["m00"] / (4 * np.pi * short * long)) if is_compact else 0


def _hole(shape: Mask, rim: Ints, widest: float) -> _Hole:
    margin = int(2 * widest) + 2
    corner = np.maximum(rim.min(axis=0) - margin, 0)
    right, bottom = rim.max(axis=0) + margin + 1
    window = slice(corner[1], bottom), slice(corner[0], right)
    drawn = np.zeros(shape[window].shape, np.uint8)
    pixels = cv2.fillPoly(drawn, [rim - corner], (1,)) > 0
    depths = depths_of(shape[window] | pixels)
    return _Hole(
        window,
        pixels,
        np.array(ndimage.maximum_position(depths), np.int32) + corner[::-1],
        float(depths.max()),
        float(np.median(depths[*(rim - corner).T[::-1]])),
        pixels.sum() >= _LEAST_ELLIPSE and _roundness(rim) >= _ELLIPSE,
    )


def _is_nucleus(hole: _Hole, ridge: Ints, radii: Singles) -> bool:
    """`ridge` holds the middles of the piece's strokes, and `radii` their depths."""
    far = radii[np.hypot(*(ridge - hole.centre).T) > _REACH * hole.radius]
    if not len(far) or far.max() > _MAX_RIVAL * hole.radius:
        return False
    dendrite_width = 2 * float(np.percentile(far, 75)) - 1
    if hole.is_ellipse:
        return hole.wall >= _LEAST_ELLIPSE_WALL * hole.radius
    return hole.wall >= max(_THICK_WALL * dendrite_width, _LEAST_WALL * hole.radius)
