"""The small steps from which an edit of a tracing is made. Each returns a new tracing."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from midrib.skeleton.arrays import Floats, Ints, Mask
from midrib.skeleton.traced.traced_graph import TracedGraph, is_start_borrowed


class Place(NamedTuple):
    """A place on a tracing."""

    distance: float  # from where it was looked for, in the picture
    point: int  # the nearer end of its link
    link: int | None = None  # None at a point that has no link
    share: float = 0  # of the way along that link


def degrees_of(tracing: TracedGraph) -> Ints:
    return np.bincount(tracing.links.ravel(), minlength=len(tracing.points)).astype(np.int32)


def link_lengths(tracing: TracedGraph) -> Floats:
    """As the picture shows them, without z."""
    first, last = tracing.points[tracing.links.T, :2]
    return np.asarray(np.hypot(*(last - first).T))


def adjacency(tracing: TracedGraph) -> csr_array:
    """Has each link's length. A link of no length is stored too, and so still joins its points."""
    return csr_array((link_lengths(tracing), tuple(tracing.links.T)), (len(tracing.points),) * 2)


def parts_of(tracing: TracedGraph) -> Ints:
    """Returns the number of each point's part."""
    return np.asarray(connected_components(adjacency(tracing), directed=False)[1], np.int32)


def nearest_place(tracing: TracedGraph, to: Floats) -> Place:
    to_points = np.hypot(*(tracing.points[:, :2] - to).T)
    at_point = Place(float(to_points.min()), int(to_points.argmin()))
    if not len(tracing.links):
        return at_point
    first, last = tracing.points[tracing.links.T, :2]
    shares, distances = project(to, first, last)
    link = int(distances.argmin())
    if distances[link] >= at_point.distance:
        return at_point
    share = float(shares[link])
    return Place(float(distances[link]), int(tracing.links[link, round(share)]), link, share)


def project(point: Floats, first: Floats, last: Floats) -> tuple[Floats, Floats]:
    """Returns how far along each line its place nearest to the point is, and how near."""
    ways = last - first
    squares = np.maximum((ways**2).sum(axis=1), np.finfo(float).tiny)
    shares = (((point - first) * ways).sum(axis=1) / squares).clip(0, 1)
    return shares, np.linalg.norm(first + shares[:, None] * ways - point, axis=1)


def with_links(tracing: TracedGraph, kept: Ints | np.ndarray) -> TracedGraph:
    """Keeps those links, in that order."""
    return replace(
        tracing,
        links=tracing.links[kept],
        strands=tracing.strands[kept],
        labels=tuple(tracing.labels[link] for link in kept.tolist()),
        is_attachment=tracing.is_attachment[kept],
    )


def with_points(tracing: TracedGraph, is_kept: Mask) -> TracedGraph:
    """Keeps those points, and the links between them."""
    numbers = (is_kept.cumsum() - 1).astype(np.int32)
    kept = with_links(tracing, np.flatnonzero(is_kept[tracing.links].all(axis=1)))
    return replace(
        kept,
        points=tracing.points[is_kept],
        radii=tracing.radii[is_kept],
        links=numbers[kept.links],
        roots=numbers[tracing.roots[is_kept[tracing.roots]]],
        somas=numbers[tracing.somas[is_kept[tracing.somas]]],
    )


def with_link_split(tracing: TracedGraph, place: Place) -> TracedGraph:
    """The new point is the last."""
    is_split = np.arange(len(tracing.links)) == place.link
    spans = np.array([[0, place.share], [place.share, 1]])
    return with_links_replaced(tracing, is_split, np.flatnonzero(is_split).repeat(2), spans)


