"""Computes the distance between two skeleton contexts (Kamani et al., 2016)."""

import numpy as np

from midrib.evaluation.kernels.assignment import assign
from midrib.skeleton.arrays import Singles
from midrib.skeleton.kernels.compiler import kernel

_TANGENT_WEIGHT, _DUMMY_COST = 0.2, 0.15  # as published


@kernel
def context_distance(
    histograms: Singles, tangents: Singles, other_histograms: Singles, other_tangents: Singles
) -> float:
    count = histograms.shape[1]
    costs, shared = np.empty((count, count)), np.empty(count, np.float32)
    totals, other_totals = histograms.sum(axis=0), other_histograms.sum(axis=0)
    for point in range(count):
        # (a - b)^2 / (a + b) = a + b - 4ab / (a + b), so an empty bin of ours can be passed over.
        shared[:] = 0
        for index in range(len(histograms)):
            share, others = histograms[index, point], other_histograms[index]
            if share > 0:
                for other in range(count):
                    shared[other] += share * others[other] / (share + others[other])
        for other in range(count):
            chi_squared = max(totals[point] + other_totals[other] - 4 * shared[other], 0)
            cosine = tangents[0, point] * other_tangents[0, other]
            cosine += tangents[1, point] * other_tangents[1, other]
            cost = (1 - _TANGENT_WEIGHT) * chi_squared / 2 + _TANGENT_WEIGHT * (1 - cosine) / 2
            # Both points may instead be matched to dummies.
            costs[point, other] = min(cost, 2 * _DUMMY_COST)
    return max(assign(costs)[0] / count, 0.0)
