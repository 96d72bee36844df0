"""Measures lengths and widths along a line, to a fraction of a pixel."""

import numpy as np
from scipy.ndimage import map_coordinates

from midrib.skeleton.arrays import Floats, Ints, Mask

_SMOOTHING = 4  # points to either side; this removes the pixel staircase, and tight bends too
# A staircase strays from its smoothed line by less than the first of these, in px, as a root mean
# square. A line that strays by the second is all bends.
_STAIRCASE, _BENT = 0.25, 0.5
# The axis of a stroke cuts a corner, and more so the sharper it is and the wider the stroke. So a
# point is moved out by this share of its radius at a right angle, less what a staircase turns by.
# Both were fitted to drawn zigzags, waves and random walks.
_CORNER_SHARE, _STAIRCASE_TURN, _MAX_CORNER_RADIUS = 0.62, 0.2, 4
# The search for the edge starts this far inside a point's radius, and takes this many steps of a
# third of a pixel.
_INSIDE, _PROBES = 2.0, 14
# Chords are shifted along the line by these distances in px. Otherwise, on a diagonal, they would
# all have the same rounding error.
_SHIFTS = np.array([-0.53, -0.177, 0.177, 0.53])


def smoothed(values: Ints | Floats, reach: int = _SMOOTHING) -> Floats:
    """Returns a moving average of points or widths. The first and the last stay as they are."""
    index = np.arange(len(values))
    half = np.minimum(np.minimum(index, index[::-1]), reach)
    sums = np.cumsum(np.insert(values, 0, 0, axis=0), axis=0, dtype=np.float64)
    means: Floats = ((sums[index + half + 1] - sums[index - half]).T / (2 * half + 1)).T
    return means


def centre_line(pixels: Ints, radii: Floats, is_clear: Mask) -> Floats:
    """Smooths a run of pixels firmly where it is straight, and lightly where it winds.

    Where it is not clear of a junction or an end, a kink comes from the axis and is no bend.
    """
    firm, light = smoothed(pixels), smoothed(pixels, 1)
    normals = _directions(firm, 1)[:, ::-1] * [1, -1]
    strays = ((light - firm) * normals).sum(axis=1) * is_clear
    spread = np.sqrt(np.maximum(smoothed(strays**2), 0))
    winding = np.clip((spread - _STAIRCASE) / (_BENT - _STAIRCASE), 0, 1)
    # An average shrinks a bend. Adding the average of what it took away restores that.
    light += smoothed(pixels - light, 1)
    sharpness = np.maximum(_turns(pixels) - _STAIRCASE_TURN, 0) * np.clip(strays / _BENT, -1, 1)
    outwards = _CORNER_SHARE * np.minimum(radii, _MAX_CORNER_RADIUS) * sharpness
    line: Floats = firm + winding[:, None] * (light - firm) + outwards[:, None] * normals
    return line


def _turns(pixels: Ints) -> Floats:
    """Returns 1 less the cosine of the turn from three steps before a point to three after."""
    padded = np.pad(pixels, ((3, 3), (0, 0)), mode="edge")
    behind, ahead = pixels - padded[:-6], padded[6:] - pixels
    norms = np.hypot(*behind.T) * np.hypot(*ahead.T)
    turns: Floats = 1 - (behind * ahead).sum(axis=1) / np.maximum(norms, 1)
    return turns


def _directions(line: Floats, reach: int) -> Floats:
    index = np.arange(len(line))
    ahead = line[np.minimum(index + reach, index[-1])] - line[np.maximum(index - reach, 0)]
    ahead[~ahead.any(axis=1)] = 1, 0
    directions: Floats = ahead / np.hypot(*ahead.T)[:, None]
    return directions


def width_factors(line: Floats, aspect: float) -> Floats:
    """Returns what turns a width in the picture into pixel widths, for pixels that are not square.

    A stroke's area grows by `aspect`, and its length by what its direction gives.
    """
    factors: Floats = aspect / np.hypot(*(_directions(line, _SMOOTHING) * [1, aspect]).T)
    return factors


def distances_along(line: Floats) -> Floats:
    """Returns each point's distance from the first, along a line in two or three dimensions."""
    return np.append(0, np.hypot.reduce(np.diff(line, axis=0), axis=1).cumsum())


def widths_along(shape: Mask, line: Floats, radii: Floats) -> Floats:
    """Measures the shape's width across the line. Twice the radius would be up to 1 px off."""
    index = np.arange(len(line))
    ahead = _directions(line, _SMOOTHING)
    normals = ahead * [-1, 1]  # as (row, column)
    centres = (line + _SHIFTS[index % 4, None] * ahead).T[::-1]
    inner = np.maximum(radii - _INSIDE, 0)
    offsets = inner[:, None] + (np.arange(_PROBES) + 0.5) / 3
    probes = centres[:, None, :, None] + normals.T[:, None, :, None] * [offsets, -offsets]
    cover = map_coordinates(shape.view(np.uint8), probes, float, order=1, mode="grid-constant")
    # What lies beyond a gap is another stroke.
    widths: Floats = 2 * inner + np.minimum.accumulate(cover, axis=2).sum(axis=(0, 2)) / 3
    return widths


def away_from_junctions(is_junction: Mask, radii: Floats) -> Mask:
    """Returns the points that are far enough from junctions and ends to show a strand's width."""
    is_clear = np.ones(len(radii), np.bool_)
    for index in np.flatnonzero(is_junction).tolist():
        reach = int(radii[index]) + 1
        is_clear[max(index - reach, 0) : index + reach + 1] = False
    # Towards an endpoint the discs shrink to nothing, and say nothing of the stroke.
    steps = np.arange(len(radii))
    for direction in (slice(None), slice(None, None, -1)):
        is_clear[direction][: np.flatnonzero(steps <= 1.5 * radii[direction] + 1)[-1] + 1] = False
    return is_clear
