from itertools import permutations

import numpy as np
import pytest

from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.geometry.votes import agreement, integrate, merge
from tests.support.shapes import strokes

# A cross whose left arm ends blunt, in the twin corners a and b. The other arms are n, e and s.
PLACES = {"a": (5, 85), "b": (5, 115), "n": (100, 5), "e": (195, 100), "s": (100, 155)}


@pytest.fixture(scope="module")
def cross():
    shape = strokes((100, 10, 100, 150), (100, 100, 190, 100), size=(200, 200))
    shape[85:116, 5:100] = True
    return analyse(shape)


@pytest.fixture(scope="module")
def tips(cross):
    points = cross.axis.nodes[: cross.axis.tip_count, :2]
    ids = {name: int(np.hypot(*(points - place).T).argmin()) for name, place in PLACES.items()}
    return lambda names: tuple(sorted(ids[name] for name in names))


def test_twins_are_the_tips_of_one_limb(cross, tips):
    twins = cross.tree.twins(tips("abnes"))
    assert {tip for tip in twins if twins[tip]} == set(tips("ab"))


@pytest.mark.parametrize(
    ("asked", "votes", "winner", "rule", "hints"),
    [
        ("paper", "ane", "ane", "hints", 1),
        ("paper", "ane ane anes", "ane", "hints", 2),
        ("paper", "an ane anes", "ane", "median", 1),
        ("paper", "ne an ane anes", "ane", "median", 1),
        ("paper", "an an anes anes ane", "anes", "median", 2),
        ("paper", "an es", "anes", "merged", 0),
        ("majority", "ane ans aes", "anes", "majority", 0),
        ("majority", "an an bn", "an", "majority", 2),
        ("majority", "an bn abn", "abn", "majority", 1),
        ("majority", "an an es es", "an", "median", 2),
    ],
)
def test_the_consensus_in_any_order_of_votes(cross, tips, asked, votes, winner, rule, hints):
    for order in set(permutations(votes.split())):
        consensus = integrate(asked, cross.tree, [tips(vote) for vote in order], cross.autoske.pool)
        assert (consensus.tips, consensus.rule, consensus.hints) == (tips(winner), rule, hints)


def test_a_merge_keeps_twins_only_if_one_voter_did(cross, tips):
    pool = cross.autoske.pool
    assert merge(cross.tree, [tips("an"), tips("be")], pool) in (tips("ane"), tips("bne"))
    assert merge(cross.tree, [tips("abn"), tips("be")], pool) == tips("abne")


def test_a_majority_counts_twins_together(cross, tips):
    votes = [tips("ane"), tips("bne"), tips("ne")]
    assert integrate("majority", cross.tree, votes, cross.autoske.pool).tips in votes[:2]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("an", "an", 1),
        ("an", "bn", 1),
        ("abn", "an", 0.8),
        ("an", "anes", 4 / 6),
        ("an", "es", 0),
        ("", "", 1),
        ("", "an", 0),
    ],
)
def test_agreement(cross, tips, first, second, expected):
    assert agreement(cross.tree, tips(first), tips(second)) == pytest.approx(expected)
