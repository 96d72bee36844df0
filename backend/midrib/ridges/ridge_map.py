"""Makes a photograph's ridge map: where strands are, how wide they are, and which to propose."""

from dataclasses import dataclass

import numpy as np

from midrib.ridges.options import DEFAULT_SENSITIVITY, MAX_SENSITIVITY, Polarity
from midrib.ridges.centre_lines import count_passed, find_centres
from midrib.ridges.painting import paint
from midrib.ridges.profiles import read_profiles
from midrib.ridges.response import SALIENCE_STEPS, respond, side_distance
from midrib.ridges.survey import choose_view
from midrib.ridges.tiles import tiles
from midrib.skeleton.arrays import Bytes, Mask

_LEVELS = 3
_MARGIN = 96
_T = 3.0
_SHARE = 0.15
_UP, _DOWN = 6.0, 2.0
_MIS = 1.0


@dataclass(frozen=True)
class RidgeMap:
    """Each plane has the picture's height and width."""

    strength: Bytes  # it peaks on a centre line, and is 64 at the default threshold
    radius: Bytes  # 32 times the root of the nearest strand's radius in px, or 0 if none is near
    proposal: Bytes  # the lowest sensitivity at which the pixel is proposed, or 0 for never
    polarity: Polarity
    typical_radius: float  # in px

    def proposed(self, sensitivity: int = DEFAULT_SENSITIVITY) -> Mask:
        return (self.proposal > 0) & (self.proposal <= sensitivity)


def find_ridges(picture: Bytes, polarity: Polarity | None = None, view=None) -> RidgeMap:
    view = view or choose_view(picture, polarity)
    grey = view.of(picture)
    steps, level = respond(grey, _LEVELS)
    strong = []
    for tile in tiles(grey.shape, 0):
        rows, columns = find_centres(steps[tile.core], SALIENCE_STEPS * _T)
        if len(rows):
            s = steps[tile.core][rows, columns] / np.float32(SALIENCE_STEPS)
            strong.append(
                s[
                    count_passed(
                        rows, columns, s, level[tile.core][rows, columns], np.float32([1.5 * _T])
                    )
                    > 0
                ]
            )
    strong = np.concatenate([[_T], *strong])
    threshold = np.hypot(_T, _SHARE * np.percentile(strong, 75))
    factors = np.interp(
        np.arange(MAX_SENSITIVITY, 0, -1),
        (1, DEFAULT_SENSITIVITY, MAX_SENSITIVITY),
        np.log([_UP, 1, 1 / _DOWN]),
    )
    thresholds = np.float32(threshold * np.exp(factors))
    strength, radius, proposal = (np.zeros(grey.shape, np.uint8) for _ in range(3))
    radii = []
    for tile in tiles(grey.shape, _MARGIN):
        relative = steps[tile.core] / np.float32(SALIENCE_STEPS * threshold)
        strength[tile.core] = 255.9 * relative / (relative + 3)
        rows, columns = find_centres(steps[tile.padded], SALIENCE_STEPS * thresholds[0] * 0.7)
        if not len(rows):
            continue
        s = steps[tile.padded][rows, columns] / np.float32(SALIENCE_STEPS)
        lv = level[tile.padded][rows, columns]
        keep = count_passed(rows, columns, s, lv, thresholds[:1]) > 0
        if not keep.any():
            continue
        rows, columns, s, lv = rows[keep], columns[keep], s[keep], lv[keep]
        p = read_profiles(picture[tile.padded], grey[tile.padded], rows, columns, side_distance(lv))
        s = np.float32(s / np.maximum(1, p.mismatch / _MIS) ** 2)
        passed = count_passed(rows, columns, s, lv, thresholds)
        k = passed > 0
        r, pr = (
            np.zeros(grey[tile.padded].shape, np.float32),
            np.zeros(grey[tile.padded].shape, np.uint8),
        )
        paint(p.x[k], p.y[k], p.radius[k], MAX_SENSITIVITY + 1 - passed[k], r, pr)
        radius[tile.core] = np.rint(32 * np.sqrt(r[tile.inner])).clip(0, 255)
        proposal[tile.core] = pr[tile.inner]
        radii.append(p.radius[passed > 50])
    radii = np.concatenate([[1.5], *radii])
    return RidgeMap(strength, radius, proposal, view.polarity, float(np.median(radii)))
