"""Reads a strand's width from the picture's profile across it, at half its height."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial import KDTree

from midrib.skeleton.arrays import Bytes, Ints, Mask, Singles

_SAMPLES = 20  # on either side of the centre
_REACH = 2.2  # in distances to a side
_NEIGHBOURS = 9  # so many centre pixels give a direction, and share their widths
_CHUNK = 30_000  # `cv2.remap` takes no more rows
_RISE = 0.15  # a profile that climbs again by this share of its fall has met the next strand
_OWN_BLUR = 0.0


class Profiles(NamedTuple):
    x: Singles  # midway between the two edges
    y: Singles
    radius: Singles
    mismatch: Singles  # how much the colours on its two sides differ, over its own contrast


def read_profiles(
    picture: Bytes, grey: Bytes, rows: Ints, columns: Ints, side_distance: Singles
) -> Profiles:
    """`grey` shows the strands light. `picture` has the same pixels in colour."""
    points = (columns + 1j * rows).astype(np.complex64)
    places = np.c_[columns, rows]
    distances, near = KDTree(places).query(places, _NEIGHBOURS, distance_upper_bound=_NEIGHBOURS)
    near = np.where(np.isfinite(distances), near, np.arange(len(rows))[:, None])
    offsets = points[near] - points[near].mean(axis=1, keepdims=True)
    across = 1j * np.exp(0.5j * np.angle((offsets**2).sum(axis=1)))
    step = across * np.median(side_distance[near], axis=1) * (_REACH / _SAMPLES)
    values = grey.astype(np.float32)
    parts = [
        _read(picture, values, points[start : start + _CHUNK], step[start : start + _CHUNK])
        for start in range(0, len(points), _CHUNK)
    ]
    centres, radius, mismatch = map(np.concatenate, zip(*parts, strict=True))
    radius, mismatch = (np.median(each[near], axis=1) for each in (radius, mismatch))
    shift = centres - points
    centres = points + shift * np.minimum(1, 0.5 * radius / (abs(shift) + 1e-6))
    return Profiles(*(np.float32(v) for v in (centres.real, centres.imag, radius, mismatch)))


def _read(picture, grey, points, step):
    line = points[:, None] + step[:, None] * np.arange(-_SAMPLES, _SAMPLES + 1, dtype=np.float32)
    along = 1j * step[:, None] * (_SAMPLES / _REACH / 2.5)
    profile = sum(_sample(grey, line + shift * along) for shift in (-2, -1, 0, 1, 2)) / 5
    middle = profile[:, _SAMPLES - 3 : _SAMPLES + 4]
    top = middle.max(axis=1)
    ahead, ahead_foot = _edge(profile[:, _SAMPLES:], top)
    behind, behind_foot = _edge(profile[:, _SAMPLES::-1], top)
    spots = points[:, None] + step[:, None] * np.c_[ahead_foot, 0 * ahead_foot, -behind_foot]
    colours = sum(_sample(picture, spots + shift * along) / 3 for shift in (-1.5, 0, 1.5))
    one, centre, other = np.moveaxis(colours.reshape(len(points), 3, -1), 1, 0)
    size = lambda v: np.linalg.norm(v, axis=1)
    mismatch = size(one - other) / (np.minimum(size(centre - one), size(centre - other)) + 1)
    return points + step * (ahead - behind) / 2, abs(step) * (ahead + behind) / 2, mismatch


def _sample(values, points):
    x, y = (np.ascontiguousarray(part, np.float32) for part in (points.real, points.imag))
    return cv2.remap(values, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _edge(half: Singles, top: Singles) -> tuple[Singles, Ints]:
    """Where half a profile passes half its height, and where its foot is, in samples."""
    lowest = np.minimum.accumulate(half, axis=1)
    fall = top[:, None] - lowest
    has_risen = (half - lowest > _RISE * fall) & (fall > 0.5 * fall[:, -1:])
    each = np.arange(len(half))
    foot = lowest[each, np.where(has_risen.any(axis=1), has_risen.argmax(axis=1), -1)]
    level = (top + foot) / 2
    after = (lowest <= level[:, None]).argmax(axis=1).clip(1)
    high, low = lowest[each, after - 1], lowest[each, after]
    edge = after - 1 + ((high - level) / np.maximum(high - low, 1e-6)).clip(0, 1)
    return edge, (lowest <= foot[:, None]).argmax(axis=1)
