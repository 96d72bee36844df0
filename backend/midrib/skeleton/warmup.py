"""Compiles the kernels before the first shape waits for them."""

import numpy as np

from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.autoske import measure_rungs
from midrib.skeleton.pruning.methods import all_ladders
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.shapes.brush import apply_brush


def compile_kernels() -> None:
    """Compiles the kernels, which takes half a minute, or loads them from the cache."""
    analysis = analyse(np.ones((20, 30), np.bool_))
    all_ladders(analysis)
    measure_rungs(analysis.axis, analysis.autoske)
    skeleton = Skeleton(analysis.axis, analysis.autoske.pool)
    _ = skeleton.branches, skeleton.reconstruction_error, skeleton.simplicity
    apply_brush(np.ones((2, 2), np.bool_), [(0, 0)], 1, erases=True)
