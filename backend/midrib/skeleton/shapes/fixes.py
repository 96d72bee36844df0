"""The four tools with which a person fixes a shape: knife, bridge, fill and drop.

A stored fix is applied again whenever its item is prepared, so what a tool does must not change.
Each returns a new mask, which equals the old one if the tool finds nothing to work on.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from midrib.skeleton.arrays import Floats, Ints, Mask
from midrib.skeleton.kernels.brush import paint_stroke
from midrib.skeleton.shapes.brush import StrokePoints, apply_brush, with_centre_line

# A part or a hole that a stroke makes is a crumb if it reaches no farther from the stroke.
_CRUMB_PIXELS = 2

# For each point of a path, half the width that the photograph shows there, if it shows one.
ReadRadii = Sequence[float | None]


def cut(shape: Mask, path: StrokePoints, radius: float) -> Mask:
    """Erases along the path. Over half a pixel's diagonal, no two pixels touch across the cut."""
    left = apply_brush(shape, path, radius, erases=True)
    return left & ~_crumbs(left, near=shape & ~left, connectivity=8)


def bridged(shape: Mask, path: StrokePoints, radius: float) -> Mask:
    """Paints a band between two places. It is no wider at its ends than the parts that it joins."""
    empty = np.zeros_like(shape)
    band = apply_brush(empty, path, radius, erases=False)
    anchors = band & shape
    for end in (path[0], path[-1]):
        disc = apply_brush(empty, [end], radius, erases=False)
        if not (disc & shape).any():  # the hidden part ends there
            anchors |= disc
    if not anchors.any():
        return shape.copy()
    hull = np.zeros(shape.shape, np.uint8)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(anchors.astype(np.uint8))), (1,))
    return _joined(shape, band & hull.astype(np.bool_))


def bridged_along(shape: Mask, path: StrokePoints, radius: float, radii: ReadRadii) -> Mask:
    """Paints a band that follows a strand. It has `radius` where the photograph gave none."""
    band = np.zeros_like(shape)
    for link, read in _links(path, radii):
        paint_stroke(band, link, read or float(radius), True)
    return _joined(shape, band)


def drawn_part(shape: Mask, path: StrokePoints, radius: float, radii: ReadRadii) -> Mask:
    """Where the pixels that a bridge adds to the shape have a drawn width."""
    if not radii:
        return np.ones_like(shape)
    drawn, links = np.zeros_like(shape), list(_links(path, radii))
    for link in (link for link, read in links if not read):
        paint_stroke(drawn, link, float(radius + _CRUMB_PIXELS), True)
    for link, read in links:
        if read:
            paint_stroke(drawn, link, read, False)
    return drawn


def with_hole_filled(shape: Mask, point: StrokePoints, reach: float) -> Mask:
    """Fills the hole that is nearest to the point, if there is one within reach."""
    regions = _regions(np.pad(~shape, 1, constant_values=True), connectivity=4)
    holes = np.where(regions == regions[0, 0], 0, regions)[1:-1, 1:-1]
    return shape | _nearest_region(holes, point, reach)


def without_part(shape: Mask, point: StrokePoints, reach: float) -> Mask:
    """Drops the part that is nearest to the point, if there is one within reach."""
    parts = _regions(shape, connectivity=8)
    return shape & ~_nearest_region(parts, point, reach)


def with_bridge_line(skeleton: Mask, shape: Mask, path: StrokePoints) -> Mask:
    """Joins an imported skeleton along a bridge. `shape` is as it was before the bridge."""
    parts = _regions(shape, connectivity=8)

    def on_skeleton(end: StrokePoints) -> list[list[float]]:
        points = np.argwhere(skeleton & _nearest_region(parts, end, _CRUMB_PIXELS))[:, ::-1]
        return [points[np.hypot(*(points - end[0]).T).argmin()].tolist()] if len(points) else []

    first, last = on_skeleton(path[:1]) or path[:1], on_skeleton(path[-1:]) or path[-1:]
    return with_centre_line(skeleton, [*first, *path[1:-1], *last])


def _links(path: StrokePoints, radii: ReadRadii) -> Iterator[tuple[Floats, float | None]]:
    """Each two neighbours on the path, and their mean radius if both have one."""
    for ends, (first, second) in zip(pairwise(path), pairwise(radii), strict=True):
        yield np.array(ends, np.float64), (first + second) / 2 if first and second else None


def _joined(shape: Mask, band: Mask) -> Mask:
    joined = shape | band
    return joined | _crumbs(~joined, near=joined & ~shape, connectivity=4)


def _nearest_region(regions: Ints, point: StrokePoints, reach: float) -> Mask:
    within = apply_brush(np.zeros(regions.shape, np.bool_), point[:1], reach, erases=False)
    rows, columns = np.nonzero(within & (regions > 0))
    if not len(rows):
        return np.zeros(regions.shape, np.bool_)
    nearest = np.hypot(columns - point[0][0], rows - point[0][1]).argmin()
    return np.asarray(regions == regions[rows[nearest], columns[nearest]])


def _crumbs(mask: Mask, *, near: Mask, connectivity: int) -> Mask:
    """The regions of `mask` that lie wholly beside `near`. Each would get a branch or a loop."""
    side = 2 * _CRUMB_PIXELS + 1
    beside = cv2.dilate(near.astype(np.uint8), np.ones((side, side), np.uint8)).astype(np.bool_)
    regions = _regions(mask, connectivity)
    reaches_away = np.bincount(regions[mask & ~beside], minlength=regions.max() + 1) > 0
    return np.asarray(mask & ~reaches_away[regions])


def _regions(mask: Mask, connectivity: int) -> Ints:
    _, regions = cv2.connectedComponents(mask.astype(np.uint8), connectivity=connectivity)
    return np.asarray(regions, np.int32)
