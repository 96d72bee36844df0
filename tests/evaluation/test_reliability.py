import random

import krippendorff
import numpy as np
import pytest

from midrib.evaluation.reliability import alpha_of, as_limbs, bands_of, coincidences, interval_of

LADDER = list(range(40))


def campaign(vote, count=300, seed=0):
    """Targets that open with 6 to 14 tips and have two to five votes: their bands and ballots."""
    chance = random.Random(seed)
    for _ in range(count):
        size = chance.randint(6, 14)
        truth = {tip for tip in range(size + 2) if chance.random() < 0.8}
        ballots = [vote(chance, size, truth) for _ in range(chance.randint(2, 5))]
        yield bands_of(LADDER, set(range(size))), ballots


def sums_of(targets):
    return np.array([coincidences(ballots, bands) for bands, ballots in targets])


def careful(chance, size, truth):
    return truth ^ {tip for tip in range(size + 2) if chance.random() < 0.03}


def test_each_band_is_the_packages_alpha_and_the_whole_is_their_weighted_mean():
    targets = list(campaign(careful))
    sums, alphas, weights = sums_of(targets).sum(axis=0), [], []
    for band in range(sums.shape[1]):
        units = [
            [tip in own for own in ballots] + [np.nan] * (5 - len(ballots))
            for bands, ballots in targets
            for tip in LADDER
            if bands[tip] == band
        ]
        data = np.array(units, float).T
        kept, pruned = (data == 1).sum(), (data == 0).sum()
        if kept and pruned:
            alphas.append(krippendorff.alpha(data, level_of_measurement="nominal"))
            weights.append(kept * pruned / (kept + pruned - 1))
            assert alpha_of(sums[:, [band]]) == pytest.approx(alphas[-1])
    assert len(alphas) == 15
    assert alpha_of(sums) == pytest.approx(np.average(alphas, weights=weights))
    assert alpha_of(sums) > 0.8


BLIND = {
    "prunes some": lambda chance, size, _: {t for t in range(size) if chance.random() < 0.9},
    "prunes the last few": lambda chance, size, _: {
        t for t in range(size) if t < size - 3 or chance.random() < 0.5
    },
    "moves the slider": lambda chance, size, _: set(range(size + chance.randint(-4, 4))),
    "toggles any": lambda chance, size, _: set(range(size)) ^ set(chance.sample(LADDER, 2)),
    "keeps any": lambda chance, size, _: set(chance.sample(LADDER, 10)),
}


@pytest.mark.parametrize("way", BLIND)
def test_whoever_never_looks_at_the_shape_scores_near_0(way):
    assert abs(alpha_of(sums_of(campaign(BLIND[way])).sum(axis=0))) < 0.06


def test_the_interval_covers_about_as_often_as_it_says():
    truth = alpha_of(sums_of(campaign(careful, 5000)).sum(axis=0))
    intervals = [interval_of(sums_of(campaign(careful, 40, seed))) for seed in range(1, 41)]
    assert sum(low < truth < high for low, high in intervals) >= 34
    assert np.mean([high - low for low, high in intervals]) < 0.15


def test_twins_are_one_limb_unless_a_vote_has_both():
    twins = {0: set(), 1: {2}, 2: {1}}
    assert as_limbs([[0, 2], [0, 1], [1, 2]], [0, 1, 2], twins) == [{0, 1}, {0, 1}, {1, 2}]
