"""Turns a traced axis and a choice on it back into a tracing, so that it can be relinked."""

import numpy as np

from midrib.skeleton.arrays import Ints
from midrib.skeleton.axis.graph import node_points
from midrib.skeleton.axis.traced_lines import TracedLines
from midrib.skeleton.choice import Choice
from midrib.skeleton.traced.traced_graph import TracedGraph


def tracing_of_lines(ends: Ints, lines: TracedLines, choice: Choice) -> TracedGraph:
    """It has every segment, also those that the choice prunes or cuts."""
    firsts, lasts = lines.offsets[:-1], lines.offsets[1:] - 1
    is_inner = np.ones(len(lines.points), np.bool_)
    is_inner[firsts] = is_inner[lasts] = False
    numbers = ends.max() + is_inner.cumsum()
    numbers[firsts], numbers[lasts] = ends.T
    points, radii = np.empty((numbers.max() + 1, 3)), np.empty(numbers.max() + 1)
    points[numbers], radii[numbers] = lines.points, lines.radii
    radii[: ends.max() + 1] = lines.radii[node_points(ends, lines.offsets)]
    radii[list(lines.somas)] = list(lines.somas.values())

    starts = np.delete(np.arange(len(numbers)), lasts)
    segments = np.searchsorted(lines.offsets, starts, side="right") - 1
    is_new_strand = np.ones(len(ends), np.bool_)
    is_new_strand[[last for _, last in _followers(ends, choice)]] = False
    labels = dict(choice.labels)
    return TracedGraph(
        points=points,
        radii=radii,
        links=np.column_stack([numbers[starts], numbers[starts + 1]]).astype(np.int32),
        strands=is_new_strand.cumsum(dtype=np.int32)[segments],
        labels=tuple(labels.get(segment, "") for segment in segments.tolist()),
        is_attachment=lines.is_attachment[segments],
        roots=np.array(choice.roots, np.int32),
        somas=np.array(list(lines.somas), np.int32),
    )


def stated_in_tracing(ends: Ints, choice: Choice) -> Choice:
    """What that tracing says of the choice. The rest is transferred like a voter's edits."""
    return choice._replace(
        tips=tuple(np.flatnonzero(np.bincount(ends.ravel()) == 1).tolist()),
        cuts=(),
        crossings=(),
        continuations=tuple(sorted({*choice.continuations} & {*_followers(ends, choice)})),
    )


def _followers(ends: Ints, choice: Choice) -> list[tuple[int, int]]:
    """The pairs of segments in a row through which one strand runs."""
    is_passed = np.bincount(ends.ravel()) == 2
    is_passed[list(choice.breaks)] = False
    named = set(choice.continuations)
    return [
        (segment, segment + 1)
        for segment in np.flatnonzero(ends[:-1, 1] == ends[1:, 0]).tolist()
        if is_passed[ends[segment, 1]] or (segment, segment + 1) in named
    ]
