"""Finds a shape's skeleton automatically. This is the public function `midrib.skeletonize`."""

from numpy.typing import ArrayLike

from midrib.choices import Method
from midrib.errors import InputError
from midrib.skeleton.arrays import Tips
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.dce import dce_ladder
from midrib.skeleton.pruning.methods import METHODS
from midrib.skeleton.pruning.shape_analysis import ShapeAnalysis, analyse


def skeletonize(shape: ArrayLike, *, method: Method = "autoske") -> Skeleton:
    """Find a shape's medial axis, and prune it to the method's own best skeleton.

    The skeleton is one pixel wide and has the shape's components and holes. Every branch reaches
    the boundary.

    Parameters
    ----------
    shape : (H, W) array of booleans or numbers
        Non-zero for the object, which is 8-connected. Outside the array is background. Nothing is
        cleaned, so every hole gets a loop and every speck a skeleton.
    method : {"autoske", "dce", "bpr", "grafting"}
        AutoSke (Shen et al., 2013), discrete curve evolution with k = 10 (Bai et al., 2007), the
        bending potential ratio at 0.8 (Shen et al., 2011), or the backbone with the shortest
        description, extended to the boundary (Yang et al., 2020).

    Raises
    ------
    InputError
        If the array is not 2-D, is empty, or is over a limit.

    Examples
    --------
    >>> import numpy as np
    >>> cross = np.zeros((61, 61), bool)
    >>> cross[28:33] = cross[:, 28:33] = True
    >>> skeletonize(cross)
    <Skeleton with 4 endpoints, 1 junctions>
    """
    if method not in METHODS:
        raise InputError(f"Expected one of the methods {', '.join(METHODS)}, got {method!r}.")
    analysis = analyse(shape)
    return Skeleton(analysis.axis, best_tips(analysis, method))


def best_tips(analysis: ShapeAnalysis, method: Method = "autoske", k: int | None = None) -> Tips:
    """Returns the tips of the method's best rung. With `k`, it uses DCE with that parameter."""
    ladder = dce_ladder(analysis, k) if k else METHODS[method].ladder(analysis)
    return ladder.tips(ladder.best)
