"""Tells a dense mesh from its background, where the picture's border does not."""

from typing import NamedTuple

import cv2
import numpy as np

from midrib.errors import AmbiguityError
from midrib.formats.importing.pixels.mask_values import border_of
from midrib.skeleton.arrays import Mask
from midrib.skeleton.shapes.cleaning import depths_of

_FEWEST_CELLS = 4
_CELL_ELONGATION = 2.5  # an area over the square of its greatest width; a disc has 0.8
# The walls' greatest radius, over that of a usual piece between them:
_THIN_BESIDE_CELLS, _THIN_BESIDE_OTHERS, _THICKEST_WALLS = 1.5, 0.7, 6
_DENSE = 0.2  # of the picture


class _Pieces(NamedTuple):
    areas: np.ndarray
    radii: np.ndarray  # of the largest disc in each


def is_other_tone_the_network(guess: Mask) -> bool:
    """`guess` is the tone that covers less of the border. In a dense mesh, that is the cells.

    Raises `AmbiguityError` if either tone could be the network.
    """
    if cv2.connectedComponents(guess.view(np.uint8), connectivity=4)[0] <= _FEWEST_CELLS:
        return False
    cells, walls = _pieces(guess, connectivity=4), _pieces(~guess, connectivity=8)
    if 2 * cells.areas.max() > cells.areas.sum():
        return False
    if 2 * walls.areas.max() < walls.areas.sum():
        is_doubtful = guess.mean() > 0.5  # Both tones are in pieces, as stripes are.
    else:
        is_round = cells.areas < _CELL_ELONGATION * (2 * cells.radii) ** 2
        are_cells = 2 * cells.areas[is_round].sum() > cells.areas.sum()
        ratio = walls.radii[walls.areas.argmax()] / np.average(cells.radii, weights=cells.areas)
        are_walls_thin = ratio < (_THIN_BESIDE_CELLS if are_cells else _THIN_BESIDE_OTHERS)
        # A picture's border cuts a mesh's cells. Thick pieces inside a margin may be objects, and
        # a tone with most of the border and most of the area may well be the background.
        if are_walls_thin and border_of(guess).any() and guess.mean() > 0.5:
            return True
        is_scattered = 4 * cells.areas.max() < cells.areas.sum()
        is_crowded = guess.mean() > _DENSE or (are_cells and ratio < _THICKEST_WALLS)
        is_doubtful = are_walls_thin or (is_scattered and is_crowded)
    if is_doubtful:
        raise AmbiguityError(
            "Either of its tones could be the network. "
            "Give --foreground light or --foreground dark.",
            {"foreground": "light"},
            {"foreground": "dark"},
        )
    return False


def _pieces(mask: Mask, connectivity: int) -> _Pieces:
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=connectivity)
    radii = np.zeros(count, np.float32)
    np.maximum.at(radii, np.asarray(labels[mask], np.int32), depths_of(mask)[mask])
    return _Pieces(np.bincount(labels[mask], minlength=count)[1:], radii[1:])
