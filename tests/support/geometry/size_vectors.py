"""Strokes with their sizes, which the editor must work out the same for any shape of pixel.

Run this module to write them anew.
"""

import json
from pathlib import Path

from benchmarks.networks import lines, stroke, waves
from midrib.formats.stored.axis import PackedAxis
from midrib.formats.stored.axis_conversion import to_stored
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.shapes.outline import trace_outline
from midrib.skeleton.target_axis import prepare_target

PATH = Path(__file__).parents[3] / "frontend/src/editor/network/model/sizeVectors.json"


def size_vectors():
    for shape in (
        stroke(list(waves("zigzags", 3))[9][:9], 3),
        stroke(list(waves("sine waves", 5))[14][:600], 5),
        stroke(list(lines())[8] / 3 + 10, 4),
    ):
        framed, ladders, (axis, choice, _) = prepare_target(shape, "network")
        sizes = []
        for aspect in (1, 2, 0.4):
            (branch,) = measure_network(axis, shape, choice, "network", aspect).branches
            sizes.append([aspect, round(branch.length, 3), round(branch.mean_width, 3)])
        stored = PackedAxis.of(to_stored(axis, trace_outline(framed), ladders))
        yield {"axis": stored.model_dump(), "choice": choice.fields, "sizes": sizes}


if __name__ == "__main__":
    rows = (json.dumps(vector, separators=(",", ":")) for vector in size_vectors())
    PATH.write_text("[\n" + ",\n".join(rows) + "\n]\n")
