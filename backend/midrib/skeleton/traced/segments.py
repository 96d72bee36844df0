"""Divides a tracing into the segments and nodes of an axis, and says how its strands run."""

from typing import NamedTuple

import numpy as np

from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats, Ints, Mask
from midrib.skeleton.axis.traced_lines import TracedLines
from midrib.skeleton.choice import Choice
from midrib.skeleton.traced.traced_graph import TracedGraph, is_start_borrowed

_DECIMALS = 4  # of a pixel. Rounding here gives a stored axis and a fresh one the same lengths.


class TracedSegments(NamedTuple):
    ends: Ints  # each segment's first and last node; the tips are numbered first
    lines: TracedLines
    choice: Choice  # every tip, and the markup that gives the file's own roots, strands and labels


def segments_of(tracing: TracedGraph) -> TracedSegments:
    """Puts a node at each tip, fork, root and soma, and wherever a strand or its label changes."""
    links, strands, labels, is_attachment = _links_by_strand(tracing)
    degrees = np.bincount(links.ravel(), minlength=len(tracing.points))
    is_node = degrees != 2
    is_node[tracing.roots] = is_node[tracing.somas] = True
    follows = np.append(False, (strands[1:] == strands[:-1]) & (links[1:, 0] == links[:-1, 1]))
    is_like_last = (labels == np.roll(labels, 1)) & (is_attachment == np.roll(is_attachment, 1))
    firsts = np.flatnonzero(~(follows & is_like_last) | is_node[links[:, 0]])
    check_tracing(segments=len(firsts))
    lasts = np.append(firsts[1:], len(links)) - 1
    end_points = np.column_stack([links[firsts, 0], links[lasts, 1]])
    nodes = _node_numbers(tracing.points, np.unique(end_points), degrees == 1)
    ends = nodes[end_points]

    is_soma = np.isin(np.arange(len(degrees)), tracing.somas)
    radii = np.where(is_soma, np.nan, tracing.radii).round(_DECIMALS)[links]
    takes_next = is_soma[links[:, 0]] | (is_start_borrowed(tracing, links, strands) & ~follows)
    radii[takes_next, 0] = radii[takes_next, 1]

    points = np.insert(links[:, 1], firsts, end_points[:, 0])
    # A lone point has no link. Its segment is that one point.
    is_kept = np.insert(links[:, 0] != links[:, 1], firsts, True)
    offsets = np.append(0, np.cumsum(is_kept))[np.append(firsts + np.arange(len(firsts)), -1)]
    lines = TracedLines(
        points=tracing.points[points[is_kept]].round(_DECIMALS),
        radii=np.insert(radii[:, 1], firsts, radii[firsts, 0])[is_kept],
        offsets=offsets.astype(np.int32),
        is_attachment=is_attachment[firsts],
        somas={
            int(nodes[soma]): round(float(tracing.radii[soma]), _DECIMALS)
            for soma in tracing.somas.tolist()
        },
    )
    choice = _strand_markup(ends, follows[firsts])._replace(
        tips=tuple(range(np.count_nonzero(degrees == 1))),
        roots=tuple(sorted(set(nodes[tracing.roots].tolist()))),
        labels=tuple((at, label) for at, label in enumerate(labels[firsts].tolist()) if label),
    )
    return TracedSegments(ends, lines, choice)


def _links_by_strand(tracing: TracedGraph) -> tuple[Ints, Ints, np.ndarray, Mask]:
    """Sorts the links by strand. A lone point gets a strand of one link, from itself to itself."""
    order = np.argsort(tracing.strands, kind="stable")
    order = order[tracing.links[order, 0] != tracing.links[order, 1]]
    lone = np.setdiff1d(np.arange(len(tracing.points)), tracing.links[order])
    return (
        np.vstack([tracing.links[order], np.column_stack([lone, lone])]).astype(np.int32),
        np.append(tracing.strands[order], -1 - np.arange(len(lone))).astype(np.int32),
        np.append(np.array(tracing.labels, object)[order], [""] * len(lone)),
        np.append(tracing.is_attachment[order], np.zeros(len(lone), np.bool_)),
    )


def _node_numbers(points: Floats, nodes: Ints, is_tip: Mask) -> Ints:
    """Returns the node of each point that is one: tips first, each kind in row-major order."""
    x, y = np.rint(points[nodes, :2]).T
    numbers = np.full(len(points), -1, np.int32)
    numbers[nodes[np.lexsort((x, y, ~is_tip[nodes]))]] = np.arange(len(nodes))
    return numbers


def _strand_markup(ends: Ints, follows: Mask) -> Choice:
    """`follows` says for each segment whether it continues the strand of the one before it."""
    degrees = np.bincount(ends.ravel())
    starts = np.flatnonzero(~follows)
    stops = np.append(starts[1:], len(ends)) - 1
    is_ring = ends[starts, 0] == ends[stops, 1]
    is_passed = np.zeros(len(degrees), np.bool_)
    is_passed[ends[follows, 0]] = True
    is_passed[ends[starts[is_ring], 0]] |= degrees[ends[starts[is_ring], 0]] == 2
    at_forks = np.flatnonzero(follows & (degrees[ends[:, 0]] > 2)).tolist()
    return Choice(
        (),
        continuations=tuple((segment - 1, segment) for segment in at_forks),
        breaks=tuple(np.flatnonzero((degrees > 1) & ~is_passed).tolist()),
    )
