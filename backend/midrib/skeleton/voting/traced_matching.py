"""Finds the nodes and segments of an earlier axis on a traced axis."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.axis.graph import Axis, node_points
from midrib.skeleton.axis.traced_lines import TracedLines
from midrib.skeleton.traced.graph_edits import project

_ON_A_LINK = 1e-3  # px; the points of a tracing are rounded to a tenth of that
# Drawing and thinning moved a line by up to so many pixels, and a tip or a fork by twice as many.
_DRAWING_ERROR = 2.5
_LEAST_OVERLAP = 0.9  # of each of two axes that lie in the same place


class AxisMatch(NamedTuple):
    nodes: dict[int, int]  # the new node for an old one
    pieces: dict[int, set[int]]  # the new segments that run along an old one
    is_exact: bool  # both axes are traced


def match_traced(old: Axis, new: Axis) -> AxisMatch:
    if old.lines and new.lines:
        return _match_lines(old.ends, old.lines, new.ends, new.lines)
    return _match_drawing(old, new)


def lie_in_same_place(drawn: Sequence[Axis], traced: Sequence[Axis]) -> bool:
    def overlap(points: Ints, others: Ints) -> float:
        return float((KDTree(others).query(points)[0] <= _DRAWING_ERROR).mean())

    old = np.vstack([axis.points for axis in drawn])
    new = np.vstack([axis.points[axis.depths > 0] for axis in traced])
    return min(overlap(old, new), overlap(new, old)) >= _LEAST_OVERLAP


def _match_lines(old_ends: Ints, old: TracedLines, new_ends: Ints, new: TracedLines) -> AxisMatch:
    """An edit keeps the links that it does not touch, and leaves stretches of the others."""
    (old_links, old_segments), (new_links, new_segments) = _links_of(old), _links_of(new)
    same = _match_keys(map(_link_key, new_links), map(_link_key, old_links))
    pieces = defaultdict[int, set[int]](set)
    for after, before in same.items():
        pieces[old_segments[before]].add(new_segments[after])
    if gone := sorted(set(range(len(old_links))).difference(same.values())):
        first, last = old_links[gone].transpose(1, 0, 2)
        for after in set(range(len(new_links))).difference(same):
            off = np.maximum(*(project(end, first, last)[1] for end in new_links[after]))
            if off.min() < _ON_A_LINK:
                pieces[old_segments[gone[off.argmin()]]].add(new_segments[after])

    # Several nodes can lie at one point, so a node is sought among the ends of its own pieces.
    old_nodes = old.points[node_points(old_ends, old.offsets)].tolist()
    new_nodes = new.points[node_points(new_ends, new.offsets)].tolist()
    nodes = {
        before: after
        for segment, its_pieces in pieces.items()
        for before in old_ends[segment].tolist()
        for after in new_ends[sorted(its_pieces)].ravel().tolist()
        if old_nodes[before] == new_nodes[after]
    }
    return AxisMatch(nodes, dict(pieces), is_exact=True)


def _links_of(lines: TracedLines) -> tuple[Floats, list[int]]:
    """Returns each link's two points, and its segment. A lone point is linked to itself."""
    counts = np.diff(lines.offsets)
    starts = np.delete(np.arange(len(lines.points)), lines.offsets[1:][counts > 1] - 1)
    segments = np.searchsorted(lines.offsets, starts, side="right") - 1
    stops = starts + (counts[segments] > 1)
    return np.stack([lines.points[starts], lines.points[stops]], axis=1), segments.tolist()


def _link_key(link: Floats) -> Hashable:
    return frozenset(map(tuple, link.tolist()))


def _match_keys(ones: Iterable[Hashable], others: Iterable[Hashable]) -> dict[int, int]:
    """Equal keys are paired in their order."""
    waiting = defaultdict[Hashable, list[int]](list)
    for index, key in reversed(list(enumerate(others))):
        waiting[key].append(index)
    return {index: waiting[key].pop() for index, key in enumerate(ones) if waiting[key]}


def _match_drawing(old: Axis, new: Axis) -> AxisMatch:
    """`old` was drawn into pixels from the tracing that `new` is."""
    nodes: dict[int, int] = {}
    for old_ids, new_ids in zip(_tips_and_forks(old), _tips_and_forks(new), strict=True):
        if not (len(old_ids) and len(new_ids)):
            continue
        places = old.nodes[old_ids, :2], new.nodes[new_ids, :2]
        # The second nearest must be out of reach, or it could be the one that was meant.
        distances, nearest = KDTree(places[1]).query(places[0], k=2)
        is_clear = (distances <= 2 * _DRAWING_ERROR).sum(axis=1) == 1
        found = zip(old_ids[is_clear].tolist(), new_ids[nearest[is_clear, 0]].tolist(), strict=True)
        nodes |= dict(found)

    distances, nearest = KDTree(old.points).query(new.points)
    along = np.where(
        distances <= _DRAWING_ERROR, np.searchsorted(old.offsets, nearest, side="right") - 1, -1
    )
    pieces = defaultdict[int, set[int]](set)
    for segment in range(len(new.ends)):
        run = along[new.span(segment)].tolist()
        ((before, count),) = Counter(run).most_common(1)
        if before >= 0 and 2 * count > len(run):
            pieces[before].add(segment)
    return AxisMatch(nodes, dict(pieces), is_exact=False)


def _tips_and_forks(axis: Axis) -> list[np.ndarray]:
    return np.split(np.arange(len(axis.nodes)), [axis.tip_count])
