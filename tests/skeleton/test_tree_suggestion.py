import numpy as np
import pytest

from benchmarks.support import cells, drawn_networks, root_systems
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.tree_faults import tree_faults
from tests.support.geometry.networks import SIZE, measured, suggested
from tests.support.shapes import blobs, strokes


def roots_in(shape):
    axis, choice, _ = suggested(shape, "tree")
    return axis.nodes[list(choice.roots), :2]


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
    for kind in ("honeycombs", "random cells", "lattices"):
        yield drawn_networks.mesh(kind, 5, 1).shape


def test_a_suggested_tree_has_no_loop_and_no_loose_part():
    for shape in tangles():
        axis, choice, _ = suggested(shape, "tree")
        loops, loose_parts = tree_faults(Graph(CrossingRouter(axis), choice))
        assert (loose_parts, [loop for loop in loops if loop.length]) == ([], [])
        assert set(choice.cuts) <= set(AxisTree(axis).loop_segments)
