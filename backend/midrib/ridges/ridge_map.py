"""Makes a photograph's ridge map: where strands are, how wide they are, and which to propose."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from midrib.ridges import kernels
from midrib.ridges.centre_lines import FAINT, count_passed, find_centres
from midrib.ridges.levels import SALIENCE_STEPS, Level, Salience, measure_levels
from midrib.ridges.merging import Merged, merge_levels
from midrib.ridges.options import DEFAULT_SENSITIVITY, MAX_SENSITIVITY, Polarity
from midrib.ridges.profiles import read_profiles
from midrib.ridges.survey import choose_view
from midrib.ridges.tiles import tiles
from midrib.skeleton.arrays import Bytes, Mask, Singles

_MARGIN = 128  # px of context round a tile, by which its strands are judged
_SHARE_OF_CLEAREST = 0.2  # beside clear strands, what is much fainter is a mark or a hair
_LOWEST_THRESHOLD = 1.8  # below it, any texture joins up into a web
_MOST_MISMATCH = 1.2  # a line whose two sides differ more is the rim of something
_THIN, _THICK = 1.5, 6  # between these radii in px, a wider strand must be longer to count
_USUAL_RADIUS = 1.5  # px, for a picture that has no strands


@dataclass(frozen=True)
class RidgeMap:
    """Each plane has the picture's height and width."""

    strength: Bytes  # it peaks on a centre line, and is 64 at the default sensitivity's threshold
    radius: Bytes  # 32 times the root of the nearest strand's radius in px, or 0 if none is near
    proposal: Bytes  # the lowest sensitivity at which the pixel is proposed, or 0 for never
    polarity: Polarity
    typical_radius: float  # in px

    def proposed(self, sensitivity: int = DEFAULT_SENSITIVITY) -> Mask:
        return (self.proposal > 0) & (self.proposal <= sensitivity)


def find_ridges(picture: Bytes, polarity: Polarity | None = None) -> RidgeMap:
    """`picture` is H x W x 3, in RGB. With no `polarity`, the filter finds that out."""
    view = choose_view(picture, polarity)
    grey = view.of(picture)
    levels = measure_levels(grey)
    finest = levels[0]
    merged = merge_levels(levels)
    thresholds = _thresholds(merged.clearest)
    strength = _strength(merged, finest, thresholds[-DEFAULT_SENSITIVITY])
    radius, proposal = (np.zeros(grey.shape, np.uint8) for _ in range(2))
    proposed_radii = np.zeros(256, np.int64)
    for tile in tiles(grey.shape, _MARGIN):
        part = tile.padded
        radii, joins_at = _draw_strands(
            picture[part], grey[part], merged.salience[part], merged.level[part], thresholds
        )
        radius[tile.core] = np.rint(32 * np.sqrt(radii[tile.inner])).clip(0, 255)
        proposal[tile.core] = joins_at[tile.inner]
        is_proposed = (proposal[tile.core] > 0) & (proposal[tile.core] <= DEFAULT_SENSITIVITY)
        proposed_radii += np.bincount(radius[tile.core][is_proposed], minlength=256)
    return RidgeMap(strength, radius, proposal, view.polarity, _median_radius(proposed_radii))


def _thresholds(clearest: float) -> Singles:
    """The salience that each sensitivity asks for, from the highest sensitivity down."""
    usual = max(FAINT, _SHARE_OF_CLEAREST * clearest)
    logs = np.log([3.5 * usual, usual, max(usual / 2.5, _LOWEST_THRESHOLD)])
    sensitivities = np.arange(MAX_SENSITIVITY, 0, -1)
    between = np.interp(sensitivities, (1, DEFAULT_SENSITIVITY, MAX_SENSITIVITY), logs)
    return np.asarray(np.exp(between), np.float32)


def _strength(merged: Merged, finest: Level, threshold: float) -> Bytes:
    """Unlike the proposal, it also shows the faint strands on slopes, for a path to follow."""
    strength = np.empty(merged.salience.shape, np.uint8)
    for tile in finest.tiles():
        on_slopes = merged.finest_share * finest.salience_on_slopes_in(tile)
        clearness = np.maximum(merged.salience[tile.core], on_slopes) / (SALIENCE_STEPS * threshold)
        strength[tile.core] = 256 * clearness / (clearness + 3)
    return strength


def _draw_strands(
    picture: Bytes, grey: Bytes, salience: Salience, level: Bytes, thresholds: Singles
) -> tuple[Singles, Bytes]:
    """Returns a tile's radii in px, and its part of the plane `proposal`."""
    radius, proposal = np.zeros(grey.shape, np.float32), np.zeros(grey.shape, np.uint8)
    centres = find_centres(salience, thresholds[0])
    if len(centres.rows):
        levels = level[centres.rows, centres.columns]
        x, y, radii, mismatch = read_profiles(picture, grey, centres, levels)
        centres.salience[:] /= np.maximum(mismatch / _MOST_MISMATCH, 1) ** 2
        passed = count_passed(centres, thresholds, _THIN / radii.clip(_THIN, _THICK))
        is_kept = passed > 0
        joins_at = MAX_SENSITIVITY + 1 - passed[is_kept]
        kernels.paint(x[is_kept], y[is_kept], radii[is_kept], joins_at, radius, proposal)
    return radius, proposal


def _median_radius(areas: NDArray[np.int64]) -> float:
    """By length, from the area that the strands of each stored radius cover."""
    if not areas[1:].any():
        return _USUAL_RADIUS
    radii = (np.arange(1, 256) / 32) ** 2
    lengths = np.cumsum(areas[1:] / radii)
    return float(radii[np.searchsorted(lengths, lengths[-1] / 2)])
