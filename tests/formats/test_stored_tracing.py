import io
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat

from midrib.errors import InputError
from midrib.formats.gt.graph import TargetTruth, decode_graph
from midrib.formats.gt.parts.mat import encode_mat
from midrib.formats.stored.axis import read_axis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.skeleton.axis.from_skeleton import depths_in
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.pruned_skeleton import Skeleton
from tests.support.geometry import traced_vector
from tests.support.geometry.tracings import Line, prepared, tracing_of

RELEASED = Path(__file__).parents[1] / "released/formats"
GRAPH = (RELEASED / "graph-traced-1.json").read_bytes()


def test_a_released_axis_and_graph_give_the_tracing_that_they_were_made_from():
    (target,) = decode_graph(GRAPH)
    target.network.check(12, 10)
    stored = from_stored(read_axis((RELEASED / "axis-3.json").read_bytes()))
    for axis in (stored, target.network.axis(depths_in(target.shape))):
        network = measure_network(axis, target.shape, target.network.choice, "tree")
        assert network.roots == [(3, 3, 0, 2, True)]
        rows = [(b.length, b.projected_length, b.mean_width, b.label) for b in network.branches]
        np.testing.assert_equal(rows, [(4, 4, 2, "axon"), (5, 3, 1.5, "axon"), (3, 3, np.nan, "")])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tracing: tracing["lines"].pop(), "one line for each segment"),
        (lambda tracing: tracing["lines"][1].reverse(), "meet at one point"),
        (lambda tracing: tracing["lines"][0].clear(), "lines"),
        (lambda tracing: tracing["lines"][0].insert(1, [1e12, 0, 0, 1]), "pixels of length"),
        (lambda tracing: tracing["lines"][0].insert(1, [5, 3, 0, -1]), "lines"),
        (lambda tracing: tracing["somas"].append([5, 1]), "soma"),
    ],
)
def test_a_graph_whose_tracing_cannot_be_is_refused_with_its_cause(change, message):
    document = json.loads(GRAPH)
    change(document["targets"][0]["network"]["tracing"])
    with pytest.raises(InputError, match=message):
        decode_graph(json.dumps(document).encode())[0].network.check(12, 10)


def test_the_sizes_that_the_editor_is_held_to_are_those_of_the_export():
    vector = json.loads(traced_vector.PATH.read_text())
    axis = from_stored(read_axis(json.dumps(vector["axis"]).encode()))
    choice = Choice.read(vector["choices"][0])
    assert traced_vector.sizes_of(axis, choice) == vector["sizes"]
    assert traced_vector.sizes_of(axis, choice, 2) == vector["sizes_in_tall_pixels"]
    assert traced_vector.measures_of(axis, choice) == pytest.approx(vector["measures"])


def test_two_ends_in_one_pixel_are_both_in_a_mat_file():
    tracing = tracing_of(Line([(20, 10), (20, 30), (20, 50)]), Line([(30, 40), (20, 50)], 1))
    framed, _, (axis, choice, _) = prepared(tracing)
    truth = TargetTruth.of("", framed.shape, Skeleton(axis, choice.tips))
    ends, paths = loadmat(io.BytesIO(encode_mat(truth)))["mysaving_mat"][0, 1][0]
    assert ends.tolist() == [[11, 21], [51, 21], [51, 21]]
    assert [len(path) for path in paths[:, 2]] == [41, 41, 41, 1, 41, 1]
