"""Computes one row of a distance matrix in one call: a shape against all shapes before it."""

import numpy as np

from midrib.evaluation.kernels.disc_context import disc_distance
from midrib.evaluation.kernels.high_order_matching import high_order
from midrib.evaluation.kernels.path_similarity import endpoint_costs, path_similarity
from midrib.evaluation.kernels.skeleton_context import context_distance
from midrib.skeleton.arrays import Floats, Singles
from midrib.skeleton.kernels.compiler import kernel


@kernel
def row_by_ends(
    shape: int,
    radii: list[Singles],
    lengths: list[Singles],
    sines: list[Singles],
    with_triples: bool,
) -> Floats:
    """Returns the row of path similarity and, if asked for, that of high-order matching."""
    distances = np.zeros((2, shape))
    for other in range(shape):
        few, many = (shape, other) if len(sines[shape]) <= len(sines[other]) else (other, shape)
        costs = endpoint_costs(radii[few], lengths[few], radii[many], lengths[many])
        distances[0, other], side, _ = path_similarity(costs)
        if with_triples:
            distances[1, other] = high_order(costs[side], sines[few], sines[many])[0]
    return distances


@kernel
def row_by_context(shape: int, histograms: Singles, tangents: Singles) -> Floats:
    distances = np.zeros((1, shape))
    for other in range(shape):
        distances[0, other] = context_distance(
            histograms[shape], tangents[shape], histograms[other], tangents[other]
        )
    return distances


@kernel
def row_by_discs(shape: int, roots: Singles, log_radii: Singles) -> Floats:
    distances = np.zeros((1, shape))
    for other in range(shape):
        distances[0, other] = disc_distance(
            roots[shape], log_radii[shape], roots[other], log_radii[other]
        )
    return distances
