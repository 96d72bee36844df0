"""DCE (Bai, Latecki and Liu, 2007): a branch for each convex corner of the simplified outline."""

import numpy as np

from midrib.skeleton.kernels.evolution import select_by_corners
from midrib.skeleton.pruning.ladder import Ladder, ladder_of
from midrib.skeleton.pruning.shape_analysis import ShapeAnalysis

BEST_K = 10
_KS = range(50, 2, -1)


def dce_ladder(analysis: ShapeAnalysis, best_k: int = BEST_K) -> Ladder:
    """Returns a rung for each k, the number of vertices that each component's outline keeps."""
    framed, pool = analysis.framed, np.array(analysis.autoske.pool, np.int32)
    cracks = framed.field.nearest[framed.frame.pixels(analysis.axis.nodes[pool])]
    ks = sorted({*_KS, best_k}, reverse=True)
    rows = select_by_corners(
        framed.field.contours, framed.frame.width, cracks, np.array(ks, np.int32)
    )
    skeletons = [analysis.top_up(pool[row].tolist()) for row in rows]
    return ladder_of(dict(zip(ks, skeletons, strict=True)), best_k)
