import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow
from scipy.spatial.distance import cdist

from midrib.evaluation.detection import pixel_matching
from midrib.evaluation.detection.pixel_matching import match_pixels, suppress_non_maxima
from midrib.evaluation.kernels.thinning import thin
from tests.support.shapes import blobs


def most_pairs(ours, theirs, tolerance):
    near = cdist(np.argwhere(ours), np.argwhere(theirs)) <= tolerance * np.hypot(*ours.shape)
    count, source = len(near), sum(near.shape)
    network = np.zeros((source + 2, source + 2), np.int32)
    network[source, :count] = network[count:source, source + 1] = 1
    network[:count, count:source] = near
    return maximum_flow(csr_array(network), source, source + 1).flow_value


def assert_is_a_maximum_matching(detected, truth, tolerance):
    right, found = match_pixels(detected, truth, tolerance)
    assert not (right & ~detected).any()
    assert not (found & ~truth).any()
    assert right.sum() == found.sum() == most_pairs(detected, truth, tolerance)
    assert most_pairs(right, found, tolerance) == right.sum()


@pytest.mark.parametrize("tolerance", [0, 0.01, 0.02, 0.05, 0.1])
def test_as_many_pixels_match_as_in_scipys_maximum_flow(tolerance):
    rng = np.random.default_rng(0)
    for seed in range(40):
        size, share = rng.integers(1, 70, 2), rng.uniform(0, 0.2)
        assert_is_a_maximum_matching(*rng.random((2, *size)) < share, tolerance)
        lines = thin(blobs(seed))
        moved = np.roll(lines, rng.integers(-5, 6, 2), (0, 1))
        assert_is_a_maximum_matching(moved, lines, tolerance)
        assert_is_a_maximum_matching(lines.T, lines, tolerance)


@pytest.mark.parametrize("step", [1, -1])
def test_a_chain_of_pixels_matches_from_end_to_end(step):
    ours, theirs = np.zeros((2, 4000, 3), bool)
    ours[0::2, 1] = theirs[1::2, 1] = True
    right, found = match_pixels(ours[::step], theirs[::step], 1.2 / 4000)
    assert right.sum() == found.sum() == 2000


def test_pixels_match_at_exactly_the_tolerance_and_no_farther():
    truth, at, past = np.zeros((3, 60, 80), bool)
    truth[20, 20] = at[23, 24] = past[21, 25] = True
    assert [match_pixels(detected, truth, 0.05)[0].sum() for detected in (at, past)] == [1, 0]


def test_the_pairs_within_reach_are_never_listed():
    truth = np.zeros((600, 800), bool)
    truth[::8] = True  # 60,000 pixels, each with up to 3,900 within reach
    match_pixels(truth[:9], truth[:9], 0.1)  # compiles
    tracemalloc.start()
    try:
        right, _ = match_pixels(np.roll(truth, 3, axis=0), truth, 0.1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert right.sum() == 60_000
    assert peak < 200 * 60_000


def test_suppression_in_bands_leaves_no_seams(monkeypatch):
    soft = np.random.default_rng(0).uniform(-0.2, 1, (200, 150)).clip(0)
    whole = suppress_non_maxima(soft)
    monkeypatch.setattr(pixel_matching, "_BAND_PIXELS", 1)
    assert np.array_equal(suppress_non_maxima(soft), whole)
