import json

import numpy as np
import pytest
from scipy import ndimage
from skimage.morphology import skeletonize

from benchmarks import networks as figures
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.splitting import SplitAxis
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.shapes.cleaning import clean_shape
from midrib.skeleton.voting.axis_mapping import AxisMapping
from midrib.skeleton.voting.integration import agreement, integrate
from tests.support.geometry import network_vectors
from tests.support.geometry.networks import (
    SIZE,
    crossed,
    lattice,
    measured,
    merging,
    plant,
    real_networks,
    segment_at,
    suggested,
    tip_at,
)
from tests.support.shapes import blobs, disc, strokes


def loops_in(mask):
    return ndimage.label(np.pad(~mask, 1, constant_values=True))[1] - 1


def ends_of(strand):
    return strand.line[[0, -1]]


@pytest.mark.parametrize("width", [3, 4, 8, 15])
def test_length_and_width_are_true_at_every_angle_and_on_arcs(width):
    for line in [*figures.lines(step=22), *list(figures.arcs())[::4]]:
        length_error, width_error = figures.our_errors(line, width)
        assert abs(length_error) < 0.01
        assert abs(width_error) < 0.5


@pytest.mark.parametrize("angle", [12, 30, 90])
def test_a_crossing_is_two_strands_and_its_shared_run_counts_for_both(angle):
    shape = crossed(angle)
    axis, choice, doubts = suggested(shape, "network")
    branches = measure_network(axis, shape, choice, "network").branches
    alone = measured(strokes((42, 109, 278, 151), size=SIZE, width=7), "network").branches[0]
    assert [branch.length for branch in branches] == pytest.approx([alone.length] * 2, rel=0.015)
    assert len({node for branch in branches for node in branch.nodes}) == 4
    assert len(doubts) == 1
    if angle > 12:  # else they run side by side, as one wider stroke, for half their length
        assert [b.widths.mean() for b in branches] == pytest.approx(
            [alone.widths.mean()] * 2, abs=0.5
        )


def test_a_junction_does_not_widen_its_branches():
    network = measured(lattice(), "network")
    assert len(network.branches) == 8
    assert len(network.strands) == 4
    assert {round(width) for branch in network.branches for width in branch.widths} == {9}


def test_nor_does_the_mouth_of_a_branch_that_is_gone():
    axis, choice, _ = suggested(shape := lattice(), "network")
    choice = choice._replace(cuts=(segment_at(axis, 100, 130),))
    branches = measure_network(axis, shape, choice, "network").branches
    assert {round(width) for branch in branches for width in branch.widths} == {9}


@pytest.mark.parametrize("seed", range(30))
def test_no_arm_of_a_network_one_pixel_wide_is_lost(seed):
    ends = np.random.default_rng(seed).integers(5, 116, (3, 4)).tolist()
    shape = strokes(*ends if seed else [(10, 10, 111, 111), (10, 111, 111, 10)], width=1)
    axis, choice, _ = suggested(shape, "network")
    assert ndimage.distance_transform_edt(~Skeleton(axis, choice.tips).mask)[shape].max() < 4


def test_a_tree_grows_from_its_wide_end_and_its_laterals_pass_each_other():
    main, *laterals = measured(plant(), "tree").strands
    assert ends_of(main) == pytest.approx(np.array([(60, 13), (60, 250)]), abs=4)
    assert (main.parent, main.order) == (None, 0)
    assert [(strand.parent, strand.order) for strand in laterals] == [(0, 1)] * 3
    expected = [[(60, 60), (290, 160)], [(60, 160), (290, 60)], [(60, 200), (200, 235)]]
    assert np.array([ends_of(strand) for strand in laterals]) == pytest.approx(
        np.array(expected), abs=7
    )


def test_the_root_that_is_set_gives_the_orders():
    shape = plant()
    axis, choice, _ = suggested(shape, "tree")
    choice = choice._replace(roots=(tip_at(axis, 200, 235),))
    first, *others = measure_network(axis, shape, choice, "tree").strands
    assert first.line[0] == pytest.approx((200, 235), abs=5)
    assert all(strand.order == 1 + [first, *others][strand.parent].order for strand in others)


