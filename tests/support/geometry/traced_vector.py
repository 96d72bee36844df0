"""A traced neuron with the sizes that it is exported with, which the editor must show too.

Run this module to write it anew.
"""

import json
from pathlib import Path

import numpy as np

from midrib.formats.stored.axis import PackedAxis
from midrib.formats.stored.axis_conversion import to_stored
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.shapes.outline import trace_outline
from tests.support.geometry.tracings import neuron, prepared

PATH = Path(__file__).parents[3] / "frontend/src/editor/network/model/tracedVector.json"


def sizes_of(axis, choice, aspect=1):
    """The length and mean width of each strand, from its rows in the table of branches."""
    network, sizes = measure_network(axis, np.zeros((1, 1), bool), choice, "tree", aspect), []
    for strand in range(len(network.strands)):
        rows = [(b.length, b.mean_width) for b in network.branches if b.strand == strand]
        lengths, widths = np.transpose(rows)
        width = round(np.average(widths, weights=lengths), 3)
        sizes.append([round(lengths.sum(), 3), None if np.isnan(width) else width])
    return sorted(sizes)


def measures_of(axis, choice):
    """What the editor shows in a dataset of shapes."""
    skeleton = Skeleton(axis, choice.tips)
    return {"error": skeleton.reconstruction_error, "simplicity": skeleton.simplicity}


if __name__ == "__main__":
    framed, ladders, (axis, choice, doubts) = prepared(neuron())
    vector = {
        "axis": PackedAxis.of(to_stored(axis, trace_outline(framed), ladders)).model_dump(),
        "structure": "tree",
        "doubts": doubts,
        "choices": [choice.fields],
        "sizes": sizes_of(axis, choice),
        "sizes_in_tall_pixels": sizes_of(axis, choice, 2),
        "measures": measures_of(axis, choice),
    }
    PATH.write_text(json.dumps(vector, separators=(",", ":")) + "\n")
