"""Runs the model `thin` on a picture of any size, a tile at a time."""

from itertools import product

import numpy as np
import torch

from midrib.evaluation.kernels.thinning import thin
from midrib.models.detectors.architectures.thin import REACH, STRIDE, Thin
from midrib.models.detectors.scoring import ReportProgress
from midrib.models.detectors.thin.contrast import Contrast
from midrib.models.detectors.training import as_batch, mixed_precision
from midrib.skeleton.arrays import Bytes, Singles

# Tiles start on the network's grid and overlap by more than it sees, so no seam shows.
TILE = 80 * STRIDE
_MARGIN = REACH + STRIDE

_FAINTEST_LINE, _LINE_ODDS = 0.3, 1.75


def soft_shape(
    network: Thin, picture: Bytes, device: torch.device, report: ReportProgress
) -> Bytes:
    """Returns how likely each pixel is to be in the shape, from 0 to 255."""
    contrast, soft = Contrast(picture), np.empty(picture.shape[:2], np.uint8)
    corners = list(product(range(0, picture.shape[0], TILE), range(0, picture.shape[1], TILE)))
    for done, (top, left) in enumerate(corners):
        report(done, len(corners))
        tile = soft[top : top + TILE, left : left + TILE]
        extent = (side + -side % STRIDE + 2 * _MARGIN for side in tile.shape)
        window = contrast.window(top - _MARGIN, left - _MARGIN, *extent)
        with torch.inference_mode(), mixed_precision(device):
            shape, near_line = network.predict(as_batch([window], device)).cpu().numpy()
        likely = _with_centre_lines(shape, near_line)[_MARGIN:, _MARGIN:]
        tile[:] = np.rint(255 * likely[: tile.shape[0], : tile.shape[1]])
    return soft


def _with_centre_lines(shape: Singles, near_line: Singles) -> Singles:
    """Adds the strands that are too fine for any one pixel to be likely, as lines.

    Lowering the threshold would find them too, but would widen all the others. A line's odds are
    raised, because it may be a pixel or two off and still be right.
    """
    raised = _LINE_ODDS * near_line / (1 + (_LINE_ODDS - 1) * near_line)
    return np.maximum(shape, raised * thin(near_line > _FAINTEST_LINE))
