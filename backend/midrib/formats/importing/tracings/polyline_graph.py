"""Joins loose lines where an end meets another end, or the middle of a line.

Lines that only cross are not joined. An end that falls a little short, or overshoots, is moved.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from midrib.formats.importing.tracings.graph_builder import GraphBuilder
from midrib.formats.importing.tracings.polyline_positions import (
    places_near,
    points_at,
    with_stops,
)
from midrib.formats.importing.tracings.polyline_roots import drawn_roots
from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.traced.traced_graph import TracedGraph

JOINING_DISTANCE = 3  # pixels; about how far a click misses
_REACH_SHARE = 1 / 3  # of its length; a short line reaches less far, so that it never collapses


class LabelledLine(NamedTuple):
    label: str
    points: Floats  # N x 3


def polyline_graph(given: list[LabelledLine], notes: list[str]) -> TracedGraph:
    check_tracing(strands=len(given), points=sum(len(line.points) for line in given))
    builder = GraphBuilder()
    if not (kept := _distinct_lines(given, notes)):
        return builder.build()
    points, paths = _joined([line.points for line in kept])
    builder.add_points(points)
    builder.roots += drawn_roots([path for path in paths if len(path) > 1])
    for chain in _chains(paths):
        path, labels = chain[0][1][:1], list[str]()
        for line, part in chain:
            path += part[1:]
            labels += [kept[line].label] * (len(part) - 1)
        builder.add_strand(path, labels)
    return builder.build()


def _distinct_lines(given: list[LabelledLine], notes: list[str]) -> list[LabelledLine]:
    """A line that was pasted onto itself would make a loop of twice its length."""
    kept: dict[bytes, LabelledLine] = {}
    for line in given:
        key = min(line.points.tobytes(), line.points[::-1].tobytes())
        if not (line.points != line.points[:1]).any():
            notes.append("A line with no length is left out.")
        elif kept.setdefault(key, line) is not line:
            notes.append("A line that repeats another is left out.")
    return list(kept.values())


def _joined(lines: list[Floats]) -> tuple[Floats, list[list[int]]]:
    """Returns the points, and each line's path through them. Line n has the ends 2n and 2n + 1."""
    alongs = [distances_along(line) for line in lines]
    lengths = np.array([along[-1] for along in alongs])
    ends = np.concatenate([line[[0, -1]] for line in lines])
    reaches = np.minimum(JOINING_DISTANCE, _REACH_SHARE * lengths).repeat(2)
    leaders = _meeting_ends(ends, reaches)
    landings = _landings(lines, lengths, ends, reaches, leaders)

    parts, paths, count = [ends], [], len(ends)
    joins = list(enumerate(leaders.tolist()))
    for line, along in enumerate(alongs):
        positions, indices = with_stops(along, np.array(list(landings[line].values())))
        parts.append(points_at(positions[1:-1], lines[line]))
        paths.append([2 * line, *range(count, count := count + len(parts[-1])), 2 * line + 1])
        joins += [(end, paths[-1][at]) for end, at in zip(landings[line], indices, strict=True)]
    pairs = coo_array((np.ones(len(joins)), tuple(np.array(joins).T)), shape=(count, count))
    groups = connected_components(pairs, directed=False)[1]
    # Ends meet at their mean, or on the line whose middle they meet, which so stays straight.
    is_middle = np.arange(count) >= len(ends)
    weights = is_middle | (np.bincount(groups, is_middle) == 0)[groups]
    sums = [np.bincount(groups, weights * values) for values in np.concatenate(parts).T]
    points = np.column_stack(sums) / np.bincount(groups, weights)[:, np.newaxis]
    grouped = (groups[path] for path in paths)
    return points, [path[np.append(True, path[1:] != path[:-1])].tolist() for path in grouped]


def _meeting_ends(ends: Floats, reaches: Floats) -> Ints:
    """Returns for each end the one that stands for all which meet there."""
    places, firsts, place_of = np.unique(ends, axis=0, return_index=True, return_inverse=True)
    reach_of = np.full(len(places), np.inf)
    np.minimum.at(reach_of, place_of, reaches)
    tree, leaders = KDTree(places), np.full(len(places), -1, np.int32)
    for place in np.argsort(firsts).tolist():
        if leaders[place] < 0:
            near = np.array(tree.query_ball_point(places[place], reach_of[place]))
            is_reached = np.linalg.norm(places[near] - places[place], axis=1) <= reach_of[near]
            leaders[near[is_reached & (leaders[near] < 0)]] = firsts[place]
    return np.asarray(leaders[place_of])


def _landings(
    lines: list[Floats], lengths: Floats, ends: Floats, reaches: Floats, leaders: Ints
) -> dict[int, dict[int, float]]:
    """Returns for each line the leading ends that meet its middle, each with its position."""
    asked = np.unique(leaders)
    reach_of = np.full(len(ends), np.inf)
    np.minimum.at(reach_of, leaders, reaches)
    near = places_near(lines, ends[asked])
    # Next to an end lie the lines that end there, and it does not meet those again.
    margin, leader = 3 * JOINING_DISTANCE, asked[:, np.newaxis]
    is_own = (leaders[2 * near.lines] == leader) & (near.positions < margin)
    is_own |= (leaders[2 * near.lines + 1] == leader) & (
        near.positions > lengths[near.lines] - margin
    )
    distances = np.where(is_own, np.inf, near.distances)
    landings = defaultdict[int, dict[int, float]](dict)
    for row, column in enumerate(distances.argmin(axis=1).tolist()):
        line = int(near.lines[row, column])
        if distances[row, column] <= min(reach_of[asked[row]], reaches[2 * line]):
            landings[line][int(asked[row])] = float(near.positions[row, column])
    return landings


def _chains(paths: list[list[int]]) -> Iterator[list[tuple[int, list[int]]]]:
    """Yields each strand as lines with their paths. Two lines that alone meet are one strand."""
    lines_at = defaultdict[int, list[int]](list)
    for line, path in enumerate(paths):
        for end in (path[0], path[-1]) if len(path) > 1 else ():
            lines_at[end].append(line)
    passed = {point for path in paths for point in path[1:-1]}
    unused = {line for line, path in enumerate(paths) if len(path) > 1}

    def beyond(point: int) -> Iterator[tuple[int, list[int]]]:
        while len(lines_at[point]) == 2 and point not in passed:
            if (line := next((n for n in lines_at[point] if n in unused), None)) is None:
                return
            unused.remove(line)
            path = paths[line] if paths[line][0] == point else paths[line][::-1]
            yield line, path
            point = path[-1]

    for line, path in enumerate(paths):
        if line in unused:
            unused.remove(line)
            after = list(beyond(path[-1]))
            before = [(other, part[::-1]) for other, part in beyond(path[0])]
            yield [*before[::-1], (line, path), *after]
