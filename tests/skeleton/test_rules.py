"""Whatever is done to whatever shape, its skeleton meets the five rules."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import midrib
from midrib.formats.importing.pixels.masks import read_shape
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.methods import METHODS, all_ladders
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.shapes.cleaning import clean_shape
from tests.support.geometry import edits, rules
from tests.support.geometry.votes import integrate, merge
from tests.support.shapes import blobs

seeded = settings(derandomize=True, deadline=None, max_examples=150)
shapes = st.one_of(
    arrays(bool, (8, 9), fill=st.nothing()).filter(np.any),
    st.builds(blobs, st.integers(0, 10**6), st.just(56), st.floats(0.5, 6), st.floats(0.2, 0.9)),
)


def operations(analysis, earlier):
    tree, pool, tips = analysis.tree, analysis.autoske.pool, earlier[-1]
    votes = st.lists(st.sampled_from(earlier), min_size=1, max_size=5)
    segments = st.integers(0, len(analysis.axis.ends) - 1)
    options = [
        segments.map(lambda segment: lambda: edits.without_branch(tree, tips, segment)),
        votes.map(lambda votes: lambda: merge(tree, votes, pool)),
        votes.map(lambda votes: lambda: integrate("paper", tree, votes, pool).tips),
        votes.map(lambda votes: lambda: integrate("majority", tree, votes, pool).tips),
    ]
    if pool:
        tip = st.sampled_from(pool)
        options += [
            tip.map(lambda tip: lambda: edits.with_tip(tree, tips, tip)),
            st.lists(tip).map(lambda wanted: lambda: edits.keeping_only(tree, wanted, pool)),
        ]
    return st.one_of(options)


@seeded
@given(shapes, st.data())
def test_any_sequence_of_operations_keeps_the_rules(shape, data):
    analysis = analyse(shape)
    states = [
        ladder.tips(data.draw(st.integers(0, len(ladder.rungs) - 1)))
        for ladder in all_ladders(analysis).values()
    ]
    for _ in range(8):
        with suppress(midrib.InputError):
            states.append(data.draw(operations(analysis, list(states)))())
    shifted = analyse(np.pad(shape, (3, 0))).axis
    for tips in set(states):
        skeleton = Skeleton(analysis.axis, tips)
        assert rules.broken_rules(shape, skeleton.mask) == []
        assert rules.endpoints(skeleton.mask) == sorted(map(list, skeleton.endpoints))
        assert np.array_equal(Skeleton(shifted, tips).mask[3:, 3:], skeleton.mask)


@seeded
@given(shapes)
def test_the_measures_are_those_of_the_equations(shape):
    skeleton = midrib.skeletonize(shape)
    error = rules.reconstruction_error(shape, skeleton.mask)
    assert skeleton.reconstruction_error == pytest.approx(error)
    assert skeleton.simplicity == pytest.approx(rules.simplicity(shape, skeleton.mask))
    radii, pixels = rules.radii(shape), set()
    for branch in skeleton.branches:
        assert np.allclose(branch.radii, radii[branch.points[:, 1], branch.points[:, 0]])
        pixels |= {(y, x) for x, y in branch.points.tolist()}
    assert sorted(map(list, pixels)) == np.argwhere(skeleton.mask).tolist()


@pytest.mark.parametrize(
    ("name", "every"),
    [
        ("kimia216", 1),
        pytest.param("tetrapod120", 4, marks=pytest.mark.full),
        pytest.param("mpeg7", 20, marks=pytest.mark.full),
    ],
)
def test_real_shapes_meet_the_rules_with_a_few_good_branches(real_data, name, every):
    figures = []
    for path in sorted((real_data / name).rglob("*.png"))[::every]:
        shape = read_shape(path.read_bytes())
        for method in METHODS:
            assert rules.broken_rules(shape, midrib.skeletonize(shape, method=method).mask) == []
        skeleton = midrib.skeletonize(clean_shape(shape, "fill").shape)
        figures.append((skeleton.reconstruction_error, len(skeleton.endpoints)))
    error, endpoints = np.mean(figures, axis=0)
    assert error <= 0.03
    assert 4 <= endpoints <= 12
