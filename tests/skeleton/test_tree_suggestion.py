import numpy as np
import pytest
from skimage.morphology import skeletonize

from benchmarks.networks import count_whole
from benchmarks.support import cells, drawn_networks, root_systems
from midrib.formats.importing.samples import RawTarget
from midrib.formats.items.target_shape import TargetShape
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.tree_faults import tree_faults
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.shapes.cleaning import clean_shape
from midrib.skeleton.target_axis import prepare_target
from tests.support.geometry.networks import SIZE, lattice, measured, real_networks, suggested
from tests.support.shapes import blobs, strokes


def roots_in(shape):
    axis, choice, _ = suggested(shape, "tree")
    return axis.nodes[list(choice.roots), :2]


def faults_of(axis, choice):
    return tree_faults(Graph(CrossingRouter(axis), choice)).total


def star(centre=(160, 130), body=40):
    x, y = centre
    turns = np.radians([10, 80, 150, 220, 290])
    dendrites = [(x, y, x + round(70 * np.cos(t)), y + round(70 * np.sin(t))) for t in turns]
    return strokes(*dendrites, size=SIZE, width=5) | strokes((x, y, x, y), size=SIZE, width=body)


def test_each_dendrite_starts_at_the_soma():
    strands = measured(star(), "tree").strands
    assert [strand.order for strand in strands] == [0] * 5
    assert np.array([s.line[0] for s in strands]) == pytest.approx(
        np.tile((160, 130), (5, 1)), abs=3
    )


@pytest.mark.parametrize("roughness", [0, 0.4])
@pytest.mark.parametrize("dendrites", [1, 2, 3, 5, 8])
def test_a_soma_of_any_size_and_shape_is_the_root(dendrites, roughness):
    for seed in range(4):
        shape, centre, radius = cells.cell(seed, dendrites, roughness)
        # A rough dendrite may break, and then the piece has a root too.
        assert np.hypot(*(roots_in(shape) - centre).T).min() < radius / 2


def test_dendrites_may_take_up_the_whole_outline_of_the_soma():
    ends = np.rint(110 * np.exp(2j * np.pi * np.arange(9) / 9) + 160 + 130j)
    rays = strokes(*((160, 130, int(end.real), int(end.imag)) for end in ends), size=SIZE, width=9)
    assert roots_in(rays | strokes((160, 130, 160, 130), size=SIZE, width=30)) == pytest.approx(
        np.array([(160, 130)]), abs=4
    )


@pytest.mark.parametrize("taper", [56, 70])
def test_a_pyramidal_cell_is_rooted_at_its_soma(taper):
    y, x = np.indices(SIZE)
    radii = np.interp(y, [150 - taper, 150], [3.5, 14])
    apical = (abs(x - 160) <= radii) & (y > 10) & (y <= 150)
    basal = strokes((160, 150, 90, 190), (160, 150, 220, 200), size=SIZE, width=4)
    body = strokes((160, 150, 160, 150), size=SIZE, width=28)
    assert roots_in(apical | basal | body) == pytest.approx(np.array([(160, 150)]), abs=5)


def cleaned(shape, holes="small", structure="tree"):
    return TargetShape.clean(RawTarget("", shape), holes, structure).cleaned.shape


@pytest.mark.parametrize(("x", "nucleus"), [(160, 8), (160, 18), (165, 18), (160, 28)])
def test_a_soma_with_a_hole_for_its_nucleus_is_measured_like_a_solid_one(x, nucleus):
    hollow = star() & ~strokes((x, 130, x, 130), size=SIZE, width=nucleus)
    assert np.array_equal(cleaned(hollow), star())
    assert roots_in(cleaned(hollow)) == pytest.approx(np.array([(160, 130)]), abs=3)
    assert np.array_equal(cleaned(hollow, "keep"), hollow)
    assert np.array_equal(cleaned(hollow, structure="network"), hollow)


@pytest.mark.parametrize("side", [14, 24, 40])
def test_a_loop_between_strands_is_no_nucleus(side):
    down = [(x, 10, x, 250) for x in (150, 150 + side)]
    across = [(10, y, 310, y) for y in (120, 120 + side)]
    shape = strokes(*down, *across, size=SIZE, width=5)
    assert np.array_equal(cleaned(shape), shape)


