"""Rasterizes a tracing into a thin skeleton, and into a shape with the tracing's widths."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from skimage.morphology import thin

from midrib.formats.importing.annotations.tracing import Radii, TracedTree
from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats, Mask, Size
from midrib.skeleton.network.length_and_width import distances_along

DEFAULT_WIDTH = 5

_TOUCHING = 1.5  # pixels that share a side or a corner are nearer than this
_MAX_OVERSHOOT = 20  # pixels of a child that may lie before it crosses its parent
_ROUNDING = 0.01  # what a radius may have gained by being written in decimals
_FAR = 2**40  # outside any picture, and still a whole number
_THINNING_ROUNDS = 4  # lines are thick only where a few run side by side

_Pixels = NDArray[np.int64]  # N x 2 of (x, y)


class TracedPixels(NamedTuple):
    """The pixels that a tree's strands run through, inside the picture or not."""

    pixels: _Pixels
    radii: Floats


def traced_pixels(tree: TracedTree) -> TracedPixels:
    paths: list[TracedPixels] = []
    tree_of = cache(lambda index: KDTree(paths[index].pixels))
    length = 0
    for strand, radii in zip(tree.strands, tree.radii, strict=True):
        pixels, positions = _line_pixels(strand.points)
        path = TracedPixels(pixels, _radii_at(positions, radii))
        if strand.parent is not None:
            path = _joined_to_parent(path, tree_of(strand.parent))
        check_tracing(length=(length := length + len(path.pixels)))
        paths.append(path)
    return TracedPixels(*map(np.concatenate, zip(*paths, strict=True)))


def is_inside(points: Floats | _Pixels, size: Size) -> Mask:
    pixels = np.rint(points)
    return np.asarray(((pixels >= 0) & (pixels < size)).all(axis=1))


def rasterize_tracing(traced: TracedPixels, size: Size) -> tuple[Mask, Mask]:
    """Returns the shape and the skeleton. What lies outside the picture is left out."""
    shape, skeleton = np.zeros(size[::-1], np.bool_), np.zeros(size[::-1], np.bool_)
    if (kept := is_inside(traced.pixels, size)).any():
        pixels, radii = traced.pixels[kept], traced.radii[kept]
        margin = int(radii.max()) + 1
        corner, end = np.maximum(pixels.min(axis=0) - margin, 0), pixels.max(axis=0) + margin + 1
        box = np.s_[corner[1] : end[1], corner[0] : end[0]]
        skeleton[pixels[:, 1], pixels[:, 0]] = True
        shape[box] = skeleton[box] | _discs(pixels - corner, radii, *shape[box].shape)
        skeleton[box] = thin(_without_slivers(skeleton[box], shape[box]), _THINNING_ROUNDS)
    return shape, skeleton


def _without_slivers(lines: Mask, shape: Mask) -> Mask:
    """Fills thin gaps between strands that run side by side, since each would make a loop."""
    is_close = shape & (cv2.dilate(lines.view(np.uint8), np.ones((3, 3), np.uint8)) > 0)
    outside = np.pad(~lines, 1, constant_values=True)
    count, labels = cv2.connectedComponents(outside.view(np.uint8), connectivity=4)
    gaps, is_sliver = np.asarray(labels, np.int32), np.ones(count, np.bool_)
    is_sliver[gaps[~np.pad(is_close, 1)]] = False
    return lines | is_sliver[gaps[1:-1, 1:-1]]


def _line_pixels(points: Floats) -> tuple[_Pixels, Floats]:
    """Returns an 8-connected path, and how far along the line each of its pixels is."""
    corners = np.rint(points).clip(-_FAR, _FAR)
    steps = np.append(0, np.abs(np.diff(corners, axis=0)).max(axis=1).cumsum())
    check_tracing(length=steps[-1])
    each = np.arange(steps[-1] + 1)
    x, y, positions = (
        np.interp(each, steps, values) for values in (*corners.T, distances_along(points))
    )
    return np.rint(np.column_stack([x, y])).astype(np.int64), positions


def _radii_at(positions: Floats, radii: Radii) -> Floats:
    if not (radii.values > 0).any():
        return np.full(len(positions), DEFAULT_WIDTH / 2)
    return np.interp(positions, radii.positions, np.maximum(radii.values, 0))


def _joined_to_parent(path: TracedPixels, parent: KDTree) -> TracedPixels:
    gaps, nearest = parent.query(path.pixels[:_MAX_OVERSHOOT])
    if gaps[0] < _TOUCHING:
        return path
    # If a child starts beyond its parent and crosses it, a bridge would close a loop. So it is
    # shortened instead.
    is_nearing = np.maximum.accumulate(gaps) <= gaps[0] + 1
    if len(touching := np.flatnonzero(is_nearing & (gaps < _TOUCHING))):
        return TracedPixels(path.pixels[touching[0] :], path.radii[touching[0] :])
    bridge, _ = _line_pixels(np.array([parent.data[nearest[0]], path.pixels[0]]))
    radii = np.append(np.full(len(bridge), path.radii[0]), path.radii)
    return TracedPixels(np.concatenate([bridge, path.pixels]), radii)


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
