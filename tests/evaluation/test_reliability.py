import random
from collections import defaultdict

import krippendorff
import numpy as np
import pytest

from midrib.evaluation.agreement.reliability import (
    TipVotes,
    krippendorff_alpha,
    ladder_positions,
    size_classes,
)


def campaign(vote, count=400, seed=0):
    """Targets that open with 4 to 14 tips of 20 to 150, and have two to five votes."""
    rng = random.Random(seed)
    for item in range(count):
        size, ladder = rng.randint(4, 14), range(round(20 * 7.5 ** rng.random()))
        truth = {tip for tip in range(size + 2) if rng.random() < 0.8}
        votes = [vote(rng, size, ladder, truth) for _ in range(rng.randint(2, 5))]
        yield item, ladder, set(range(size)), votes


def measured(targets):
    return krippendorff_alpha([TipVotes.of(*target) for target in targets])


def careful(rng, size, ladder, truth):
    return truth ^ {tip for tip in range(size + 2) if rng.random() < 0.03}


def test_it_is_the_mean_of_the_packages_alphas_of_the_bands_by_their_expected_disagreement():
    targets, bands = list(campaign(careful, 60)), defaultdict(list)
    classes = size_classes([TipVotes.of(*target) for target in targets])
    for (_, ladder, suggestion, votes), size_class in zip(targets, classes, strict=True):
        for tip, position in ladder_positions(ladder, suggestion).items():
            bands[size_class, position].append(
                [tip in vote for vote in votes] + [np.nan] * (5 - len(votes))
            )
    alphas, weights = [], []
    for units in bands.values():
        data = np.array(units, float).T
        kept, pruned = (data == 1).sum(), (data == 0).sum()
        if kept and pruned:
            alphas.append(krippendorff.alpha(data, level_of_measurement="nominal"))
            weights.append(kept * pruned / (kept + pruned - 1))
    assert min(np.bincount(classes)) >= 6 < len(alphas)
    assert measured(targets)[0] == pytest.approx(np.average(alphas, weights=weights))
    assert measured(targets)[0] > 0.75


BLIND = {
    "prunes some": lambda rng, size, *_: {t for t in range(size) if rng.random() < 0.9},
    "prunes the last few": lambda rng, size, *_: {
        t for t in range(size) if t < size - 3 or rng.random() < 0.5
    },
    "nudges the slider": lambda rng, size, *_: set(range(size + rng.randint(-2, 4))),
    "keeps the first few": lambda rng, *_: set(range(rng.randint(3, 8))),
    "takes any rung": lambda rng, _, ladder, __: set(ladder[: rng.randint(2, len(ladder))]),
    "toggles any": lambda rng, size, ladder, _: set(range(size)) ^ set(rng.sample(ladder, 2)),
    "keeps any": lambda rng, _, ladder, __: set(rng.sample(ladder, 10)),
}


@pytest.mark.parametrize("way", BLIND)
def test_whoever_never_looks_at_the_shape_scores_near_0(way):
    assert abs(measured(campaign(BLIND[way]))[0]) < 0.1


def test_the_interval_covers_about_as_often_as_it_says():
    found = [measured(campaign(careful, 40, seed)) for seed in range(30)]
    usual = np.mean([alpha for alpha, _ in found])
    assert sum(low < usual < high for _, (low, high) in found) >= 26
    assert np.mean([high - low for _, (low, high) in found]) < 0.2
