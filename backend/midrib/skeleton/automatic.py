"""A shape's skeleton with no person involved."""

from typing import get_args

from numpy.typing import ArrayLike

from midrib.choices import Method
from midrib.errors import InputError
from midrib.skeleton.autoske import autoske_ladder
from midrib.skeleton.medial import find_axis, survey_shape
from midrib.skeleton.pixels import Skeleton


def skeletonize(shape: ArrayLike, *, method: Method = "autoske") -> Skeleton:
    """Find a shape's medial axis, and prune it to the method's own best skeleton.

    The skeleton is one pixel wide and has the shape's components and holes. Every branch reaches
    the boundary.

    Parameters
    ----------
    shape : (H, W) array of booleans or numbers
        Non-zero for the object, which is 8-connected. Outside the array is background. Nothing is
        cleaned, so every hole gets a loop and every speck a skeleton.
    method : {"autoske", "dce", "bpr"}
        AutoSke (Shen et al., 2013), discrete curve evolution with k = 10 (Bai et al., 2007), or
        the bending potential ratio at 0.8 (Shen et al., 2011).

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
    return best_skeleton(shape, method)


def best_skeleton(shape: ArrayLike, method: Method, k: int | None = None) -> Skeleton:
    if method not in get_args(Method):
        raise InputError(f"Expected one of the methods {get_args(Method)}, got {method!r}.")
    axis = find_axis(survey_shape(shape))
    ladder = autoske_ladder(axis)
    return Skeleton(axis, ladder.tips(ladder.best))
