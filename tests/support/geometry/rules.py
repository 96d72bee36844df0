"""The five rules and the measures, worked out in the obvious way with none of Midrib's code."""

import numpy as np
from scipy import ndimage
from skimage.graph import MCP

_TOUCHING = np.ones((3, 3), bool)


def _topology(mask):
    return ndimage.label(mask, _TOUCHING)[1], ndimage.label(~np.pad(mask, 1))[1]


def _is_removable(code):
    """By the definition: one piece of object around the pixel, and one of background beside it."""
    around = np.insert((code >> np.arange(8)) & 1, 4, 0).reshape(3, 3).astype(bool)
    background = ~around
    background[1, 1] = False
    beside = set(ndimage.label(background)[0][[0, 1, 1, 2], [1, 0, 2, 1]]) - {0}
    return around.sum() > 1 and ndimage.label(around, _TOUCHING)[1] == 1 and len(beside) == 1


_REMOVABLE = np.array([_is_removable(code) for code in range(256)])
_BITS = np.insert(1 << np.arange(8), 4, 0).reshape(3, 3)


def radii(shape):
    return ndimage.distance_transform_edt(np.pad(shape, 1))[1:-1, 1:-1]


def neighbour_counts(skeleton):
    return ndimage.correlate(skeleton.astype(int), _BITS > 0, mode="constant")


def endpoints(skeleton):
    return sorted(np.argwhere(skeleton & (neighbour_counts(skeleton) == 1))[:, ::-1].tolist())


def broken_rules(shape, skeleton):
    codes = ndimage.correlate(skeleton.astype(int), _BITS, mode="constant")[skeleton]
    ends = skeleton & (neighbour_counts(skeleton) <= 1)
    rules = {
        "leaves the shape": (skeleton & ~shape).any(),
        "has other components or holes": _topology(skeleton) != _topology(shape),
        "is over one pixel wide": _REMOVABLE[codes].any(),
        "stops short of the boundary": (radii(shape)[ends] > 2).any(),
    }
    return [rule for rule, is_broken in rules.items() if is_broken]


def reconstruction_error(shape, skeleton):
    covered, (rows, columns) = np.zeros_like(shape), np.ogrid[: len(shape), : shape.shape[1]]
    squares = np.rint(radii(shape) ** 2)
    for row, column in np.argwhere(skeleton):
        covered |= (rows - row) ** 2 + (columns - column) ** 2 < squares[row, column]
    return 1 - covered.sum() / shape.sum()


def simplicity(shape, skeleton):
    labels, count = ndimage.label(skeleton, _TOUCHING)
    widths, is_end, total = radii(shape), neighbour_counts(skeleton) == 1, 0
    for part in (labels == label for label in range(1, count + 1)):
        widest = np.unravel_index(np.argmax(widths * part), part.shape)
        path_pixels = MCP(np.where(part, 1.0, np.inf)).find_costs([widest])[0][part & is_end]
        total += part.sum() / path_pixels.mean() if len(path_pixels) else 1
    return 1 / (total + 1)
