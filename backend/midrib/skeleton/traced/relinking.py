"""Edits a tracing with a knife or a bridge, or drops a part. All else in it stays as it was.

A stored fix is applied again whenever its item is prepared, so what a tool does must not change.
Each returns the same tracing if it finds nothing to work on.
"""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.shapes.brush import StrokePoints
from midrib.skeleton.traced import graph_edits
from midrib.skeleton.traced.drawing import DEFAULT_WIDTH, is_inside
from midrib.skeleton.traced.graph_edits import Place
from midrib.skeleton.traced.traced_graph import TracedGraph

# All in pixels:
_STEP = 0.5  # between the places at which a link is tested against the blade
_CRUMB = 2  # what a cut leaves of a link goes too, if it sticks out no farther than this
_MISS = 5  # how far beside a strand's edge a bridge may end
_PULL = 4  # a tip is preferred to a place on a link that is up to this much nearer

_DETOUR = 1.5  # two places are linked already, if the way between them is at most this much longer


def cut(tracing: TracedGraph, blade: Mask) -> TracedGraph:
    """Removes the stretches under the blade. A part that is cut off has its root at the cut."""
    lengths = graph_edits.link_lengths(tracing)
    counts = np.ceil(lengths / _STEP).astype(np.intp) + 1
    links = np.repeat(np.arange(len(counts)), counts)
    steps = np.arange(len(links)) - np.repeat(counts.cumsum() - counts, counts)
    shares = steps / np.maximum(counts - 1, 1)[links]
    first, last = (tracing.points[tracing.links[links, side], :2] for side in (0, 1))
    is_hit = _is_under(first + shares[:, None] * (last - first), blade)
    is_lone = graph_edits.degrees_of(tracing) == 0
    if not (is_hit.any() or _is_under(tracing.points[is_lone, :2], blade).any()):
        return tracing

    # Each run of places that were missed, on a link that was hit, is left of that link.
    is_link_hit = np.bincount(links[is_hit], minlength=len(counts)) > 0
    is_left = ~is_hit & (is_link_hit & ~tracing.is_attachment)[links]
    goes_on = np.append(is_left[:-1] & is_left[1:] & (links[:-1] == links[1:]), False)
    starts, stops = is_left & ~np.roll(goes_on, 1), is_left & ~goes_on
    of_link, spans = links[starts], np.column_stack([shares[starts], shares[stops]])
    is_kept = np.diff(spans)[:, 0] * lengths[of_link] > _longest_crumbs(tracing, of_link, spans)
    left = graph_edits.with_links_replaced(tracing, is_link_hit, of_link[is_kept], spans[is_kept])

    is_soma = np.isin(np.arange(len(left.points)), left.somas)
    is_loose_end = (graph_edits.degrees_of(left) == 1) & ~is_soma
    is_loose_end[: len(is_lone)] &= graph_edits.degrees_of(tracing) > 1
    ties_nothing = left.is_attachment & is_loose_end[left.links].any(axis=1)
    left = graph_edits.with_links(left, np.flatnonzero(~ties_nothing))
    stays_alone = is_soma.copy()
    stays_alone[: len(is_lone)] |= is_lone
    stays_alone &= ~_is_under(left.points[:, :2], blade)
    left = graph_edits.with_points(left, (graph_edits.degrees_of(left) > 0) | stays_alone)
    return graph_edits.with_every_part_rooted(left) if len(tracing.roots) else left


def bridged(tracing: TracedGraph, path: StrokePoints, radius: float) -> TracedGraph:
    """Adds links along the path. An end that is near the tracing is joined to it.

    A strand whose tip it joins runs on along it. If it joins two trees, one becomes a child.
    """
    course = np.array(path, np.float64)
    if not np.ptp(course, axis=0).any():
        return tracing
    joined, first = _with_anchor(tracing, course[0], radius)
    joined, last = _with_anchor(joined, course[-1], radius)
    if first is not None and last is not None and _are_linked(joined, first, last, course):
        return tracing
    if first is None or (last is not None and _is_parent(joined, last, first)):
        first, last, course = last, first, course[::-1]

    parts, roots = graph_edits.parts_of(joined), joined.roots
    if first is not None and last is not None and parts[first] != parts[last]:
        is_child = (parts[roots] == parts[last]) & (parts[first] in parts[roots])
        joined = replace(joined, roots=roots[~is_child])
    joined, points = _with_course(joined, course, first, last)
    is_base = first in roots and first not in joined.somas
    if last is None and is_base and graph_edits.degrees_of(joined)[first] == 1:
        joined = replace(joined, roots=np.where(roots == first, points[-1], roots))
        points.reverse()
    joined = graph_edits.with_path(joined, list(pairwise(points)))
    return graph_edits.with_every_part_rooted(joined) if len(roots) else joined


def without_part(tracing: TracedGraph, point: StrokePoints, reach: float) -> TracedGraph:
    """Drops the part that is nearest to the point, if there is one within reach."""
    place = graph_edits.nearest_place(tracing, np.array(point[0], np.float64))
    if place.distance > reach + _drawn_radii(tracing)[place.point]:
        return tracing
    parts = graph_edits.parts_of(tracing)
    return graph_edits.with_points(tracing, parts != parts[place.point])


