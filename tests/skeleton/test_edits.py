import json

import numpy as np
import pytest

from midrib.errors import InputError
from midrib.formats.stored.axis import StoredAxis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.geometry import edits, vectors
from tests.support.shapes import drawn

FORK = """
    #.....#
    .#...#.
    ..#.#..
    ...#...
    ...#...
    ...#...
"""
TWO_FORKS = """
    ............#
    #..........#.
    .#........#..
    ..########...
    .#........#..
    #..........#.
    ............#
"""
LASSO = """
    .###.......
    #...#######
    .###.......
"""


def pruned(text, x, y):
    analysis = analyse(drawn(text))
    axis = analysis.axis
    point = np.flatnonzero((axis.points == (x, y)).all(axis=1))[0]
    segment = np.searchsorted(axis.offsets, point, side="right") - 1
    return Skeleton(
        axis, edits.without_branch(analysis.tree, tuple(range(axis.tip_count)), segment)
    )


def test_pruning_one_arm_of_a_fork_leaves_one_branch_and_no_stub():
    skeleton = pruned(FORK, 5, 1)
    assert (len(skeleton.branches), skeleton.junctions) == (1, [])
    assert skeleton.endpoints == [(0, 0), (3, 5)]
    assert not skeleton.mask[:, 4:].any()


def test_an_inner_branch_takes_its_smaller_side():
    assert pruned(TWO_FORKS, 5, 3).endpoints == [(12, 0), (12, 6)]


def test_a_loop_can_lose_its_last_tip_but_cannot_go():
    assert pruned(LASSO, 8, 1).endpoints == []
    with pytest.raises(InputError, match="loop"):
        pruned(LASSO, 2, 0)


def test_the_last_two_tips_stay():
    with pytest.raises(InputError, match="at least two tips"):
        pruned("#########", 4, 0)


def test_keeping_too_few_tops_up_and_an_unknown_tip_is_refused():
    tree = analyse(drawn(FORK)).tree
    assert edits.keeping_only(tree, [1], preferred=[1, 2, 0]) == (1, 2)
    assert edits.with_tip(tree, (1, 2), 0) == (0, 1, 2)
    with pytest.raises(InputError, match="no tip 3"):
        edits.with_tip(tree, (1, 2), 3)


def test_the_edits_in_the_shared_vectors_are_those_of_the_reference():
    for vector in json.loads(vectors.PATH.read_text()).values():
        stored = StoredAxis(**vector["axis"])
        tree, pool = AxisTree(from_stored(stored)), stored.ladders["autoske"].pool
        made = [vectors.edit_cases(tree, tuple(tips), pool) for tips, *_ in vector["cases"]]
        assert json.loads(json.dumps(made)) == vector["edits"]