def with_links_replaced(
    tracing: TracedGraph, is_replaced: Mask, of_link: np.ndarray, spans: Floats
) -> TracedGraph:
    """Replaces links by stretches of them, each from one share of its link to another."""
    links, is_new = tracing.links[of_link], spans != (0, 1)
    wanted = np.column_stack([of_link.repeat(2), spans.ravel()])[is_new.ravel()]
    places, numbers = np.unique(wanted, axis=0, return_inverse=True)
    links[is_new] = len(tracing.points) + numbers.ravel()
    on_link, shares = places[:, 0].astype(np.intp), places[:, 1]
    first, last = tracing.links[on_link].T

    is_borrowed = is_start_borrowed(tracing, tracing.links[on_link], tracing.strands[on_link])
    starts = np.where(is_borrowed, last, first)
    radii = tracing.radii[starts] + shares * (tracing.radii[last] - tracing.radii[starts])
    ways = tracing.points[last] - tracing.points[first]

    sources = np.append(np.flatnonzero(~is_replaced), of_link)
    order = np.argsort(sources, kind="stable")
    return replace(
        with_links(tracing, sources[order]),
        points=np.vstack([tracing.points, tracing.points[first] + shares[:, None] * ways]),
        radii=np.append(tracing.radii, radii),
        links=np.vstack([tracing.links[~is_replaced], links])[order],
    )


def with_path(tracing: TracedGraph, path: list[tuple[int, int]]) -> TracedGraph:
    """Adds links. They form one strand with each strand whose tip they join, and take its label."""
    is_tip = degrees_of(tracing) == 1
    is_tip[tracing.somas] = False
    (first, _), (_, last) = path[0], path[-1]
    before = _run_to(tracing, first) if is_tip[first] and first not in tracing.roots else []
    after = _run_to(tracing, last)[::-1] if is_tip[last] else []
    after = [] if {link for link, _ in before} & {link for link, _ in after} else after  # a ring
    neighbours = [tracing.labels[link] for link, _ in after[:1] + before[-1:]]

    joined = [link for link, _ in before + after]
    others = with_links(tracing, np.setdiff1d(np.arange(len(tracing.links)), joined))
    links = [
        *(tracing.links[link][:: 1 if is_forward else -1] for link, is_forward in before),
        *path,
        *(tracing.links[link][:: -1 if is_forward else 1] for link, is_forward in after),
    ]
    sources = [*joined[: len(before)], *[None] * len(path), *joined[len(before) :]]
    labels = (next(iter(neighbours), "") if at is None else tracing.labels[at] for at in sources)
    is_attachment = [at is not None and tracing.is_attachment[at] for at in sources]
    strand = tracing.strands.max(initial=-1) + 1
    return replace(
        tracing,
        links=np.vstack([others.links, *links]).astype(np.int32),
        strands=np.append(others.strands, np.full(len(links), strand, np.int32)),
        labels=(*others.labels, *labels),
        is_attachment=np.append(others.is_attachment, is_attachment),
    )


def _run_to(tracing: TracedGraph, tip: int) -> list[tuple[int, bool]]:
    """The unbroken stretch of a strand that ends at a tip, and whether each link points there."""
    (link,), (side,) = np.nonzero(tracing.links == tip)
    strand = np.flatnonzero(tracing.strands == tracing.strands[link])
    gaps = np.flatnonzero(tracing.links[strand[1:], 0] != tracing.links[strand[:-1], 1]) + 1
    run = next(run for run in np.split(strand, gaps) if link in run).tolist()
    return [(link, bool(side)) for link in (run if side else run[::-1])]


def with_every_part_rooted(tracing: TracedGraph) -> TracedGraph:
    """A part with no root gets one at its soma, or else where its first strand starts."""
    parts = parts_of(tracing)
    starts = tracing.links[:, 0]
    bases = starts[~np.isin(starts, tracing.links[:, 1])]
    candidates = np.concatenate([tracing.roots, tracing.somas, bases, np.arange(len(parts))])
    _, firsts = np.unique(parts[candidates], return_index=True)
    return replace(tracing, roots=candidates[firsts].astype(np.int32))
