"""From distances to each query's results, and from those to scores. A query is its own first."""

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
# The mutual kNN graph's, chosen on Tetrapod120 and Kimia216.
_SCALING_NEIGHBOUR, _LINKS = 10, 7
# Co-transduction's, as published, but for the steps, which were chosen in the same way.
_CANDIDATES, _WIDTH_NEIGHBOURS, _WIDTH, _ROUNDS, _EXCHANGED = 300, 14, 0.25, 4, 3
_STEPS = 64
# Our diffusion's, chosen in the same way.
_UNIT_NEIGHBOURS, _DIFFUSION_LINKS, _DIFFUSION_WIDTH, _DIFFUSION_DECAY = 10, 12, 0.8, 0.9
_MIN_UNIT = 0.1  # of the mean unit, or a shape with many copies would be far from all else


def class_of(name: str, label: str) -> str:
    """The label, or else the file's name less one final number: `device0-12` is a `device0`."""
    return (label or re.sub(r"[-_]?\d+$", "", name.rpartition("/")[2])).casefold()


def by_distance(distances: Floats) -> Ranking:
    return _ranked(distances, distances)


def by_mutual_graph(distances: Floats) -> Ranking:
    """Kontschieder et al. (2010): shortest paths over links that both ends agree on."""
    scales = np.sort(distances)[:, min(_SCALING_NEIGHBOUR, len(distances) - 1)] + _TINY
    scaled = distances**2 / np.outer(scales, scales)
    ranks = by_distance(scaled).argsort()
    is_linked = (ranks <= _LINKS) & (ranks.T <= 2 * _LINKS)
    return _ranked(dijkstra(csr_array((scaled + _TINY) * is_linked), directed=False), distances)


def by_co_transduction(distances: Floats, second: Floats, threads: int) -> Ranking:
    """Bai et al. (2012): each of two distances tells the other which shapes it is sure of."""
    affinities = [_affinities(matrix) for matrix in (distances, second)]
    nearest = by_distance(distances)[:, :_CANDIDATES]
    beliefs = np.full(distances.shape, -1.0)
    for query, belief in enumerate(in_threads(partial(_transduce, affinities), nearest, threads)):
        beliefs[query, nearest[query]] = belief
    return _ranked(-beliefs, distances)


def fused(matrices: Sequence[Floats]) -> Floats:
    """The mean of several distances, each in units of how far its shapes' neighbours are."""
    mean: Floats = np.mean([_in_local_units(matrix) for matrix in matrices], axis=0)
    return mean


def by_diffusion(distances: Floats) -> Ranking:
    """Our own: two shapes are alike if walks from them over near neighbours reach the same ones."""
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
    """For each of the first ten places, the queries whose result there has their class."""
    counts: list[int] = _hits(ranking, classes)[:, :10].sum(axis=0).tolist()
    return counts + [0] * (10 - len(counts))


def bulls_eye(ranking: Ranking, classes: Sequence[str]) -> float:
    """The percentage of each query's class of n that is among its first 2n results."""
    hits = _hits(ranking, classes)
    is_early = np.arange(len(hits)) < 2 * hits.sum(axis=1, keepdims=True)
    return float(100 * (hits & is_early).sum() / hits.sum())


def _hits(ranking: Ranking, classes: Sequence[str]) -> NDArray[np.bool_]:
    _, numbers = np.unique(classes, return_inverse=True)
    return np.equal(numbers[ranking], numbers[:, None])


def _ranked(costs: Floats, distances: Floats) -> Ranking:
    """Ties go by distance, and then by lot: in a folder's order, classmates would come together."""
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