def test_a_strand_that_joins_another_ends_where_the_stroke_narrows():
    laterals = measured(merging(), "tree").strands[1:]
    assert [strand.order for strand in laterals] == [1, 1]
    assert sorted(strand.line[-1, 0] for strand in laterals) == pytest.approx([203, 314], abs=8)


def test_two_strands_that_only_touch_are_cut_apart():
    rails = (20, 60, 300, 60), (20, 71, 300, 71), (20, 60, 20, 71)
    shape = strokes(*rails, size=SIZE, width=7)
    shape[60:70, 159:162] = True
    axis, choice, _ = suggested(shape, "network")
    assert segment_at(axis, 160, 66) in choice.cuts
    assert loops_in(Skeleton(axis, choice.tips, choice.cuts).mask) == 0


def test_a_cut_opens_its_loop_and_what_dangles_ends_in_an_endpoint():
    axis, choice, _ = suggested(lattice(), "network")
    rung, whole = segment_at(axis, 100, 130), Skeleton(axis, choice.tips)
    cut = Skeleton(axis, choice.tips, [rung])
    assert (loops_in(whole.mask), loops_in(cut.mask)) == (1, 0)
    assert (cut.endpoints, len(cut.junctions)) == (whole.endpoints, 2)

    halved = SplitAxis(axis, [sum(axis.offsets[rung : rung + 2]) // 2]).axis
    half = Skeleton(halved, choice.tips, [segment_at(halved, 100, 90)])
    (new,) = set(half.endpoints) - set(whole.endpoints)
    assert new == pytest.approx((100, 130), abs=2)
    assert np.array_equal(Skeleton(halved, choice.tips).mask, whole.mask)


@pytest.mark.parametrize("structure", ["shape", "network", "tree"])
@pytest.mark.parametrize("seed", range(12))
def test_the_strands_of_any_shape_hold_its_skeleton(structure, seed):
    odd = [np.ones((1, 1), bool), np.ones((2, 2), bool), disc(12, hole=5), np.eye(9, dtype=bool)]
    shape = odd[seed] if seed < len(odd) else blobs(seed, smoothness=0.4 + seed % 3)
    axis, choice, _ = suggested(shape, structure)
    network = measure_network(axis, shape, choice, structure)
    covered = np.zeros_like(shape)
    x, y = np.rint(np.concatenate([branch.line for branch in network.branches])).astype(int).T
    covered[y, x] = True
    skeleton = Skeleton(axis, choice.tips, choice.cuts).mask
    assert ndimage.distance_transform_edt(~covered)[skeleton].max() <= 3.5
    assert all(
        strand.parent is None or strand.parent < at for at, strand in enumerate(network.strands)
    )
    for strand in network.strands:
        assert len(strand.labels) == len(strand.z) == len(strand.line)
        if strand.parent is not None:
            start = network.strands[strand.parent].line[strand.fork]
            assert np.hypot(*(start - strand.line[0])) < 5
        elif structure == "tree":
            assert np.hypot(*(network.roots[strand.root][:2] - strand.line[0])) < 5
    assert set(choice.cuts) <= set(AxisTree(axis).loop_segments)
    assert {root for root in choice.roots if root < axis.tip_count} <= set(choice.tips)


@pytest.fixture(scope="module")
def grid():
    axis, choice, _ = suggested(lattice(), "network")
    left, right = (segment_at(axis, x, 130) for x in (100, 220))
    return AxisTree(axis), choice, left, right


def decided(grid, rule, *votes, suggestion=None):
    tree, choice, *_ = grid
    votes = [choice._replace(**vote) for vote in votes]
    pool = tuple(range(tree.axis.tip_count))
    results = {
        integrate(tree, ordered, pool, rule, suggestion or choice)
        for ordered in (votes, votes[::-1])
    }
    (consensus,) = results
    return consensus


def test_cuts_are_integrated_like_tips(grid):
    *_, left, right = grid
    one, both = {"cuts": (left,)}, {"cuts": tuple(sorted((left, right)))}
    for rule, votes, cuts, name in [
        ("paper", [one, both], (left,), "merged"),
        ("paper", [one, {}], (), "merged"),
        ("paper", [both, both, {}], both["cuts"], "hints"),
        ("paper", [{}, one, both], (left,), "median"),
        ("majority", [one, both, {}], (left,), "majority"),
    ]:
        consensus = decided(grid, rule, *votes)
        assert (consensus.choice.cuts, consensus.rule) == (cuts, name)


def test_crossings_roots_and_labels_go_by_majority_at_each_place(grid):
    first, second = grid[1].tips[:2]
    choice = decided(
        grid,
        "paper",
        {"crossings": ((0, 1), (2, 3)), "roots": (first,), "labels": ((0, "a"), (1, "a"))},
        {"crossings": ((0, 1), (4, 5)), "roots": (second,), "labels": ((0, "a"), (1, "v"))},
        {"crossings": ((2, 3),), "roots": (second,), "labels": ((2, "v"),)},
    ).choice
    assert choice[2:5] == (((0, 1), (2, 3)), (second,), ((0, "a"),))


def test_the_suggestion_breaks_a_tie_and_half_are_enough_for_an_unopposed_label(grid):
    suggestion = grid[1]._replace(crossings=((0, 1),))
    one = {"crossings": ((0, 1), (2, 3)), "labels": ((0, "a"), (1, "a"))}
    choice = decided(grid, "paper", one, {"labels": ((1, "v"),)}, suggestion=suggestion).choice
    assert (choice.crossings, choice.labels) == (((0, 1),), ((0, "a"),))


def test_with_no_majority_a_tree_takes_a_root_that_someone_gave(grid):
    first, second, suggested_root, _ = grid[1].tips
    votes = {"roots": (second,)}, {"roots": (first,)}
    consensus = decided(grid, "paper", *votes, suggestion=grid[1]._replace(roots=(suggested_root,)))
    assert consensus.choice.roots == (first,)


def test_agreement_counts_the_markup(grid):
    tree, choice, left, _ = grid
    assert agreement(tree, choice, choice._replace(cuts=(left,))) == pytest.approx(8 / 9)


def test_a_vote_is_transferred_where_the_axis_is_unchanged():
    gapped = lattice()
    gapped[50:70, 255:265] = False
    (old, before, _), (new, after, _) = (
        suggested(shape, "network") for shape in (gapped, lattice())
    )
    mapping = AxisMapping(old, new)

    def vote_on(axis, suggestion):
        tips = tuple(tip for tip in suggestion.tips if tip != tip_at(axis, 20, 200))
        labels = ((segment_at(axis, 160, 200), "vein"),)
        return Choice(tips, (segment_at(axis, 100, 130),), labels=labels)

    assert mapping.transfer_vote(vote_on(old, before), before, after) == (vote_on(new, after), True)
    at_the_gap = vote_on(old, before)._replace(labels=((segment_at(old, 240, 60), "vein"),))
    assert mapping.transfer_vote(at_the_gap, before, after) == (
        vote_on(new, after)._replace(labels=()),
        False,
    )


def test_a_network_keeps_the_thin_twigs_that_a_shape_loses():
    twigs = [(x, 130, x, 118) for x in range(40, 300, 20)]
    shape = strokes((10, 130, 310, 130), size=SIZE, width=13) | strokes(*twigs, size=SIZE, width=1)
    assert len(suggested(shape, "network").choice.tips) == len(twigs) + 2
    ladder = analyse(shape).autoske
    assert len(ladder.tips(ladder.best)) < len(twigs)


def test_the_strands_in_the_shared_vectors_are_current():
    for vector in json.loads(network_vectors.PATH.read_text()).values():
        assert network_vectors.facts_of(vector) == vector["facts"]


@pytest.mark.real_data
def test_real_networks_keep_their_centre_line_and_stay_on_their_masks(real_data):
    for given in real_networks(real_data):
        shape, centre = clean_shape(given, "small").shape, skeletonize(given)
        axis, choice, _ = suggested(shape, "network")
        skeleton = Skeleton(axis, choice.tips).mask
        assert ndimage.binary_dilation(given, np.ones((3, 3)))[skeleton].all()
        assert shape[centre].mean() >= 0.995


@pytest.mark.real_data
def test_most_traced_roots_come_out_as_one_strand(real_data):
    whole = traced = 0
    for shape, lines in figures.read_plants(real_data / "networks/roots"):
        strands = measured(shape, "tree").strands
        whole += figures.count_whole(lines, [strand.line for strand in strands])
        traced += len(lines)
    assert traced == 186
    assert whole / traced >= 0.89
