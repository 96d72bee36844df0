import numpy as np
import pytest

from benchmarks import crossings as figures
from benchmarks.support import drawn_networks as drawn
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.tree_faults import tree_faults
from midrib.skeleton.target_axis import prepare_target
from tests.support.geometry.networks import crossed, plant, real_networks, suggested

SEED = 50  # The constants were chosen on others.


@pytest.mark.parametrize("kind", [kind for kind in drawn.MESHES if kind != "lattices"])
@pytest.mark.parametrize("width", [3, 5, 9, 17])
def test_a_mesh_in_which_nothing_crosses_keeps_its_branches(kind, width):
    assert abs(figures.count_error(drawn.mesh(kind, width, SEED))) <= 0.1


@pytest.mark.parametrize("kind", drawn.CROSSINGS)
def test_drawn_crossings_are_found(kind):
    drawings = [drawn.crossings(kind, degrees, SEED) for degrees in (30, 45, 60, 90)]
    assert np.mean([figures.found_crossings(drawing) for drawing in drawings]) >= 0.9


def test_vessels_that_pass_over_a_mesh_are_found():
    drawings = [drawn.crossed_mesh(width, SEED) for width in (3, 5, 9)]
    assert np.concatenate([figures.found_crossings(drawing) for drawing in drawings]).mean() >= 0.9


def test_strands_that_never_cross_join_where_they_meet():
    shape = crossed(90)
    axis, choice, doubts = prepare_target(shape, "network", strands_cross=False).suggestion
    assert (choice.crossings, doubts) == ((), [])
    assert len(measure_network(axis, shape, choice, "network").branches) == 4


def test_a_tree_whose_strands_never_cross_is_still_a_tree():
    assert suggested(plant(), "tree").choice.crossings
    axis, choice, _ = prepare_target(plant(), "tree", strands_cross=False).suggestion
    assert not choice.crossings
    assert len(choice.roots) == 1
    assert tree_faults(Graph(CrossingRouter(axis), choice)).total == 0


@pytest.mark.real_data
def test_a_retina_keeps_its_untidy_crossings(real_data):
    retinas = [shape for shape in real_networks(real_data) if shape.shape == (584, 565)]
    pairs = [len(suggested(shape, "network").choice.crossings) for shape in retinas]
    assert np.mean(pairs) / 2 > 10
