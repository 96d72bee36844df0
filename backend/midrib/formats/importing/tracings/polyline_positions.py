"""Finds places on polylines. A position is a distance along a line from its first point."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.network.length_and_width import distances_along

SAME_PLACE = 0.02  # pixels; files round their points to two decimals

_PIECE = 2  # pixels; links are searched in pieces no longer than this
_CANDIDATES = 48  # enough to see past the short links of a freehand line's own end


def points_at(positions: Floats, points: Floats) -> Floats:
    along = distances_along(points)
    return np.column_stack([np.interp(positions, along, values) for values in points.T])


def with_stops(along: Floats, stops: Floats) -> tuple[Floats, Ints]:
    """Adds positions to those of a line's points. Returns all, and the index of each stop."""
    along = np.unique(along)
    after = np.searchsorted(along, stops).clip(max=len(along) - 1)
    before = np.maximum(after - 1, 0)
    nearest = along[np.where(stops - along[before] < along[after] - stops, before, after)]
    stops = np.where(np.abs(nearest - stops) < SAME_PLACE / 4, nearest, stops.round(3))
    positions = np.union1d(along, stops)
    return positions, np.searchsorted(positions, stops).astype(np.int32)


class NearPlaces(NamedTuple):
    """For each point that was asked about, a row of places on the lines."""

    lines: Ints
    positions: Floats
    distances: Floats


def places_near(lines: list[Floats], points: Floats) -> NearPlaces:
    """Projects each point on the links nearest to it. Each line has at least two points."""
    starts = np.concatenate([line[:-1] for line in lines])
    steps = np.concatenate([np.diff(line, axis=0) for line in lines])
    offsets = np.concatenate([distances_along(line)[:-1] for line in lines])
    owners = np.repeat(np.arange(len(lines), dtype=np.int32), [len(line) - 1 for line in lines])
    lengths = np.linalg.norm(steps, axis=1)
    check_tracing(length=lengths.sum())
    counts = (lengths // _PIECE).astype(np.int64) + 1
    links = np.repeat(np.arange(len(starts)), counts)
    shares = (np.arange(len(links)) - (counts.cumsum() - counts)[links] + 0.5) / counts[links]
    tree = KDTree(starts[links] + shares[:, np.newaxis] * steps[links])
    near = links[tree.query(points, k=range(1, min(_CANDIDATES, len(links)) + 1))[1]]
    towards = points[:, np.newaxis] - starts[near]
    reach = (towards * steps[near]).sum(axis=2)
    shares = (reach / np.maximum(lengths[near] ** 2, 1e-18)).clip(0, 1)
    distances = np.linalg.norm(towards - shares[..., np.newaxis] * steps[near], axis=2)
    return NearPlaces(owners[near], offsets[near] + shares * lengths[near], distances)
