"""High-order matching (Yang et al., 2020): ends match in pairs, and their triangles must agree."""

import numpy as np

from midrib.evaluation.kernels.assignment import assign
from midrib.skeleton.arrays import Floats, Ints, Singles
from midrib.skeleton.kernels.compiler import inline, kernel

_PAIR_WEIGHT, _TRIPLE_WEIGHT = 0.7, 0.3  # as published
# Both chosen on Tetrapod120 and Kimia216.
_COST_SCALE = 4.0  # the cost at which a pair scores 1/e
_SIZE_POWER = 0.1  # how much ends that have no partner count


@kernel
def high_order(costs: Floats, sines: Singles, other_sines: Singles) -> tuple[float, Ints]:
    """Returns the distance, and the partner of each of our ends.

    Our shape must not have more ends.
    """
    ours, theirs = costs.shape
    scores = np.zeros((theirs, theirs))
    scores[:ours] = np.exp(-costs / _COST_SCALE)
    _, partners = assign(-scores)
    # Means, so that the many triples do not outweigh the few pairs.
    triples = ours * (ours - 1) * (ours - 2) // 6
    pair_weight, triple_weight = _PAIR_WEIGHT / ours, _TRIPLE_WEIGHT / max(triples, 1)

    is_improving = triples > 0
    while is_improving:
        is_improving = False
        for one in range(ours):
            for other in range(one + 1, theirs):  # past `ours` are the ends that they have spare
                first, second = partners[one], partners[other]
                gain = scores[one, second] + scores[other, first]
                gain = pair_weight * (gain - scores[one, first] - scores[other, second])
                gain -= triple_weight * _triples_with(one, other, partners, sines, other_sines)
                partners[one], partners[other] = second, first
                gain += triple_weight * _triples_with(one, other, partners, sines, other_sines)
                if gain > 1e-9:
                    is_improving = True
                else:
                    partners[one], partners[other] = first, second

    total = 0.0 if triples else _TRIPLE_WEIGHT
    for a in range(ours):
        total += pair_weight * scores[a, partners[a]]
        for b in range(a):
            for c in range(b):
                total += triple_weight * _triple(a, b, c, partners, sines, other_sines)
    return max(1 - total * (ours / theirs) ** _SIZE_POWER, 0.0), partners


@inline
def _triples_with(
    one: int, other: int, partners: Ints, sines: Singles, other_sines: Singles
) -> float:
    total = 0.0
    for b in range(len(sines)):
        if b == one:
            continue
        for c in range(b):
            if c != one:
                total += _triple(one, b, c, partners, sines, other_sines)
                if other < len(sines) and other != b and other != c:
                    total += _triple(other, b, c, partners, sines, other_sines)
    return total


@inline
def _triple(a: int, b: int, c: int, partners: Ints, sines: Singles, other_sines: Singles) -> float:
    p, q, r = partners[a], partners[b], partners[c]
    largest = sines[a, b, c, 0] - other_sines[p, q, r, 0]
    second = sines[a, b, c, 1] - other_sines[p, q, r, 1]
    return float(np.exp(np.float32(-2) * (largest * largest + second * second)))
