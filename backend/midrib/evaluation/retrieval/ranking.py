"""Ranks each query's results by distance, and scores the ranking.

A query is its own first result.
"""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from midrib.evaluation.threads import in_threads
from midrib.skeleton.arrays import Floats

Ranking = NDArray[np.intp]  # a row for each query, best result first

_TINY = 1e-12
# These are for the mutual kNN graph, and were chosen on Tetrapod120 and Kimia216.
_SCALING_NEIGHBOUR, _LINKS = 10, 7
# These are for co-transduction, as published. Only `_STEPS` was chosen on the same two sets.
_CANDIDATES, _WIDTH_NEIGHBOURS, _WIDTH, _ROUNDS, _EXCHANGED = 300, 14, 0.25, 4, 3
_STEPS = 64
# These are for Midrib's diffusion, and were chosen on the same two sets.
_UNIT_NEIGHBOURS, _DIFFUSION_LINKS, _DIFFUSION_WIDTH, _DIFFUSION_DECAY = 10, 12, 0.8, 0.9
_MIN_UNIT = 0.1  # of the mean unit, or a shape with many copies would be far from all else


def class_of(name: str, label: str) -> str:
    """Returns the label, or the file's name without its number: `device0-12` gives `device0`."""
    return (label or re.sub(r"[-_]?\d+$", "", name.rpartition("/")[2])).casefold()


def by_distance(distances: Floats) -> Ranking:
    return _ranked(distances, distances)


def by_mutual_graph(distances: Floats) -> Ranking:
    """Ranks by shortest paths between mutual near neighbours (Kontschieder et al., 2010)."""
    scales = np.sort(distances)[:, min(_SCALING_NEIGHBOUR, len(distances) - 1)] + _TINY
    scaled = distances**2 / np.outer(scales, scales)
    ranks = by_distance(scaled).argsort()
    is_linked = (ranks <= _LINKS) & (ranks.T <= 2 * _LINKS)
    return _ranked(dijkstra(csr_array((scaled + _TINY) * is_linked), directed=False), distances)


def by_co_transduction(distances: Floats, second: Floats, threads: int) -> Ranking:
    """Ranks by two distances that exchange their surest results (Bai et al., 2012)."""
    affinities = [_affinities(matrix) for matrix in (distances, second)]
    nearest = by_distance(distances)[:, :_CANDIDATES]
    beliefs = np.full(distances.shape, -1.0)
    for query, belief in enumerate(in_threads(partial(_transduce, affinities), nearest, threads)):
        beliefs[query, nearest[query]] = belief
    return _ranked(-beliefs, distances)


def fused(matrices: Sequence[Floats]) -> Floats:
    """Averages several distances, each relative to how far away the two shapes' neighbours are."""
    mean: Floats = np.mean([_in_local_units(matrix) for matrix in matrices], axis=0)
    return mean


def by_diffusion(distances: Floats) -> Ranking:
    """Ranks by Midrib's own diffusion.

    Two shapes are alike if random walks from them over near neighbours reach the same shapes.
    """
    scaled = _in_local_units(distances)
    is_near = by_distance(scaled).argsort() <= _DIFFUSION_LINKS
    # A link that only one end wants counts half.
    weights = np.exp(-((scaled / _DIFFUSION_WIDTH) ** 2)) * np.mean([is_near, is_near.T], axis=0)
    np.fill_diagonal(weights, np.exp(-1 / _DIFFUSION_WIDTH**2))  # as a usual neighbour's
    roots = np.sqrt(weights.sum(axis=1))
    # The sum over walks of every length, each step of which counts `_ONWARD` times the last.
    reached = np.linalg.inv(
        np.eye(len(weights)) - _DIFFUSION_DECAY * weights / np.outer(roots, roots)
    )
    reached /= np.linalg.norm(reached, axis=1, keepdims=True)
    return _ranked(-(reached @ reached.T), scaled)


def top_counts(ranking: Ranking, classes: Sequence[str]) -> list[int]:
    """Counts, for each of the first ten ranks, the queries whose result there has their class."""
    counts: list[int] = _hits(ranking, classes)[:, :10].sum(axis=0).tolist()
    return counts + [0] * (10 - len(counts))


def bulls_eye(ranking: Ranking, classes: Sequence[str]) -> float:
    """Returns the percentage of each query's class of n that is among its first 2n results."""
    hits = _hits(ranking, classes)
    is_early = np.arange(len(hits)) < 2 * hits.sum(axis=1, keepdims=True)
    return float(100 * (hits & is_early).sum() / hits.sum())


def _hits(ranking: Ranking, classes: Sequence[str]) -> NDArray[np.bool_]:
    _, numbers = np.unique(classes, return_inverse=True)
    return np.equal(numbers[ranking], numbers[:, None])


def _ranked(costs: Floats, distances: Floats) -> Ranking:
    """Breaks ties by distance and then at random, since a folder's order groups each class."""
    shuffle_keys = np.random.default_rng(0).permutation(len(costs))
    is_other = ~np.eye(len(costs), dtype=np.bool_)
    return np.lexsort((np.broadcast_to(shuffle_keys, costs.shape), distances, costs, is_other))


def _in_local_units(distances: Floats) -> Floats:
    units = np.sort(distances)[:, 1 : _UNIT_NEIGHBOURS + 1].mean(axis=1)
    units = np.maximum(units, _MIN_UNIT * units.mean() + _TINY)
    scaled: Floats = distances / np.sqrt(np.outer(units, units))
    return scaled


def _affinities(distances: Floats) -> Floats:
    reach = np.sort(distances)[:, 1 : _WIDTH_NEIGHBOURS + 1].mean(axis=1)
    widths = _WIDTH * (reach[:, None] + reach) / 2 + _TINY
    # Never 0, so that every shape is reached, and never so small that arithmetic slows down.
    affinities: Floats = np.exp(-np.minimum((distances / widths) ** 2, 200))
    return affinities


def _transduce(affinities: Sequence[Floats], candidates: Ranking) -> Floats:
    transitions = [matrix[np.ix_(candidates, candidates)] for matrix in affinities]
    for matrix in transitions:
        matrix /= matrix.sum(axis=1, keepdims=True)
    pools = np.zeros((2, len(candidates)), np.bool_)
    pools[:, 0] = True
    for _ in range(_ROUNDS):
        beliefs = [_propagate(*pair) for pair in zip(transitions, pools, strict=True)]
        for belief, others_pool in zip(beliefs, pools[::-1], strict=True):
            others_pool[np.argsort(np.where(others_pool, 1, -belief), stable=True)[:_EXCHANGED]] = (
                True
            )
    return (beliefs[0] + beliefs[1]) / 2


def _propagate(transitions: Floats, pool: NDArray[np.bool_]) -> Floats:
    belief = pool.astype(np.float64)
    for _ in range(_STEPS):
        belief = transitions @ belief
        belief[pool] = 1
    return belief
