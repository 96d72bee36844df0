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
    widths: Floats  # NaN where a tracing states none
    labels: list[str]  # for each point, of the link that leads to it
    is_after_gap: Mask  # for each point: the link that leads to it has no length
    fork: int | None  # the index of the point of its parent that it leaves


def root_points(network: MeasuredNetwork, aspect: float) -> Floats:
    return np.reshape([root[:3] for root in network.roots], (-1, 3)) * (1, aspect, 1)


def tree_lines(network: MeasuredNetwork, aspect: float) -> list[TreeLine]:
    """Returns a line for each strand. A tracing keeps all its points, and a mask's are thinned."""
    forks = defaultdict[int | None, list[int]](list)
    for strand in network.strands:
        forks[strand.parent].append(strand.fork or 0)
    roots, lines, kept = root_points(network, aspect), list[TreeLine](), list[Ints]()
    for index, strand in enumerate(network.strands):
        kept.append(indices := _kept_indices(strand, forks[index]))
        points, widths = np.column_stack([strand.line, strand.z])[indices], strand.widths[indices]
        if not strand.is_traced:
            points, widths = points.round(_MEASURED_DECIMALS), widths.round(_MEASURED_DECIMALS)
        points = points * (1, aspect, 1)
        if strand.parent is None:
            fork, start = None, roots[strand.root]
        else:
            fork = int(np.searchsorted(kept[strand.parent], strand.fork or 0))
            start = lines[strand.parent].points[fork]
        if not strand.is_attached:
            points[0] = start  # smoothing has moved the parent a little off the junction's pixel
        is_after_gap = strand.is_after_gap[indices]
        is_after_gap[0] = (points[0] != start).any()
        labels = [strand.labels[at] for at in indices]
        lines.append(TreeLine(points, widths, labels, is_after_gap, fork))
    return lines


def _kept_indices(strand: MeasuredStrand, forks: list[int]) -> Ints:
    if strand.is_traced:
        return np.arange(len(strand.line), dtype=np.int32)
    labels = np.array(strand.labels, object)
    label_ends = np.flatnonzero(labels[:-1] != labels[1:])
    return np.unique([*sample_indices(strand.line), *forks, *label_ends]).astype(np.int32)


def decimal_text(value: float, decimals: int) -> str:
    """Never with an exponent, which RSML forbids, nor with needless zeros."""
    return f"{value:z.{max(decimals, 1)}f}".rstrip("0").rstrip(".")
