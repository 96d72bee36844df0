"""Reads a strand's width from the picture's profile across it, at half its height.

Points and directions are complex numbers, x + iy.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from midrib.ridges.centre_lines import Centres
from midrib.skeleton.arrays import Bytes, Singles

Points = NDArray[np.complex64]

_SAMPLES = 20  # on either side of the centre
_SAMPLES_PER_PIXEL = 3.5  # of the strand's level
_NEAR = 9  # so many centre pixels give a direction, and share their widths
# A junction reads too wide. So no radius is much over the lower ones among this many pixels.
_FAR, _MOST_BULGE = 25, 1.25
_CHUNK = 30_000  # `cv2.remap` takes no more rows
_RISE = 0.15  # a profile that climbs again by this share of its fall has met the next strand


class Profiles(NamedTuple):
    x: Singles  # midway between the two edges
    y: Singles
    radius: Singles
    mismatch: Singles  # how much the colours on its two sides differ, over its own contrast


def read_profiles(picture: Bytes, grey: Bytes, centres: Centres, levels: Bytes) -> Profiles:
    """`grey` shows the strands light, and `picture` in colour. `levels` has one for each centre."""
    points = (centres.columns + 1j * centres.rows).astype(np.complex64)
    places = np.column_stack([centres.columns, centres.rows])
    distances, far = KDTree(places).query(places, _FAR, distance_upper_bound=_FAR)
    far = np.where(np.isfinite(distances), far, np.arange(len(points))[:, None])
    near = far[:, :_NEAR]
    offsets = points[near] - points[near].mean(axis=1, keepdims=True)
    across = 1j * np.exp(0.5j * np.angle((offsets**2).sum(axis=1)))
    steps = (across * 2.0 ** _median(levels[near]) / _SAMPLES_PER_PIXEL).astype(np.complex64)
    values = grey.astype(np.float32)
    parts = [
        _read(picture, values, points[start : start + _CHUNK], steps[start : start + _CHUNK])
        for start in range(0, len(points), _CHUNK)
    ]
    shifts, radii, mismatches = map(np.concatenate, zip(*parts, strict=True))
    lower = np.sort(radii[far], axis=1)[:, _FAR // 3]
    radius = np.minimum(_median(radii[near]), _MOST_BULGE * lower)
    # The discs must still touch each other, whatever one profile says.
    points += shifts * np.minimum(1, 0.5 * radius / (abs(shifts) + 1e-6))
    return Profiles(points.real.copy(), points.imag.copy(), radius, _median(mismatches[near]))


def _read(
    picture: Bytes, grey: Singles, points: Points, steps: Points
) -> tuple[Points, Singles, Singles]:
    """Returns the shifts to the middle, the radii and the mismatches."""
    steps = steps[:, None]
    line = points[:, None] + steps * np.arange(-_SAMPLES, _SAMPLES + 1, dtype=np.float32)
    along = 1j * steps * _SAMPLES_PER_PIXEL
    profile = _mean_along(grey, line, along, (-2, -1, 0, 1, 2))
    top = profile[:, _SAMPLES - 3 : _SAMPLES + 4].max(axis=1)
    ahead, ahead_foot = _edge(profile[:, _SAMPLES:], top)
    behind, behind_foot = _edge(profile[:, _SAMPLES::-1], top)
    spots = points[:, None] + steps * np.column_stack([ahead_foot, 0 * ahead, -behind_foot])
    one, centre, other = _mean_along(picture, spots, along, (-1.5, 0, 1.5)).swapaxes(0, 1)
    apart, *contrasts = np.linalg.norm([one - other, centre - one, centre - other], axis=2)
    half_step = steps[:, 0] / 2
    radii = abs(half_step) * (ahead + behind)
    return half_step * (ahead - behind), radii, apart / (np.minimum(*contrasts) + 1)


def _mean_along(
    values: Bytes | Singles, points: Points, along: Points, shifts: tuple[float, ...]
) -> Singles:
    total = np.zeros(points.shape + values.shape[2:], np.float32)
    for shift in shifts:
        moved = points + shift * along
        x, y = moved.real.copy(), moved.imag.copy()
        total += cv2.remap(values, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return total / np.float32(len(shifts))


def _edge(half: Singles, top: Singles) -> tuple[Singles, Singles]:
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
    return edge.astype(np.float32), (lowest <= foot[:, None]).argmax(axis=1).astype(np.float32)


def _median(rows: Bytes | Singles) -> Singles:
    """For rows of a few values, sorting is much quicker than `np.median`."""
    return np.sort(rows, axis=1)[:, rows.shape[1] // 2].astype(np.float32)
