"""The points that SWC and RSML hold of a tree's strands, each starting on its parent or root."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from midrib.formats.gt.parts.polyline import sample_indices
from midrib.skeleton.arrays import Floats, Ints, Mask
from midrib.skeleton.network.results import MeasuredNetwork, MeasuredStrand

_MEASURED_DECIMALS = 2  # of a pixel, for what is measured on a mask


class TreeLine(NamedTuple):
    """A strand. All sizes are in widths of a pixel, along y too."""

    points: Floats  # N x 3
    widths: Floats  # NaN where none was measured
    labels: list[str]  # for each point, of the link that leads to it
    is_after_gap: Mask  # for each point: the link that leads to it has no length
    fork: int | None  # the index of the point of its parent that it leaves


def root_points(network: MeasuredNetwork, aspect: float) -> Floats:
    return np.reshape([root[:3] for root in network.roots], (-1, 3)) * (1, aspect, 1)


def tree_lines(network: MeasuredNetwork, aspect: float) -> list[TreeLine]:
    """Returns a line for each strand. A tracing keeps all its points, and a mask's are thinned."""
    fork_of = _forks(network)
    forks = defaultdict[int | None, dict[int, Floats]](dict)  # with where a child starts at each
    for strand, at in zip(network.strands, fork_of, strict=True):
        if at == strand.fork:
            forks[strand.parent].setdefault(at, strand.line[0])
    roots, lines, kept = root_points(network, aspect), list[TreeLine](), list[Ints]()
    for index, strand in enumerate(network.strands):
        kept.append(indices := _kept_indices(strand, list(forks[index])))
        points, widths = np.column_stack([strand.line, strand.z])[indices], strand.widths[indices]
        if not strand.is_traced:
            # Smoothing has moved it off its junctions. Going back to them adds less length than
            # leading each child to it would.
            for at, junction in forks[index].items():
                points[np.searchsorted(indices, at), :2] = junction
            points, widths = points.round(_MEASURED_DECIMALS), widths.round(_MEASURED_DECIMALS)
        points = points * (1, aspect, 1)
        if strand.parent is None:
            fork, start = None, roots[strand.root]
        else:
            fork = int(np.searchsorted(kept[strand.parent], fork_of[index]))
            start = lines[strand.parent].points[fork]
        if not strand.is_attached:
            points[0] = start
        is_after_gap = strand.is_after_gap[indices]
        is_after_gap[0] = (points[0] != start).any()
        labels = [strand.labels[at] for at in indices]
        lines.append(TreeLine(points, widths, labels, is_after_gap, fork))
    return lines


def _forks(network: MeasuredNetwork) -> list[int]:
    """On a mask one junction can span a few points of the parent. Its children leave the last."""
    nodes = {branch.strand: branch.nodes[0] for branch in reversed(network.branches)}
    junctions = [(strand.parent, nodes[index]) for index, strand in enumerate(network.strands)]
    last = defaultdict[tuple[int | None, int], int](int)
    for junction, strand in zip(junctions, network.strands, strict=True):
        last[junction] = max(last[junction], strand.fork or 0)
    return [last[junction] for junction in junctions]


def _kept_indices(strand: MeasuredStrand, forks: list[int]) -> Ints:
    if strand.is_traced:
        return np.arange(len(strand.line), dtype=np.int32)
    labels = np.array(strand.labels, object)
    label_ends = np.flatnonzero(labels[:-1] != labels[1:])
    # A point right beside a junction would make a kink there.
    samples = np.setdiff1d(sample_indices(strand.line), np.add.outer(forks, [-2, -1, 1, 2]))
    return np.unique([0, *samples, *forks, *label_ends, len(labels) - 1]).astype(np.int32)


def decimal_text(value: float, decimals: int) -> str:
    """Never with an exponent, which RSML forbids, nor with needless zeros."""
    return f"{value:z.{max(decimals, 1)}f}".rstrip("0").rstrip(".")
