from typing import get_args

import numpy as np
import pytest

import midrib
from midrib.choices import Method
from midrib.skeleton.automatic import best_tips
from midrib.skeleton.kernels.pruning import strip_tips
from midrib.skeleton.pruning.autoske import autoske_ladder, weight_scale
from midrib.skeleton.pruning.methods import METHODS, all_ladders
from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.geometry import rules
from tests.support.shapes import blobs, disc, drawn, rough, star


def test_every_method_is_in_the_table_and_in_the_public_docstring():
    assert list(METHODS) == list(get_args(Method))
    assert [name for name in METHODS if f'"{name}"' not in midrib.skeletonize.__doc__] == []


def test_the_measures_of_a_cross_worked_out_by_hand():
    cross = midrib.skeletonize(
        drawn("""
            ...#...
            ...#...
            ...#...
            #######
            ...#...
            ...#...
            ...#...
        """)
    )
    # 13 pixels, and 4 on each path from the centre.
    assert (cross.reconstruction_error, cross.simplicity) == (0, pytest.approx(1 / (13 / 4 + 1)))
    assert (cross.junctions, len(cross.branches)) == ([(3, 3)], 4)


@pytest.mark.parametrize("method", ["autoske", "dce", "grafting"])
def test_the_best_rung_keeps_the_limbs_and_drops_the_noise(method):
    clean, shape = midrib.skeletonize(star(5, 401)), rough(star(5, 401))
    assert analyse(shape).axis.tip_count > 8
    found = midrib.skeletonize(shape, method=method).endpoints
    assert len(found) == 5
    assert np.abs(np.subtract(found, clean.endpoints)).max() <= 3


@pytest.mark.parametrize("seed", range(4))
def test_autoske_always_removes_the_branch_that_uncovers_least(seed):
    shape = blobs(seed, 50, smoothness=4)
    analysis = analyse(shape)
    axis, ladder = analysis.axis, autoske_ladder(analysis.axis)

    def error(tips):
        """Of the segments as they are, since that is what the ladder weighs."""
        kept = (
            strip_tips(axis.ends, len(axis.nodes), np.isin(range(axis.tip_count), list(tips))) < 0
        )
        x, y = axis.points[np.repeat(kept, np.diff(axis.offsets))].T
        mask = np.zeros_like(shape)
        mask[y, x] = True
        return rules.reconstruction_error(shape, mask)

    assert len(ladder.rungs) > 3
    for rung in range(len(ladder.rungs) - 1):
        tips = set(ladder.tips(rung))
        options = [tips - {tip} for tip in tips if analysis.tree.has_enough(tips - {tip})]
        assert error(ladder.tips(rung + 1)) == min(map(error, options))


@pytest.mark.parametrize(("k", "endpoints"), [(12, 6), (50, 6), (200, 6), (3, 3)])
def test_dce_keeps_a_branch_for_each_convex_corner_of_k(k, endpoints):
    assert len(best_tips(analyse(star(6)), "dce", k)) == endpoints


def test_loops_raise_autoskes_weight_though_they_have_no_tips():
    axis = analyse(np.tile(disc(9, hole=5), (4, 5))).axis
    assert axis.tip_count == 0
    assert weight_scale(axis, (), 0) == pytest.approx(np.log(20))


def test_bpr_passes_a_right_angle_at_thresholds_under_one():
    """There t = 90 degrees and l = d x sqrt(2), so the ratio is 1."""
    ladder = METHODS["bpr"].ladder(analyse(np.ones((101, 301), bool)))
    sizes = {rung.parameter: rung.stop - rung.start for rung in ladder.rungs}
    assert sizes == {0.8: 4, 10: 2}


def test_ladders_run_from_complex_to_simple_with_no_rung_twice_in_a_row():
    ladders = all_ladders(analyse(rough(star(7, 301))))
    for ladder in ladders.values():
        rungs = [ladder.tips(rung) for rung in range(len(ladder.rungs))]
        assert len(rungs[0]) > len(rungs[-1])
        assert all(rungs[index] != rungs[index + 1] for index in range(len(rungs) - 1))


@pytest.mark.parametrize(
    ("method", "parameter"), [("autoske", 7), ("dce", 10), ("bpr", 0.8), ("grafting", 6.3)]
)
def test_the_best_rung_has_the_documented_parameter(method, parameter):
    ladder = METHODS[method].ladder(analyse(rough(star(7, 301))))
    assert ladder.rungs[ladder.best].parameter == parameter
