"""Links the roots of one plant, which RSML only nests, where they leave each other."""

from collections import defaultdict
from math import dist
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from midrib.formats.importing.tracings.graph_builder import GraphBuilder
from midrib.formats.importing.tracings.polyline_positions import (
    SAME_PLACE,
    places_near,
    points_at,
    with_stops,
)
from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.traced.traced_graph import FIRST_FORK, TracedGraph

_SAME_SEED = 1.5  # pixels between the first points of two primaries: the same pixel, or the next


class Radii(NamedTuple):
    positions: Floats  # rising, along a root from its base
    values: Floats


class Marks(NamedTuple):
    """What Midrib's annotations say of a root. Links are counted from 0."""

    seed: tuple[str, Floats] | None  # the name and the point of the seed that a primary leaves
    labels: dict[int, str]  # by the link at which each begins
    gaps: list[int]  # the links that have no length
    without_diameter: list[tuple[int, int]]  # the first and last point of each such stretch


class RsmlRoot(NamedTuple):
    points: Floats  # N x 3, from its base to its tip
    radii: Radii
    label: str
    parent: int | None  # its index in the list, where parents come first
    parent_node: float  # these two properties are NaN where the file has none
    parent_position: float
    marks: Marks


def plant_graph(roots: list[RsmlRoot]) -> TracedGraph:
    builder, children = GraphBuilder(), defaultdict[int | None, list[int]](list)
    for index, root in enumerate(roots):
        children[root.parent].append(index)
    starts = _add_seeds(builder, {index: roots[index] for index in children[None]})
    for index, root in enumerate(roots):
        along = distances_along(root.points)
        forks = _fork_positions(root, along, [roots[child] for child in children[index]])
        stops = np.append(forks, root.radii.positions.clip(0, along[-1]))
        positions, indices = with_stops(along, stops)
        path = _add_root(builder, root, positions, starts[index])
        starts |= {child: path[at] for child, at in zip(children[index], indices, strict=False)}
    return builder.build()


def _add_seeds(builder: GraphBuilder, primaries: dict[int, RsmlRoot]) -> dict[int, int]:
    """Returns the point at which each primary starts. Those that start together share it."""
    starts: dict[int, int] = {}
    named: dict[str, int] = {}
    indices = list(primaries)
    tree = KDTree(np.array([root.points[0] for root in primaries.values()]).reshape(-1, 3))
    for index, root in primaries.items():
        if root.marks.seed:
            name, point = root.marks.seed
            if name not in named:
                named[name] = _add_seed(builder, point, root)
            starts[index] = named[name]
        elif index not in starts:
            seed = _add_seed(builder, root.points[0], root)
            for near in tree.query_ball_point(root.points[0], _SAME_SEED):
                starts.setdefault(indices[near], seed)
    return starts


def _add_seed(builder: GraphBuilder, point: Floats, primary: RsmlRoot) -> int:
    builder.roots += builder.add_points(point[np.newaxis], _radii_at(np.zeros(1), primary))
    return builder.roots[-1]


def _radii_at(positions: Floats, root: RsmlRoot) -> Floats | None:
    if not len(root.radii.values):
        return None
    radii: Floats = np.interp(positions, *root.radii)
    if root.marks.without_diameter:
        is_unstated = np.zeros(len(root.points))
        for first, last in root.marks.without_diameter:
            is_unstated[first : last + 1] = 1
        radii[np.interp(positions, distances_along(root.points), is_unstated) >= 0.5] = np.nan
    return radii


def _add_root(builder: GraphBuilder, root: RsmlRoot, positions: Floats, start: int) -> list[int]:
    """Returns the point at each position."""
    points, radii = points_at(positions, root.points), _radii_at(positions, root)
    is_attached = dist(builder.points[start], points[0]) > SAME_PLACE
    # On its parent, its first point is repeated only to keep its own radius there.
    has_radius = radii is not None and len(np.unique(radii[:2])) > 1
    skipped = 0 if is_attached or has_radius else 1
    added = builder.add_points(points[skipped:], None if radii is None else radii[skipped:])
    # The file's link that leads to each position. The first position has none, and gets -1.
    links = np.searchsorted(distances_along(root.points), positions[skipped:]) - 1
    changes = sorted(root.marks.labels)
    names = [root.label, *map(root.marks.labels.__getitem__, changes)]
    labels = [names[at] for at in np.searchsorted(changes, links.clip(0), side="right")]
    is_attachment = np.where(links < 0, is_attached, np.isin(links, root.marks.gaps))
    builder.add_strand([start, *added], labels, is_attachment.tolist())
    return [start] * skipped + added


def _fork_positions(parent: RsmlRoot, along: Floats, laterals: list[RsmlRoot]) -> Floats:
    """A lateral leaves its parent where the file says, or else at the nearest place."""
    if not laterals or along[-1] <= FIRST_FORK:
        return np.zeros(len(laterals))
    near = places_near([parent.points], np.array([lateral.points[0] for lateral in laterals]))
    positions = near.positions[np.arange(len(laterals)), near.distances.argmin(axis=1)]
    for at, lateral in enumerate(laterals):
        if (stated := _stated_position(parent.points, along, lateral)) is not None:
            positions[at] = stated
    return np.asarray(np.maximum(positions, FIRST_FORK))


def _stated_position(points: Floats, along: Floats, lateral: RsmlRoot) -> float | None:
    """RSML's thesaurus counts the parent's points from 1, and programs count from 0.

    Some also give a length as `parent-position`. The lateral's first point tells which is meant.
    """

    def at_index(index: float) -> list[float]:
        if not 0 <= index <= len(along) - 1:
            return []
        before, after = along[int(index)], along[int(np.ceil(index))]
        return [before + index % 1 * (after - before)]

    def gap(position: float) -> float:
        after = int(np.searchsorted(along, position))
        link = points[max(after - 1, 0) : after + 1]
        place = points_at(np.array([position - along[max(after - 1, 0)]]), link)[0]
        return dist(place, lateral.points[0])

    node, position = lateral.parent_node, lateral.parent_position
    readings = at_index(position) + at_index(position - 1)
    readings += [position] if 0 <= position <= along[-1] else []
    if readings:
        return min(readings, key=gap)
    readings = at_index(node) + at_index(node - 1)
    return min(readings, key=lambda each: gap(each) > SAME_PLACE, default=None)
