"""Stored axes with their skeletons' measures, which Python and TypeScript must both reproduce.

`python -m tests.support.vectors` writes them anew.
"""

import json
import random
from pathlib import Path

from midrib.formats.axis_conversion import to_stored
from midrib.skeleton.analysis import analyse
from midrib.skeleton.methods import all_ladders
from midrib.skeleton.outline import trace_outline
from midrib.skeleton.pixels import Skeleton
from tests.support.shapes import blobs, disc, fishbone, key, rough, star

PATH = Path(__file__).parents[2] / "frontend/src/editor/model/vectors.json"


def vector(shape):
    analysis = analyse(shape)
    axis, tree, ladders, chance = (
        analysis.axis,
        analysis.tree,
        all_ladders(analysis),
        random.Random(0),
    )
    pool, cases = ladders["autoske"].pool, []
    for share in (0, 0.2, 0.4, 0.6, 0.8, 1):
        tips = tree.top_up([tip for tip in pool if chance.random() < share], pool)
        skeleton = Skeleton(axis, tips)
        cases.append([tips, skeleton.reconstruction_error, skeleton.simplicity])
    return {
        "axis": to_stored(axis, trace_outline(analysis.survey), ladders).model_dump(),
        "groups": [[component.tips, component.fewest] for component in tree.components],
        "cases": cases,
    }


if __name__ == "__main__":
    shapes = {
        "star": star(),
        "rough": rough(star(5, 201)),
        "fishbone": fishbone(),
        "key": key(),
        "ring": disc(12, hole=5),
    }
    shapes |= {f"blobs{seed}": blobs(seed, 44, smoothness=0.5 + seed) for seed in range(3)}
    lines = [f'"{n}":{json.dumps(vector(s), separators=(",", ":"))}' for n, s in shapes.items()]
    PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
