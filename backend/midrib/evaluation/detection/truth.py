"""A picture's truth, and how a detection is compared with it.

Nothing in an ignore region is right, wrong or missed. A line may run just inside a region's edge
and its partner just outside. The pixels outside are then excused: they are not counted either.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from midrib.evaluation.detection.pixel_matching import distances_to, match_pixels
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.gt.reader import read_ignore
from midrib.formats.predictions.skeleton_maps import Detection, MapPair
from midrib.skeleton.arrays import Mask


class MatchedPixels(NamedTuple):
    right: Mask  # the detections that match any truth
    wrong: Mask
    found: Mask  # these two have a layer for each truth
    missed: Mask

    @property
    def counts(self) -> list[int]:
        """Correct detections, all detections, matched truth and all truth."""
        right, wrong, found, missed = (int(np.count_nonzero(mask)) for mask in self)
        return [right, right + wrong, found, found + missed]


@dataclass(frozen=True)
class Truth:
    drawn: list[Mask]  # a skeleton for each person who drew one
    thinned: list[Mask]
    ignored: Mask | None
    tolerance: float  # of the diagonal

    @classmethod
    def read(cls, pair: MapPair, tolerance: float, notes: list[str]) -> Self:
        drawn = pair.read_truths(notes)
        ignored = read_ignore(pair.ignore, drawn[0].shape) if pair.ignore else None
        return cls(drawn, [thin(truth) for truth in drawn], ignored, tolerance)

    @property
    def extent(self) -> tuple[int, ...]:
        return self.drawn[0].shape

    @property
    def diagonal(self) -> float:
        return float(np.hypot(*self.drawn[0].shape))

    def counted(self, pixels: Detection) -> Detection:
        return pixels if self.ignored is None else pixels * ~self.ignored

    def match(self, detected: Mask) -> MatchedPixels:
        ours, theirs = self.counted(detected), self.counted(np.array(self.thinned))
        right, found = self._matches(ours, theirs)
        if self.ignored is None:
            return MatchedPixels(right, ours & ~right, found, theirs & ~found)
        # What has no partner even with the region's pixels on offer is wrong, or missed.
        not_wrong, not_missed = right, found
        if (self.ignored & self.thinned).any():
            not_wrong, _ = self._matches(ours, np.array(self.thinned))
        if (self.ignored & detected).any():
            _, not_missed = self._matches(detected, theirs)
        return MatchedPixels(right, ours & ~not_wrong, found, theirs & ~not_missed)

    def mean_distance(self, source: Mask, target: Mask) -> float:
        """Both must have pixels that count. An ignored one of `target` serves only within reach."""
        source = self.counted(source)
        distances = distances_to(self.counted(target), source)
        if self.ignored is not None and (hidden := target & self.ignored).any():
            across = distances_to(hidden, source)
            is_near = across <= self.tolerance * self.diagonal
            distances[is_near] = np.minimum(distances, across)[is_near]
        return float(distances.mean())

    def _matches(self, detected: Mask, truths: Mask) -> tuple[Mask, Mask]:
        matches = np.array([match_pixels(detected, truth, self.tolerance) for truth in truths])
        return np.logical_or.reduce(matches[:, 0]), matches[:, 1]
