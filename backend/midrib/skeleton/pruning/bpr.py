"""BPR (Shen, Bai, Hu, Wang and Latecki, 2011): grows the axis while the contour bends enough."""

import math
from collections import defaultdict

from numpy.lib.stride_tricks import sliding_window_view

from midrib.skeleton.kernels.bending import bending_ratios
from midrib.skeleton.pruning.ladder import Ladder, ladder_of
from midrib.skeleton.pruning.shape_analysis import ShapeAnalysis

BEST_THRESHOLD = 0.8
_DECADE = (10, 13, 16, 20, 25, 32, 40, 50, 63, 80)  # evenly spaced in the logarithm
_THRESHOLDS = (*(value / scale for scale in (100, 10) for value in _DECADE), 10.0)
# The pixels nearest to a junction have its ratio rather than their own branch's.
_JUNCTION_PIXELS = 3
# Where thinning has left a pixel beside the true axis its ratio dips, but never for this long.
_DIP_PIXELS = 5


def bpr_ladder(analysis: ShapeAnalysis) -> Ladder:
    inward, pool = analysis.tree.inward, analysis.autoske.pool
    entered = _entry_ratios(analysis)
    # From the tips inward: the best tip beyond each node, and the highest threshold at which the
    # growth gets beyond it.
    rank = defaultdict(lambda: len(pool), {tip: rank for rank, tip in enumerate(pool)})
    beyond: dict[int, float] = defaultdict(float)
    ends = []
    for node, (_, parent) in reversed(inward.items()):
        ends.append((beyond[node], entered[node], pool[rank[node]]))
        beyond[parent] = max(beyond[parent], beyond[node], entered[node])
        rank[parent] = min(rank[parent], rank[node])
    skeletons = {
        threshold: analysis.top_up(tip for low, high, tip in ends if low <= threshold < high)
        for threshold in _THRESHOLDS
    }
    return ladder_of(skeletons, BEST_THRESHOLD)


def _entry_ratios(analysis: ShapeAnalysis) -> dict[int, float]:
    """Returns for each node the least ratio from the root to the start of its parent segment."""
    framed, axis = analysis.framed, analysis.axis
    ratios = bending_ratios(framed.field, framed.frame.pixels(axis.points))
    offsets, firsts = axis.offsets.tolist(), axis.ends[:, 0].tolist()
    entered: dict[int, float] = {}
    passed: dict[int, float] = {}
    for node, (segment, parent) in analysis.tree.inward.items():
        along = ratios[offsets[segment] : offsets[segment + 1]]
        outward = (along if firsts[segment] == parent else along[::-1])[_JUNCTION_PIXELS:]
        so_far = passed.get(parent, math.inf)
        if len(outward) < _DIP_PIXELS:  # This is too short to stop the growth.
            entered[node] = min(so_far, outward.min()) if len(outward) else 0
            passed[node] = so_far
        else:
            bridged = sliding_window_view(outward, _DIP_PIXELS).max(axis=1)
            entered[node], passed[node] = min(so_far, bridged[0]), min(so_far, bridged.min())
    return entered
