"""Prunes the axis as a graph. The nodes with ids below `tip_count` are the tips."""

import heapq

import numpy as np
from numpy.typing import NDArray

from midrib.skeleton.arrays import Ints, Mask
from midrib.skeleton.kernels.compiler import inline, kernel, lean_kernel
from midrib.skeleton.kernels.coverage import DiscRuns, half_width

CoverageCounts = NDArray[np.uint16]


@kernel
def _incidence(ends: Ints, node_count: int) -> tuple[Ints, Ints]:
    """Returns each node's degree and the XOR of its segments, which at a leaf is its segment."""
    degree, links = np.zeros(node_count, np.int32), np.zeros(node_count, np.int32)
    for segment in range(len(ends)):
        for which in range(2):
            degree[ends[segment, which]] += 1
            links[ends[segment, which]] ^= segment
    return degree, links


@inline
def other_end(ends: Ints, segment: int, node: int) -> int:
    other: int = ends[segment, 0] + ends[segment, 1] - node
    return other


@kernel
def strip_tips(ends: Ints, node_count: int, kept: Mask) -> Ints:
    """Strip the axis from every tip that is not kept.

    Returns for each segment the node that it was stripped towards, or -1 if it stays.
    """
    degree, links = _incidence(ends, node_count)
    towards = np.full(len(ends), -1, np.int32)
    for tip in range(len(kept)):
        node = tip
        while degree[node] == 1 and not (node < len(kept) and kept[node]):
            segment = links[node]
            degree[node] = 0
            node = towards[segment] = other_end(ends, segment, node)
            degree[node] -= 1
            links[node] ^= segment
    return towards


@inline
def _add_to_row(row: CoverageCounts, change: int) -> int:
    uncovered = 0
    for index in range(len(row)):
        value = np.uint16(row[index] + change)
        row[index] = value
        uncovered += value == 0
    return uncovered


@lean_kernel
def _cover(
    counts: CoverageCounts, disc_runs: DiscRuns, segment: int, disc: Ints, change: int
) -> int:
    """Change the counts under a segment, except in `disc`. Returns how many are now zero."""
    uncovered = 0
    for run in range(disc_runs.offsets[segment], disc_runs.offsets[segment + 1]):
        y, left, right = disc_runs.runs[run, 0], disc_runs.runs[run, 1], disc_runs.runs[run, 2]
        half = half_width(disc[2], y - disc[1])
        if half < 0 or not left <= disc[0] <= right:
            uncovered += _add_to_row(counts[y, left : right + 1], change)
        else:
            uncovered += _add_to_row(counts[y, left : disc[0] - half], change)
            uncovered += _add_to_row(counts[y, disc[0] + half + 1 : right + 1], change)
    return uncovered


@kernel
def count_discs(
    counts: CoverageCounts, disc_runs: DiscRuns, ends: Ints, discs: Ints, tip_count: int
) -> None:
    """Counts for each pixel the separate stretches of the axis whose discs cover it.

    That is the number of segments that cover it, less one for each node at which two of them meet.
    So a segment adds only what lies outside the disc of its inner node, and can be removed from
    either end.
    """
    towards = strip_tips(ends, len(discs), np.zeros(tip_count, np.bool_))
    counted = np.zeros(len(discs), np.bool_)
    no_disc = np.zeros(3, np.int32)
    for segment, inner in enumerate(towards):
        _cover(counts, disc_runs, segment, no_disc if inner < 0 else discs[inner], 1)
        for which in range(2):
            counted[ends[segment, which]] |= ends[segment, which] != inner
    for root in range(len(discs)):
        if not counted[root]:
            x, y, depth = discs[root, 0], discs[root, 1], discs[root, 2]
            reach = half_width(depth, 0)
            for dy in range(-reach, reach + 1):
                _add_to_row(
                    counts[y + dy, x - half_width(depth, dy) : x + half_width(depth, dy) + 1], 1
                )


@inline
def _end_branch(ends: Ints, degree: Ints, links: Ints, tip: int, branch: Ints) -> int:
    """Fills `branch` with each segment and its inner node, up to a fork. Returns their number."""
    node, segment, parts = tip, links[tip], 0
    while True:
        node = other_end(ends, segment, node)
        branch[parts, 0], branch[parts, 1] = segment, node
        parts += 1
        if degree[node] != 2:
            return parts
        segment ^= links[node]


@kernel
def prune_in_order(
    counts: CoverageCounts, disc_runs: DiscRuns, ends: Ints, discs: Ints, steps: Ints, order: Ints
) -> Ints:
    """Removes the tips in `order`, and returns a row for each.

    The row holds the area that is uncovered, the branch's number of pixels, and its fork's depth.
    """
    degree, links = _incidence(ends, len(discs))
    removed = np.zeros((len(order), 3), np.int32)
    branch = np.empty((len(ends), 2), np.int32)
    for index, tip in enumerate(order):
        parts = _end_branch(ends, degree, links, tip, branch)
        for part in range(parts):
            removed[index, 0] += _cover(
                counts, disc_runs, branch[part, 0], discs[branch[part, 1]], -1
            )
            removed[index, 1] += steps[branch[part, 0]]
        segment, fork = branch[parts - 1, 0], branch[parts - 1, 1]
        degree[fork] -= 1
        links[fork] ^= segment
        removed[index, 2] = discs[fork, 2]
    return removed


@kernel
def prune_greedily(
    counts: CoverageCounts,
    disc_runs: DiscRuns,
    ends: Ints,
    discs: Ints,
    steps: Ints,
    tip_count: int,
) -> Ints:
    """Repeatedly removes the end branch whose removal uncovers the least area.

    Returns a row for each branch: its tip, that area and its number of pixels. A removal never
    makes another cheaper, so a branch's cost is updated only when it reaches the front of the
    queue.
    """
    degree, links = _incidence(ends, len(discs))
    queue = [(0, 0, tip) for tip in range(tip_count)]
    removed, count = np.empty((tip_count, 3), np.int32), 0
    branch = np.empty((len(ends), 2), np.int32)
    while queue:
        tip = heapq.heappop(queue)[2]
        parts = _end_branch(ends, degree, links, tip, branch)
        segment, node = branch[parts - 1, 0], branch[parts - 1, 1]
        if degree[node] == 1:
            continue  # the last two tips of a component
        area = length = 0
        for part in range(parts):
            area += _cover(counts, disc_runs, branch[part, 0], discs[branch[part, 1]], -1)
            length += steps[branch[part, 0]]
        if queue and (area, length, tip) > queue[0]:
            for part in range(parts):
                _cover(counts, disc_runs, branch[part, 0], discs[branch[part, 1]], 1)
            heapq.heappush(queue, (area, length, tip))
        else:
            degree[node] -= 1
            links[node] ^= segment
            removed[count, 0], removed[count, 1], removed[count, 2] = tip, area, length
            count += 1
    return removed[:count]
