"""Finds where on an axis the width was drawn by a person, and so is no measurement.

`drawn` is a mask of the pixels whose place the picture did not give.
"""

import cv2
import numpy as np
from scipy.ndimage import binary_closing

from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.traced_lines import TracedLines
from midrib.skeleton.traced.drawing import is_inside, line_pixels, pixel_indices

# px; an axis can lie half a diagonal off the middle, so the farther edge is that far beyond a disc.
_BEYOND_DISC = 0.75
_PASSING = 9  # px


def drawn_points(axis: Axis, drawn: Mask | None) -> Mask:
    """Tells for each point of a mask's axis whether its disc reaches a drawn pixel."""
    if drawn is None:
        return np.zeros(len(axis.points), np.bool_)
    distances = cv2.distanceTransform((~drawn).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    x, y = axis.points.T
    return np.asarray(distances[y, x] <= np.sqrt(axis.depths) + _BEYOND_DISC)


def drawn_links(lines: TracedLines, drawn: Mask | None) -> Mask:
    """Tells for each point of a tracing whether the link that leads to it has a drawn pixel."""
    if drawn is None:
        return np.zeros(len(lines.points), np.bool_)
    pixels = line_pixels(lines).pixels
    is_hit = is_inside(pixels, (drawn.shape[1], drawn.shape[0]))
    is_hit[is_hit] = drawn[pixels[is_hit, 1], pixels[is_hit, 0]]
    # A bridge has no pixels of its own where it passes over another strand.
    is_hit |= binary_closing(is_hit, np.ones(_PASSING))
    places = pixel_indices(lines).astype(np.intp)
    hits, before = np.append(0, is_hit.cumsum()), np.append(0, places[:-1])
    is_drawn = hits[places + 1] > hits[before]
    is_drawn[lines.offsets[:-1]] = False
    return np.asarray(is_drawn)


def drawn_runs(axis: Axis, drawn: Mask | None) -> list[list[int]]:
    """The start and stop of each run of `drawn_points`, or of a tracing's `drawn_links`."""
    is_drawn = drawn_links(axis.lines, drawn) if axis.lines else drawn_points(axis, drawn)
    edges = np.flatnonzero(np.diff(is_drawn, prepend=False, append=False))
    runs: list[list[int]] = edges.reshape(-1, 2).tolist()
    return runs


def unmeasured_pixels(axis: Axis, drawn: Mask | None) -> Mask | None:
    """Marks the axis's pixels whose radius is drawn, or is one that a tracing does not state."""
    if lines := axis.lines:
        pixels, radii, _ = line_pixels(lines, unstated_radius=np.nan)
        links = np.searchsorted(pixel_indices(lines), np.arange(len(pixels)))
        is_unmeasured = np.isnan(radii) | drawn_links(lines, drawn)[links]
        points = pixels[is_unmeasured & is_inside(pixels, (axis.width, axis.height))]
    else:
        points = axis.points[drawn_points(axis, drawn)].astype(np.int64)
    if not len(points):
        return None
    unmeasured = np.zeros((axis.height, axis.width), np.bool_)
    unmeasured[points[:, 1], points[:, 0]] = True
    return unmeasured
