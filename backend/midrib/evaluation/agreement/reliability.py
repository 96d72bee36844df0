"""Krippendorff's alpha over tips, each of which a vote keeps or prunes.

Everyone keeps the first tips of a ladder and nobody its last, so people who never look at the shape
agree on most. Chance is therefore taken within each **band**: the tips at one place of the ladder,
in targets that open alike. The alpha of each band counts by its expected disagreement, and one in
which all choose alike was never in question.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from midrib.skeleton.arrays import Floats

# Where places end, in tips from the opening's edge, on each side of it.
_ENDS = (*range(1, 13), 16, 24, 32, 64, 128)
_SIDE = len(_ENDS) + 1
_FEWEST_ALIKE = 6  # targets in a band. With fewer, their own agreement would pass for chance.
_RESAMPLES = 1000
_LEAST_EXPECTED = 1e-9


class TipVotes(NamedTuple):
    """Two or more votes on one target."""

    item: int
    opening_size: int
    ladder_size: int
    sums: Floats  # by place: the choices, those to keep, and those at odds with another

    @classmethod
    def of(
        cls,
        item: int,
        ladder: Sequence[int],
        opening: AbstractSet[int],
        votes: Sequence[AbstractSet[int]],
    ) -> "TipVotes":
        places, voters = ladder_positions(ladder, opening), len(votes)
        kept = np.array([sum(tip in vote for vote in votes) for tip in places], np.float64)
        each = np.full(len(kept), voters), kept, 2 * kept * (voters - kept) / (voters - 1)
        own = np.fromiter(places.values(), np.intp)
        sums = np.array([np.bincount(own, weights, 2 * _SIDE) for weights in each], np.float64)
        return cls(item, len(opening), len(ladder), sums)


def ladder_positions(ladder: Sequence[int], opening: AbstractSet[int]) -> dict[int, int]:
    """For each tip. `ladder` has them all, in the order in which it adds them."""
    inside = [tip for tip in reversed(ladder) if tip in opening]
    outside = [tip for tip in ladder if tip not in opening]
    return {
        tip: side * _SIDE + bisect_right(_ENDS, distance)
        for side, tips in enumerate((inside, outside))
        for distance, tip in enumerate(tips)
    }


def size_classes(targets: Sequence[TipVotes]) -> NDArray[np.intp]:
    """The same number for targets whose openings, and then whose ladders, are of a like size."""
    sizes = np.array(
        [(own.opening_size, round(2 * np.log2(own.ladder_size + 1))) for own in targets]
    )

    def halved(members: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
        for values in sizes[members].T:
            limits, counts = np.unique(values, return_counts=True)
            smaller = np.minimum(below := np.cumsum(counts), len(members) - below)
            if smaller.max() >= _FEWEST_ALIKE:
                is_low = values <= limits[smaller.argmax()]
                yield from (*halved(members[is_low]), *halved(members[~is_low]))
                return
        yield members

    classes = np.zeros(len(targets), np.intp)
    for number, members in enumerate(halved(np.arange(len(targets)))):
        classes[members] = number
    return classes


def krippendorff_alpha(
    targets: Sequence[TipVotes],
) -> tuple[float, tuple[float, float] | None] | None:
    """With its 95% interval, from resampling whole items. None if no tip was in question."""
    if not targets:
        return None
    classes, sums = size_classes(targets), np.array([own.sums.ravel() for own in targets])
    items = np.unique([own.item for own in targets], return_inverse=True)[1]

    def weighted(times: NDArray[np.intp]) -> float:
        by_class = csr_array((times[items], (classes, np.arange(len(targets))))) @ sums
        choices, kept, at_odds = by_class.reshape(len(by_class), 3, -1).swapaxes(0, 1)
        expected = float((2 * kept * (choices - kept) / np.maximum(choices - 1, 1)).sum())
        return 1 - float(at_odds.sum()) / expected if expected > _LEAST_EXPECTED else np.nan

    count, random = items.max() + 1, np.random.default_rng(0)
    if np.isnan(alpha := weighted(np.ones(count, np.intp))):
        return None
    if count < 2:
        return alpha, None
    draws = (random.integers(count, size=count) for _ in range(_RESAMPLES))
    alphas = [weighted(np.bincount(own, minlength=count)) for own in draws]
    # A resample repeats items, which makes its bands look more alike. So only its spread is used.
    low, middle, high = np.nanpercentile(alphas, [2.5, 50, 97.5]).tolist()
    return alpha, (max(alpha + low - middle, -1), min(alpha + high - middle, 1))
