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
from midrib.skeleton.choice import Choice, sorted_pairs
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.strands import network_strands, tree_strands
from midrib.skeleton.network.tree_faults import tree_faults
from midrib.skeleton.shapes.cleaning import clean_shape
from midrib.skeleton.shapes.outline import trace_outline
from midrib.skeleton.target_axis import prepare_target
from tests.support.geometry.networks import crossed, ladder, lattice, merging, plant
from tests.support.shapes import blobs

PATH = Path(__file__).parents[3] / "frontend/src/editor/network/model/vectors.json"


def facts(axis, choice):
    """Each strand is its segments, sorted, its order, and the lowest segment of its parent."""
    graph = Graph(CrossingRouter(axis), choice)

    def listed(strands):
        runs = [
            sorted(s for half_edge in strand.half_edges for s, _ in half_edge.steps)
            for strand in strands
        ]
        return sorted(
            [run, order or 0, -1 if parent is None else runs[parent][0]]
            for run, (_, parent, order) in zip(runs, strands, strict=True)
        )

    faults = tree_faults(graph)
    return {
        "network": listed(network_strands(graph)),
        "tree": listed(tree_strands(graph)),
        "loops": len(faults.loops),
        "loose": [nodes[0] for nodes in faults.loose_parts],
    }


def facts_of(vector):
    axis = from_stored(PackedAxis(**vector["axis"]).unpack())
    return [facts(axis, Choice.read(choice)) for choice in vector["choices"]]


def with_any_forks(rng, router, choice):
    """Prunes a tip, and sets roots, continuations and breaks at any nodes."""
    inner = range(router.axis.tip_count, len(router.incident))
    tips = choice.tips[len(choice.tips) > 3 :]
    arms = ([segment for segment, _ in rng.sample(router.incident[node], 2)] for node in inner)
    return choice._replace(
        tips=tips,
        roots=tuple(sorted(rng.sample(inner, min(rng.randint(0, 2), len(inner))))),
        continuations=tuple(sorted_pairs(p for p in arms if p[0] != p[1] and rng.random() < 0.4)),
        breaks=tuple(node for node in inner if rng.random() < 0.3),
    )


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
    choices += [with_any_forks(rng, router, each) for each in choices]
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
        "ladder": (ladder(), "tree"),
        "lattice": (lattice(), "network"),
        "crossed": (clean_shape(crossed(25), "fill").shape, "network"),
        "tangle": (blobs(1, 44, smoothness=1.2, share=0.6), "tree"),
    }
    lines = [f'"{n}":{json.dumps(vector(*s), separators=(",", ":"))}' for n, s in shapes.items()]
    PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
