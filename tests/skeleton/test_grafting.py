from itertools import product

import numpy as np
import pytest

import midrib
from midrib.skeleton.kernels.backbones import Limbs, shortest_backbone
from midrib.skeleton.pruning import description_length
from midrib.skeleton.pruning.description_length import limb_costs
from midrib.skeleton.pruning.grafting import grafting_ladder
from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.shapes import blobs, drawn, fishbone, rough, star, strokes


def description(limbs, kept, branch_cost):
    """Node 0 is the root. Through every other fork one branch may go on, for the turn it takes."""
    total = 0
    for fork in np.flatnonzero(kept):
        arms = np.flatnonzero(limbs.parent == fork)
        there, gone = arms[kept[arms]], arms[~kept[arms]]
        total += limbs.omission_cost[gone].sum() + (limbs.segment_cost[there] + branch_cost).sum()
        total += (limbs.turn_cost[there] - branch_cost).min(initial=0) if fork else 0
    return total


@pytest.mark.parametrize("branch_cost", [0.3, 1.0, 3.0])
def test_no_backbone_has_a_shorter_description(branch_cost):
    rng = np.random.default_rng(0)
    parent = np.array([-1, 0, 0, 1, 1, 2, 2, 3, 3], np.int32)
    subsets = (np.array([True, *rest]) for rest in product([False, True], repeat=8))
    backbones = [kept for kept in subsets if kept[parent[1:]][kept[1:]].all()]
    for _ in range(10):
        without, segment_cost, joint = rng.random((3, 9)) * [[8], [1], [1]]
        limbs = Limbs(parent, np.zeros(9, np.int32), without, segment_cost, joint)
        found = shortest_backbone(limbs, np.arange(1, 9, dtype=np.int32), branch_cost)
        least = min(description(limbs, kept, branch_cost) for kept in backbones)
        assert description(limbs, found, branch_cost) == pytest.approx(least)


def test_a_hair_is_kept_for_its_length_where_autoske_sees_only_its_area():
    shape = np.zeros((240, 300), bool)
    shape[40:] = shape[:40, 150] = True
    assert (150, 0) in midrib.skeletonize(shape, method="grafting").endpoints
    assert (150, 0) not in midrib.skeletonize(shape).endpoints


def test_going_straight_through_a_fork_costs_far_less_than_turning_off():
    shape = strokes((10, 60, 105, 60), (70, 60, 70, 95)) | strokes((20, 60, 20, 60), width=31)
    analysis = analyse(shape)
    limbs, nodes = limb_costs(analysis), analysis.axis.nodes
    arms = np.flatnonzero(limbs.parent == np.hypot(*(nodes[:, :2] - (70, 60)).T).argmin())
    straight, turning = limbs.turn_cost[arms[nodes[arms, 1].argsort()]]
    assert turning > 10 * straight > 0


def test_a_bent_limb_costs_more_than_a_straight_one(monkeypatch):
    monkeypatch.setattr(description_length, "_POINTS_PER_SIZE", 0)  # no ribs
    shapes = (
        strokes((10, 60, 110, 60), width=1),
        strokes((10, 60, 60, 60), (60, 60, 60, 9), width=1),
    )
    straight, bent = (limb_costs(analyse(shape)).segment_cost.sum() for shape in shapes)
    assert (straight, bent > 1) == (0, True)


def test_a_shape_as_thin_as_a_line_keeps_every_arm():
    cross = drawn("""
        ......#......
        ......#......
        ......#......
        ......#......
        #############
        ......#......
        ......#......
        ......#......
        ......#......
    """)
    assert np.array_equal(midrib.skeletonize(cross, method="grafting").mask, cross)


@pytest.mark.parametrize("shape", [rough(star(5, 201)), blobs(3)], ids=["star", "blobs"])
def test_the_ladder_is_the_same_wherever_the_shape_sits(shape):
    moved = np.pad(shape, ((301, 2), (77, 0)))
    assert grafting_ladder(analyse(moved)) == grafting_ladder(analyse(shape))


def test_a_sample_of_a_long_contour_weighs_about_as_much_as_all_of_it(monkeypatch):
    analysis = analyse(fishbone())
    whole = limb_costs(analysis).omission_cost.sum()
    monkeypatch.setattr(description_length, "_MAX_RIBS", 1000)
    sampled = limb_costs(analysis).omission_cost.sum()
    assert (sampled != whole, sampled) == (True, pytest.approx(whole, rel=0.1))
