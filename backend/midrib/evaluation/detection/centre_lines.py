"""Compares two masks of thin structures by their centre lines.

Overlap says little about a strand that is two pixels wide. So both masks are thinned, and a pixel
of one line counts if the other line comes near it. Unlike in `pixel_matching`, the distance does
not grow with the picture, and one pixel may serve several.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from midrib.evaluation.detection.pixel_matching import distances_to
from midrib.evaluation.kernels.thinning import thin
from midrib.skeleton.arrays import Mask

TOLERANCE = 3  # px


class LineScore(NamedTuple):
    right: int  # the detected pixels that are near the truth
    detected: int
    found: int  # the true pixels that are near a detected one
    true: int
    length: float  # of the detected lines, in pixels
    true_length: float

    @property
    def precision(self) -> float:
        return self.right / self.detected if self.detected else float(not self.true)

    @property
    def recall(self) -> float:
        return self.found / self.true if self.true else 1.0

    @property
    def f1(self) -> float:
        """1 if there is nothing to find, and nothing is found."""
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    @property
    def length_error(self) -> float:
        """As a share of the true length. It is negative if the detection is too short."""
        return (self.length - self.true_length) / max(self.true_length, 1)


def score_masks(detected: Mask, truth: Mask, ignored: Mask | None = None) -> LineScore:
    """Thins both masks, and scores the lines. Their pixels in `ignored` are not counted."""
    return score_lines(thin(detected), thin(truth), ignored)


def score_lines(detected: Mask, truth: Mask, ignored: Mask | None = None) -> LineScore:
    """Scores lines that are one pixel wide. An ignored pixel can still be another's partner."""
    ours, theirs = (lines if ignored is None else lines & ~ignored for lines in (detected, truth))
    return LineScore(
        _count_near(ours, truth),
        int(np.count_nonzero(ours)),
        _count_near(theirs, detected),
        int(np.count_nonzero(theirs)),
        line_length(ours),
        line_length(theirs),
    )


def pooled(scores: Iterable[LineScore]) -> LineScore:
    """Returns the score of several pictures together, in which each pixel counts the same."""
    return LineScore(*map(sum, zip(LineScore(0, 0, 0, 0, 0, 0), *scores, strict=True)))


def line_length(lines: Mask) -> float:
    """Adds up the steps between neighbouring pixels. A corner is not also cut across."""
    grid = np.pad(lines, 1).ravel()
    pixels, below = np.flatnonzero(grid), lines.shape[1] + 2
    left, right, down = grid[pixels - 1], grid[pixels + 1], grid[pixels + below]
    slanted = (grid[pixels + below - 1] & ~left & ~down, grid[pixels + below + 1] & ~right & ~down)
    return float(right.sum() + down.sum() + np.sqrt(2) * np.sum(slanted))


def _count_near(source: Mask, target: Mask) -> int:
    if not (source.any() and target.any()):
        return 0
    return int(np.count_nonzero(distances_to(target, source) <= TOLERANCE))
