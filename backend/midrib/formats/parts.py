"""The files that a GT folder holds for one item."""

from collections.abc import Collection, Sequence

import numpy as np

from midrib.choices import Part
from midrib.formats.graph import TargetTruth, encode_graph
from midrib.formats.pictures import encode_mask, encode_png
from midrib.formats.thumbnails import draw_thumbnail

# Files are keyed by their path, with `{}` for the item's name.
GRAPH = "graph/{}.json"


def basic_files(targets: Sequence[TargetTruth]) -> dict[str, bytes]:
    return {
        "shape/{}.png": encode_mask(np.logical_or.reduce([t.shape for t in targets])),
        "skeleton/{}.png": encode_mask(np.logical_or.reduce([t.skeleton for t in targets])),
        GRAPH: encode_graph(targets),
    }


def further_files(targets: Sequence[TargetTruth], parts: Collection[Part]) -> dict[str, bytes]:
    files = {}
    if "thumb" in parts:
        files["thumb/{}.png"] = encode_png(draw_thumbnail(targets))
    if "mat" in parts:
        from midrib.formats.skeview import encode_mat  # scipy is slow to load

        for position, target in enumerate(targets):
            suffix = f".{position}" if len(targets) > 1 else ""
            files[f"mat/{{}}{suffix}.mat"] = encode_mat(target)
    return files