@pytest.mark.parametrize("seed", [1, 132])
def test_a_loop_of_thick_boughs_is_no_nucleus(seed):
    shape = clean_shape(root_systems.tapering_tree(seed)[0], "small").shape
    assert np.array_equal(cleaned(shape), shape)


def test_each_cell_has_its_soma():
    roots = roots_in(star((80, 100), 24) | star((240, 160)))
    assert np.sort(roots, axis=0) == pytest.approx(np.array([(80, 100), (240, 160)]), abs=3)


def test_strokes_that_only_meet_have_no_soma():
    assert roots_in(star(body=5))[0, 1] < 90


@pytest.mark.parametrize("marks_ends", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_root_system_keeps_its_top(seed, marks_ends):
    shape, (primary, *_) = root_systems.drawn(root_systems.root_system(seed), 8, marks_ends)
    assert roots_in(shape) == pytest.approx(primary[:1], abs=15)


def tangles():
    for seed in range(10):
        ends = np.random.default_rng(seed).integers(5, 116, (9, 4)).tolist()
        yield strokes(*ends, width=1 + seed % 7)
        yield blobs(seed, smoothness=0.4 + seed % 3)
    yield blobs(51, smoothness=0.4)  # a part hangs by a cut in the middle of a branch
    for kind in ("honeycombs", "random cells", "lattices"):
        yield drawn_networks.mesh(kind, 5, 1).shape


def test_a_suggested_tree_has_no_loop_and_no_loose_part():
    for shape in tangles():
        axis, choice, _ = suggested(shape, "tree")
        assert faults_of(axis, choice) == 0
        assert set(choice.cuts) <= set(AxisTree(axis).loop_segments)


@pytest.mark.real_data
def test_nor_has_one_on_a_real_mask(real_data):
    for shape in real_networks(real_data):
        assert faults_of(*suggested(shape, "tree")[:2]) == 0


@pytest.mark.parametrize("strands_cross", [True, False])
def test_a_lone_pixel_stays_and_is_no_loop(strands_cross):
    shape = star()
    shape[5, 5] = True
    axis, choice, _ = prepare_target(shape, "tree", strands_cross=strands_cross).suggestion
    assert (choice.cuts, faults_of(axis, choice)) == ((), 0)


def test_an_imported_skeleton_keeps_its_pixels_and_is_a_tree():
    given = skeletonize(lattice())
    axis, choice, _ = prepare_target(lattice(), "tree", given).suggestion
    assert faults_of(axis, choice) == 0
    assert np.array_equal(
        Skeleton(axis, choice.tips, choice.cuts).mask, Skeleton(axis, choice.tips).mask
    )


@pytest.mark.parametrize("seed", [0, 2, 3, 4])
def test_a_tapering_tree_grows_from_its_trunk_and_only_forks(seed):
    shape, base = root_systems.tapering_tree(seed)
    axis, choice, _ = suggested(shape, "tree")
    assert axis.nodes[list(choice.roots), :2] == pytest.approx(base[None], abs=10)
    assert choice.crossings == ()


def test_a_tree_of_one_width_grows_from_where_its_branches_lean_away():
    lines = [(160, 250, 160, 180), (160, 180, 110, 110), (160, 180, 210, 110)]
    lines += [(x, 110, x + aside, 40) for x in (110, 210) for aside in (-30, 30)]
    assert roots_in(strokes(*lines, size=SIZE)) == pytest.approx(np.array([(160, 250)]), abs=5)


def test_laterals_that_leave_together_are_both_children_of_the_primary():
    primary = [(100, 0), (100, 600)]
    laterals = [[(100, y), (100 + x, y + 30)] for y in range(200, 500, 50) for x in (-90, 90)]
    twins = [[(100, 100 + y), (200, 110 + y), (300, end)] for y, end in ((0, 90), (4, 160))]
    shape, roots = root_systems.drawn([np.array(r, float) for r in (primary, *laterals, *twins)])
    strands = measured(shape, "tree").strands
    assert [strand.order for strand in strands] == [0] + [1] * 14
    assert count_whole(roots, [strand.line for strand in strands]) == 15


def test_most_roots_of_drawn_root_systems_come_out_whole():
    whole = total = 0
    for seed in range(100, 104):
        shape, roots = root_systems.drawn(root_systems.root_system(seed))
        whole += count_whole(roots, [strand.line for strand in measured(shape, "tree").strands])
        total += len(roots)
    assert whole / total >= 0.75
