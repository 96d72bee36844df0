"""Disc context, Midrib's own descriptor: histograms of the other points' positions and radii.

Position, size and rotation do not change it. Its constants were chosen on Kimia216 and Tetrapod120.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from midrib.evaluation.retrieval.sampling import spread_evenly
from midrib.skeleton.arrays import Floats, Ints, Singles

_VIEWPOINTS, _SAMPLES = 32, 128
# The middles of the bins. The unit of length is the discs' radius of gyration.
_PATH_LENGTHS = np.arange(8) / 2
_LOG_RADII = (np.arange(7) - 6) / 1.5
_LOG_RINGS = (np.arange(5) - 2.5) / 1.5
_SECTORS = 12
_THIN = 0.05  # radii far below this count as alike
_TINY = 1e-9


class DiscContext(NamedTuple):
    roots: Singles  # square roots of histograms, indexed by [is mirrored, bin, viewpoint]
    log_radii: Singles  # [viewpoint]


def disc_context(points: Ints, radii: Floats, links: coo_array) -> DiscContext:
    pixels = points[:, 0] + 1j * points[:, 1]
    sampled = spread_evenly(pixels, _SAMPLES)
    shares = np.bincount(KDTree(points[sampled]).query(points)[1], minlength=_SAMPLES) / len(points)
    positions, radii = pixels[sampled], np.fmax(radii[sampled], _TINY)
    positions -= shares @ positions
    unit = np.sqrt(shares @ (np.abs(positions) ** 2 + radii**2 / 2))
    positions, radii = positions / unit, radii / unit

    def histograms(first: Floats, second: Floats) -> Floats:
        return (first * shares[:, None]).swapaxes(1, 2) @ second

    # These distances run along the skeleton, so bending a limb does not change them.
    lengths = dijkstra(links, directed=False, indices=sampled[:_VIEWPOINTS])[:, sampled] / unit
    along = histograms(_binned(lengths, _PATH_LENGTHS), _binned(np.log2(radii), _LOG_RADII))

    # Across the plane, with angles from the line to the centre.
    viewpoints = positions[:_VIEWPOINTS, None]
    offsets = positions - viewpoints
    rings = _binned(np.log2(np.abs(offsets) + _TINY), _LOG_RINGS)
    across = histograms(rings, _sectors(np.angle(offsets * -viewpoints.conj())))

    sides = [
        np.hstack([histogram.reshape(_VIEWPOINTS, -1) for histogram in (along, side)]).T
        for side in (across, across[..., -np.arange(_SECTORS)])
    ]
    roots = np.ascontiguousarray(np.sqrt(np.array(sides) / 2), np.float32)
    return DiscContext(roots, np.log(radii[:_VIEWPOINTS] + _THIN).astype(np.float32))


def _binned(values: Floats, middles: Floats) -> Floats:
    """A value is shared between its two nearest bins, so that a small change stays small."""
    gaps = np.clip(values, middles[0], middles[-1])[..., None] - middles
    shares: Floats = np.maximum(1 - np.abs(gaps) / (middles[1] - middles[0]), 0)
    return shares


def _sectors(angles: Floats) -> Floats:
    shares = _binned(angles / (2 * np.pi) % 1, np.linspace(0, 1, _SECTORS + 1))
    shares[..., 0] += shares[..., -1]  # a full turn is none
    return shares[..., :-1]
