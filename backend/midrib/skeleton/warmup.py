"""Compiles the kernels before the first shape waits for them."""

import numpy as np

from midrib.skeleton.medial import find_axis, survey_shape
from midrib.skeleton.methods import all_ladders
from midrib.skeleton.pixels import Skeleton


def compile_kernels() -> None:
    """Takes half a minute the first time. After that the machine code is read from a cache."""
    survey = survey_shape(np.ones((20, 30), np.bool_))
    axis = find_axis(survey)
    all_ladders(survey, axis)
    skeleton = Skeleton(axis, range(axis.tip_count))
    _ = skeleton.branches, skeleton.reconstruction_error, skeleton.simplicity
