"""Krippendorff's alpha over tips, each of which a vote keeps or prunes.

Everyone keeps the first tips of a ladder and nobody its last, so people who never look at the shape
agree on most. Chance is therefore taken within each **band** of the ladder: the alpha of each band
counts by its expected disagreement. A band in which all choose alike was never in question.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet

import numpy as np

from midrib.skeleton.arrays import Floats

# Where bands end, in tips from the opening's edge, on each side of it.
_ENDS = (*range(1, 13), 16, 24, 32, 64, 128)
_SIDE = len(_ENDS) + 1
_RESAMPLES = 1000
_LEAST_EXPECTED = 1e-9


def bands_of(ladder: Sequence[int], opening: AbstractSet[int]) -> dict[int, int]:
    """For each tip. `ladder` has them all, in the order in which it adds them."""
    inside = [tip for tip in reversed(ladder) if tip in opening]
    outside = [tip for tip in ladder if tip not in opening]
    return {
        tip: side * _SIDE + bisect_right(_ENDS, distance)
        for side, tips in enumerate((inside, outside))
        for distance, tip in enumerate(tips)
    }


def as_limbs(
    votes: Sequence[Iterable[int]], order: Sequence[int], twins: Mapping[int, AbstractSet[int]]
) -> list[set[int]]:
    """Each tip becomes its earliest twin that the vote lacks, since the two mark one limb."""
    places = {tip: place for place, tip in enumerate(order)}
    ballots = [set(vote) for vote in votes]
    for ballot in ballots:
        for tip in sorted(ballot, key=places.__getitem__):
            earliest = min({tip, *(twins[tip] - ballot)}, key=places.__getitem__)
            ballot.remove(tip)
            ballot.add(earliest)
    return ballots


def coincidences(ballots: Sequence[AbstractSet[int]], bands: Mapping[int, int]) -> Floats:
    """Of two or more votes on one target, by band: choices, those to keep, and those at odds."""
    voters = len(ballots)
    kept = np.array([sum(tip in ballot for ballot in ballots) for tip in bands], np.float64)
    at_odds = 2 * kept * (voters - kept) / (voters - 1)
    own = np.fromiter(bands.values(), np.intp)
    each = (np.full(len(own), voters), kept, at_odds)
    return np.array([np.bincount(own, weights, 2 * _SIDE) for weights in each], np.float64)


def alpha_of(sums: Floats) -> float:
    """From summed `coincidences`. NaN if no tip was in question."""
    choices, kept, at_odds = sums
    expected = float((2 * kept * (choices - kept) / np.maximum(choices - 1, 1)).sum())
    return 1 - float(at_odds.sum()) / expected if expected > _LEAST_EXPECTED else float("nan")


def interval_of(items: Floats) -> tuple[float, float] | None:
    """Of 95%, by resampling whole items, whose tips go together. `items` has each one's sums."""
    count, random = len(items), np.random.default_rng(0)
    draws = (
        np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES)
    )
    alphas = np.array([alpha_of(np.tensordot(times, items, 1)) for times in draws])
    if count < 2 or np.isnan(alphas).all():
        return None
    low, high = np.nanpercentile(alphas, [2.5, 97.5])
    return float(low), float(high)
