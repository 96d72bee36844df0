"""Stored axes with their skeletons' measures and edits, which Python and TypeScript must reproduce.

`python -m tests.support.geometry.vectors` writes them anew.
"""

import json
import random
from pathlib import Path

import numpy as np

from midrib.errors import InputError
from midrib.formats.stored.axis_conversion import to_stored
from midrib.skeleton.kernels.pruning import strip_tips
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.methods import all_ladders
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.shapes.outline import trace_outline
from tests.support.geometry import edits
from tests.support.shapes import blobs, disc, fishbone, key, rough, star

PATH = Path(__file__).parents[3] / "frontend/src/editor/pruning/model/vectors.json"


def vector(shape):
    analysis = analyse(shape)
    axis, tree, ladders, rng = (
        analysis.axis,
        analysis.tree,
        all_ladders(analysis),
        random.Random(0),
    )
    pool, cases = ladders["autoske"].pool, []
    for share in (0, 0.2, 0.4, 0.6, 0.8, 1):
        tips = tree.top_up([tip for tip in pool if rng.random() < share], pool)
        skeleton = Skeleton(axis, tips)
        cases.append([tips, skeleton.reconstruction_error, skeleton.simplicity])
    return {
        "axis": to_stored(axis, trace_outline(analysis.framed), ladders).model_dump(),
        "groups": [[component.tips, component.min_tips] for component in tree.components],
        "cases": cases,
        "edits": [edit_cases(tree, tips, pool) for tips, *_ in cases],
    }


def edit_cases(tree, tips, pool):
    """Edits of one skeleton, each with the tips that it changes, or why it is refused."""
    axis, rng = tree.axis, random.Random(0)

    def some(values, count):
        return sorted(rng.sample(list(values), min(count, len(values))))

    def changed(after):
        return sorted(set(tips).symmetric_difference(after))

    def pruning(segment):
        try:
            return changed(edits.without_branch(tree, tips, segment))
        except InputError as error:
            return "last-tips" if "two tips" in str(error) else "loop"

    is_kept = np.isin(np.arange(axis.tip_count), tips)
    segments = np.flatnonzero(strip_tips(axis.ends, len(axis.nodes), is_kept) < 0).tolist()
    spare, strongest = sorted(set(pool) - set(tips)), [tip for tip in pool if tip in tips]
    # The editor refuses boxes that leave no component enough, so two of one are always boxed.
    pairs = [kept[:2] for c in tree.components if len(kept := sorted(set(c.tips) & set(tips))) > 1]
    boxed = [sorted({*pair, *some(tips, 3)}) for pair in pairs[:2]]
    return {
        "prune": [[segment, pruning(segment)] for segment in some(segments, 20)],
        "grow": [[tip, changed(edits.with_tip(tree, tips, tip))] for tip in some(spare, 2)],
        "keep": [
            [wanted, changed(edits.keeping_only(tree, wanted, strongest))] for wanted in boxed
        ],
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
