"""Computes Krippendorff's alpha over tips, each of which a vote keeps or prunes.

Everyone keeps a ladder's first tips and nobody keeps its last, so even voters who never look at the
shape agree on most tips. Chance agreement is therefore estimated within each **band**: the tips at
one position of the ladder, in targets whose suggestions have a similar size. Each band is weighted
by its expected disagreement, so a band in which all voters choose alike does not count.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from midrib.skeleton.arrays import Floats

# The limits of the positions, in tips from the edge of the suggestion, on each side of that edge.
_POSITION_ENDS = (*range(1, 13), 16, 24, 32, 64, 128)
_POSITIONS_A_SIDE = len(_POSITION_ENDS) + 1
_MIN_CLASS_SIZE = 6  # in targets; with fewer, their agreement would be mistaken for chance
_RESAMPLES = 1000
_MIN_EXPECTED = 1e-9


class TipVotes(NamedTuple):
    """Two or more votes on one target."""

    item: int
    suggestion_size: int
    ladder_size: int
    sums: Floats  # by position: the choices, those that keep the tip, and the disagreements

    @classmethod
    def of(
        cls,
        item: int,
        ladder: Sequence[int],
        suggestion: AbstractSet[int],
        votes: Sequence[AbstractSet[int]],
    ) -> "TipVotes":
        positions, voters = ladder_positions(ladder, suggestion), len(votes)
        kept = np.array([sum(tip in vote for vote in votes) for tip in positions], np.float64)
        each = np.full(len(kept), voters), kept, 2 * kept * (voters - kept) / (voters - 1)
        tip_positions = np.fromiter(positions.values(), np.intp)
        sums = np.array(
            [np.bincount(tip_positions, weights, 2 * _POSITIONS_A_SIDE) for weights in each],
            np.float64,
        )
        return cls(item, len(suggestion), len(ladder), sums)


def ladder_positions(ladder: Sequence[int], suggestion: AbstractSet[int]) -> dict[int, int]:
    """Returns each tip's position. `ladder` lists all tips, in the order in which it adds them."""
    inside = [tip for tip in reversed(ladder) if tip in suggestion]
    outside = [tip for tip in ladder if tip not in suggestion]
    return {
        tip: side * _POSITIONS_A_SIDE + bisect_right(_POSITION_ENDS, distance)
        for side, tips in enumerate((inside, outside))
        for distance, tip in enumerate(tips)
    }


def size_classes(targets: Sequence[TipVotes]) -> NDArray[np.intp]:
    """Groups targets by the size of their suggestions, and then by the size of their ladders."""
    sizes = np.array(
        [(target.suggestion_size, round(2 * np.log2(target.ladder_size + 1))) for target in targets]
    )

    def halved(members: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
        for values in sizes[members].T:
            limits, counts = np.unique(values, return_counts=True)
            smaller = np.minimum(below := np.cumsum(counts), len(members) - below)
            if smaller.max() >= _MIN_CLASS_SIZE:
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
    """Returns alpha and its 95% interval, which comes from resampling whole items.

    Returns None if no disagreement was expected on any tip.
    """
    if not targets:
        return None
    classes, sums = size_classes(targets), np.array([target.sums.ravel() for target in targets])
    items = np.unique([target.item for target in targets], return_inverse=True)[1]

    def weighted(repeats: NDArray[np.intp]) -> float:
        by_class = csr_array((repeats[items], (classes, np.arange(len(targets))))) @ sums
        choices, kept, disagreements = by_class.reshape(len(by_class), 3, -1).swapaxes(0, 1)
        expected = float((2 * kept * (choices - kept) / np.maximum(choices - 1, 1)).sum())
        return 1 - float(disagreements.sum()) / expected if expected > _MIN_EXPECTED else np.nan

    count, random = items.max() + 1, np.random.default_rng(0)
    if np.isnan(alpha := weighted(np.ones(count, np.intp))):
        return None
    if count < 2:
        return alpha, None
    draws = (random.integers(count, size=count) for _ in range(_RESAMPLES))
    alphas = [weighted(np.bincount(draw, minlength=count)) for draw in draws]
    # A resample repeats items, which makes its bands look more alike. So only its spread is used.
    low, middle, high = np.nanpercentile(alphas, [2.5, 50, 97.5]).tolist()
    return alpha, (max(alpha + low - middle, -1), min(alpha + high - middle, 1))
