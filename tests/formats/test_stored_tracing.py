import json
from pathlib import Path

import numpy as np
import pytest

from midrib.errors import InputError
from midrib.formats.gt.graph import decode_graph
from midrib.formats.stored.axis import read_axis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.skeleton.axis.from_skeleton import depths_in
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.measure_network import measure_network
from tests.support.geometry import traced_vector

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
    assert traced_vector.sizes_of(axis, Choice.read(vector["choices"][0])) == vector["sizes"]