def _longest_crumbs(tracing: TracedGraph, of_link: np.ndarray, spans: Floats) -> Floats:
    """For each stretch that a cut leaves of a link, the length up to which it goes too.

    A child's stub that is hidden in its parent goes. A strand that runs through a fork keeps any
    stretch beyond it, so that it ends in a tip from which a bridge can continue it.
    """
    points = tracing.links[of_link]
    is_at_fork = (spans == (0, 1)) & (graph_edits.degrees_of(tracing) > 2)[points]
    on_strands = tracing.links + len(tracing.points) * tracing.strands[:, None].astype(np.int64)
    _, inverse, counts = np.unique(on_strands.ravel(), return_inverse=True, return_counts=True)
    runs_through = (counts[inverse] > 1).reshape(-1, 2)[of_link]
    hidden = (_drawn_radii(tracing)[points] * is_at_fork).max(axis=1, initial=0)
    return np.where((is_at_fork & runs_through).any(axis=1), 0, _CRUMB + hidden)


def _is_under(places: Floats, blade: Mask) -> Mask:
    is_under = is_inside(places, (blade.shape[1], blade.shape[0]))
    x, y = np.rint(places[is_under]).astype(np.intp).T
    is_under[is_under] = blade[y, x]
    return is_under


def _drawn_radii(tracing: TracedGraph) -> Floats:
    return np.nan_to_num(tracing.radii, nan=DEFAULT_WIDTH / 2)


class _Anchored(NamedTuple):
    tracing: TracedGraph
    point: int | None


def _with_anchor(tracing: TracedGraph, end: Floats, radius: float) -> _Anchored:
    """Finds the point at which a bridge meets the tracing, and splits a link there if need be."""
    place: Place = graph_edits.nearest_place(tracing, end)
    distances, radii = np.hypot(*(tracing.points[:, :2] - end).T), _drawn_radii(tracing)
    is_in_soma = distances[tracing.somas] <= radii[tracing.somas]
    if is_in_soma.any():
        return _Anchored(tracing, int(tracing.somas[is_in_soma][0]))
    if place.distance > max(radius, radii[place.point]) + _MISS:
        return _Anchored(tracing, None)
    to_tips = np.where(graph_edits.degrees_of(tracing) < 2, distances, np.inf)
    if to_tips.min() <= place.distance + _PULL:
        return _Anchored(tracing, int(to_tips.argmin()))
    is_at_point = np.sqrt(max(distances[place.point] ** 2 - place.distance**2, 0)) < 1
    if place.link is None or is_at_point or tracing.is_attachment[place.link]:
        return _Anchored(tracing, place.point)
    return _Anchored(graph_edits.with_link_split(tracing, place), len(tracing.points))


def _are_linked(tracing: TracedGraph, first: int, last: int, course: Floats) -> bool:
    limit = _DETOUR * distances_along(course)[-1] + _PULL
    ways = dijkstra(graph_edits.adjacency(tracing), directed=False, indices=first, limit=limit)
    return bool(np.isfinite(ways[last]))


def _is_parent(tracing: TracedGraph, point: int, other: int) -> bool:
    """The parent has a soma or a root, is not held by its base, or else is the longer part."""
    parts, degrees = graph_edits.parts_of(tracing), graph_edits.degrees_of(tracing)
    weights = graph_edits.link_lengths(tracing)
    lengths = np.bincount(parts[tracing.links[:, 0]], weights, parts.max() + 1)

    def rank(at: int) -> tuple[bool, bool, bool, float]:
        is_base = degrees[at] == 1 and at not in tracing.links[:, 1]
        part = parts[at]
        return (
            part in parts[tracing.somas],
            part in parts[tracing.roots],
            not is_base,
            lengths[part],
        )

    return rank(point) > rank(other)


def _with_course(
    tracing: TracedGraph, course: Floats, first: int | None, last: int | None
) -> tuple[TracedGraph, list[int]]:
    """Adds the course's points between its anchors, whose z and radii they take on."""
    anchors = [point for point in (first, last) if point is not None]
    along = distances_along(course)
    heights = tracing.points[anchors, 2] if anchors else np.zeros(1)
    # A lateral is as wide as its own end, and not as the strand or the soma that it leaves.
    of_strands = [point for point in anchors if point not in tracing.somas]
    tips = [point for point in of_strands if graph_edits.degrees_of(tracing)[point] == 1]
    radii = tracing.radii[tips or of_strands] if of_strands else np.full(1, np.nan)
    z, radii = (np.interp(along, along[[0, -1]], values[[0, -1]]) for values in (heights, radii))
    new = np.s_[first is not None : len(course) - (last is not None)]
    extended = replace(
        tracing,
        points=np.vstack([tracing.points, np.column_stack([course, z])[new]]),
        radii=np.append(tracing.radii, radii[new]),
    )
    points = (first, *range(len(tracing.points), len(extended.points)), last)
    return extended, [point for point in points if point is not None]
