"""Computes the distances between skeletons, for one pair or as whole matrices."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numba.typed import List

from midrib.choices import Matcher
from midrib.evaluation.kernels.disc_context import disc_distance
from midrib.evaluation.kernels.distance_rows import row_by_context, row_by_discs, row_by_ends
from midrib.evaluation.kernels.high_order_matching import high_order
from midrib.evaluation.kernels.path_similarity import endpoint_costs, path_similarity
from midrib.evaluation.retrieval.descriptors import SkeletonDescriptor
from midrib.evaluation.threads import in_threads
from midrib.skeleton.arrays import Floats

ProgressWrapper = Callable[
    [Iterable[Any], str, int], Iterable[Any]
]  # shows progress through a total


def distance_matrices(
    shapes: Sequence[SkeletonDescriptor],
    matchers: Collection[Matcher],
    threads: int,
    track: ProgressWrapper,
) -> dict[Matcher, Floats]:
    """Returns a matrix for each matcher. High-order matching also gives that of path similarity."""
    found: dict[Matcher, Floats] = {}

    def fill(names: list[Matcher], row: Callable[[int], Floats]) -> None:
        matrices = np.zeros((len(names), len(shapes), len(shapes)))
        # Long and short rows are mixed, so that the progress is even.
        order = np.random.default_rng(0).permutation(len(shapes)).tolist()
        rows = track(in_threads(row, order, threads), "Matching", len(shapes))
        for shape, distances in zip(order, rows, strict=True):
            matrices[:, shape, :shape] = matrices[:, :shape, shape] = distances[: len(names)]
        found.update(zip(names, matrices, strict=True))

    if "ps" in matchers or "ho" in matchers:
        lists = {
            name: List(getattr(shape, name) for shape in shapes)
            for name in ("radii", "lengths", "sines")
        }
        row = partial(row_by_ends, **lists, with_triples="ho" in matchers)
        fill(["ps", "ho"] if "ho" in matchers else ["ps"], row)
    if "sc" in matchers:
        histograms = np.array([shape.histograms for shape in shapes])
        tangents = np.array([shape.tangents for shape in shapes])
        fill(["sc"], partial(row_by_context, histograms=histograms, tangents=tangents))
    if "dc" in matchers:
        roots = np.array([shape.discs.roots for shape in shapes])
        log_radii = np.array([shape.discs.log_radii for shape in shapes])
        fill(["dc"], partial(row_by_discs, roots=roots, log_radii=log_radii))
    return found


def match_discs(first: SkeletonDescriptor, second: SkeletonDescriptor) -> float:
    return disc_distance(*first.discs, *second.discs)


def match_ends(
    first: SkeletonDescriptor, second: SkeletonDescriptor, *, with_triples: bool
) -> tuple[float, list[tuple[int, int]]]:
    """Returns the distance, and the pairs of ends that match."""
    if len(first.ends) > len(second.ends):
        distance, pairs = match_ends(second, first, with_triples=with_triples)
        return distance, sorted(pair[::-1] for pair in pairs)
    costs = endpoint_costs(first.radii, first.lengths, second.radii, second.lengths)
    distance, side, partners = path_similarity(costs)
    if with_triples:
        distance, partners = high_order(costs[side], first.sines, second.sines)
    return distance, list(enumerate(partners[: len(first.ends)].tolist()))
