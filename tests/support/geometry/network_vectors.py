"""Networks with their strands and sizes, which the editor must work out the same.

Run this module to write them anew.
"""

import json
import random
from pathlib import Path

import numpy as np

from midrib.formats.stored.axis import PackedAxis
from midrib.formats.stored.axis_conversion import from_stored, to_stored
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.strands import components, network_strands, tree_strands
from midrib.skeleton.shapes.cleaning import clean_shape
from midrib.skeleton.shapes.outline import trace_outline
from midrib.skeleton.target_axis import prepare_target
from tests.support.geometry.networks import crossed, lattice, merging, plant
from tests.support.shapes import blobs

PATH = Path(__file__).parents[3] / "frontend/src/editor/network/model/vectors.json"


def facts(axis, choice):
    """Each strand is its segments, sorted."""
    graph = Graph(CrossingRouter(axis), choice)

    def listed(strands):
        runs = (
            sorted(s for half_edge in strand.half_edges for s, _ in half_edge.steps)
            for strand in strands
        )
        return sorted([run, strand.order or 0] for run, strand in zip(runs, strands, strict=True))

    return {
        "network": listed(network_strands(graph)),
        "tree": listed(tree_strands(graph)),
        "loops": len(graph.branches) - len(graph.outgoing) + len(list(components(graph))),
    }


def facts_of(vector):
    axis = from_stored(PackedAxis(**vector["axis"]).unpack())
    return [facts(axis, Choice.read(choice)) for choice in vector["choices"]]


def vector(shape, structure):
    framed, ladders, (axis, choice, doubts) = prepare_target(shape, structure)
    rng, router, loops = random.Random(0), CrossingRouter(axis), AxisTree(axis).loop_segments
    choices = [choice, Choice(choice.tips)]
    for _ in range(4):  # crossings that nobody would mark, of segments one to three apart
        pairs = set()
        for _ in range(len(axis.ends) // 4 + 1):
            first = last = rng.randrange(len(axis.ends))
            for _ in range(rng.randint(1, 3)):
                last = rng.choice(router.incident[rng.choice(router.ends[last])])[0]
            pairs |= {(min(first, last), max(first, last))} if first != last else set()
        cuts = tuple(sorted(rng.sample(loops, len(loops) // 8)))
        choices.append(Choice(choice.tips, cuts, tuple(sorted(pairs)), choice.tips[-1:]))
    strands = measure_network(axis, shape, choice, structure).strands
    record = {
        "axis": PackedAxis.of(to_stored(axis, trace_outline(framed), ladders)).model_dump(),
        "structure": structure,
        "doubts": doubts,
        "choices": [each.fields for each in choices],
        "sizes": sorted(
            [round(np.hypot(*np.diff(s.line, axis=0).T).sum(), 3), round(s.widths.mean(), 3)]
            for s in strands
        ),
    }
    return record | {"facts": facts_of(record)}


if __name__ == "__main__":
    shapes = {
        "plant": (plant(), "tree"),
        "merging": (merging(), "tree"),
        "lattice": (lattice(), "network"),
        "crossed": (clean_shape(crossed(25), "fill").shape, "network"),
        "tangle": (blobs(1, 44, smoothness=1.2, share=0.6), "tree"),
    }
    lines = [f'"{n}":{json.dumps(vector(*s), separators=(",", ":"))}' for n, s in shapes.items()]
    PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
