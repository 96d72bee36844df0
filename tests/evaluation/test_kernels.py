"""Each kernel against a library, or against its definition written out plainly."""

from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from skimage import morphology

import midrib
from midrib.evaluation.kernels.assignment import assign
from midrib.evaluation.kernels.path_similarity import endpoint_costs
from midrib.evaluation.kernels.skeleton_context import context_distance
from midrib.evaluation.kernels.thinning import thin
from midrib.evaluation.retrieval.descriptors import MAX_ENDS, describe
from midrib.evaluation.retrieval.distances import match_discs, match_ends
from midrib.formats.gt.graph import TargetTruth
from tests.support.shapes import blobs, disc, key, star, strokes


def described(shape):
    return describe(TargetTruth.of("", shape, midrib.skeletonize(shape)))


def test_thinning_is_scikit_images():
    for seed in range(20):
        mask = blobs(seed, smoothness=0.5 + seed % 4)
        assert np.array_equal(thin(mask.T), morphology.thin(mask.T))


def test_assignments_are_as_cheap_as_scipys():
    rng = np.random.default_rng(0)
    for size in range(1, 40):
        costs = rng.normal(size=(size, size)).round(size % 3)  # with many ties
        total, columns = assign(costs)
        assert sorted(columns) == list(range(size))
        assert total == pytest.approx(costs[linear_sum_assignment(costs)].sum())


def plain_endpoint_cost(ours, theirs, one, other, is_mirrored):
    def paths(shape, start, step):
        count = len(shape.ends)
        indices = [start * count + (start + step * n) % count for n in range(1, count)]
        return [(shape.radii[:, index], shape.lengths[index]) for index in indices]

    table = np.array(
        [
            [
                ((r - s) ** 2 / (r + s)).sum() + 70 * (k - m) ** 2 / (k + m)
                for s, m in paths(theirs, other, -1 if is_mirrored else 1)
            ]
            for r, k in paths(ours, one, 1)
        ]
    )
    skip = min(table.min(axis).mean() + table.min(axis).std() for axis in (0, 1))
    total, matches = min(
        (table[rows, columns].sum() + skip * (sum(table.shape) - 2 * count), count)
        for count in range(1, min(table.shape) + 1)
        for rows in combinations(range(table.shape[0]), count)
        for columns in combinations(range(table.shape[1]), count)
    )
    return total / matches


def test_endpoint_costs_follow_their_definition():
    ours, theirs = described(star(4)), described(star(6))
    costs = endpoint_costs(ours.radii, ours.lengths, theirs.radii, theirs.lengths)
    expected = [plain_endpoint_cost(ours, theirs, a, b, side) for side, a, b in np.ndindex(2, 4, 6)]
    assert costs.ravel() == pytest.approx(expected, rel=1e-4)


def test_the_context_distance_follows_its_definition():
    a, b = described(star(4)), described(key())
    ours, theirs = a.histograms[:, :, None], b.histograms[:, None]
    chi_squared = ((ours - theirs) ** 2 / (ours + theirs + 1e-12)).sum(axis=0)
    costs = np.full((200, 200), 0.15)
    costs[:100, :100] = 0.4 * chi_squared + 0.1 * (1 - a.tangents.T @ b.tangents)
    costs[100:, 100:] = 0
    distance = context_distance(a.histograms, a.tangents, b.histograms, b.tangents)
    assert distance == pytest.approx(costs[linear_sum_assignment(costs)].sum() / 100, rel=1e-4)


def test_the_disc_distance_follows_its_definition():
    a, b = described(star(4)), described(key())
    costs = 1 - a.discs.roots.swapaxes(1, 2) @ b.discs.roots[0]
    costs += 0.1 * np.abs(a.discs.log_radii[:, None] - b.discs.log_radii)
    assert (a.discs.roots**2).sum(axis=1) == pytest.approx(1, rel=1e-5)
    least = min(side[linear_sum_assignment(side)].mean() for side in costs)
    assert match_discs(a, b) == pytest.approx(least, rel=1e-4)


def test_disc_context_sees_through_a_turn_a_mirror_and_a_change_of_size():
    hook = strokes((15, 15, 105, 15), (105, 15, 105, 60), (45, 15, 45, 105))
    ours = described(hook)
    to_another = match_discs(ours, described(star(3)))
    for form in (np.rot90(hook), hook[::-1], hook.repeat(2, 0).repeat(2, 1)):
        assert match_discs(ours, described(form)) < to_another / 5


@pytest.mark.parametrize("with_triples", [False, True])
def test_the_ends_of_a_mirror_image_match_their_own(with_triples):
    ours, theirs = described(star()), described(star()[:, ::-1])
    _, pairs = match_ends(ours, theirs, with_triples=with_triples)
    first, second = np.transpose(pairs)
    assert len(pairs) == 6
    assert np.abs(ours.ends[first] - ([160, 0] + theirs.ends[second] * [-1, 1])).max() <= 2


def test_any_skeleton_can_be_matched():
    shapes = [np.ones((1, 1), bool), np.ones((1, 2), bool), np.eye(5)[::2] > 0, disc(20, 9), key()]
    descriptions = [described(shape) for shape in (*shapes, blobs(0, 160, 2))]
    assert [len(description.ends) for description in descriptions[:4]] == [2, 2, 3, 2]
    assert len(descriptions[-1].ends) == MAX_ENDS
    # But for their size, a dot and a dash are the same.
    assert match_ends(*descriptions[:2], with_triples=False)[0] == 0
    for ours, theirs in list(combinations(descriptions, 2))[1:]:
        assert 0 < match_ends(ours, theirs, with_triples=False)[0] < np.inf
        assert 0 < match_ends(ours, theirs, with_triples=True)[0] <= 1
        assert 0 < match_discs(ours, theirs) < 2
