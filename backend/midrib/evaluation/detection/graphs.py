"""Turns a detector's thin but broken lines into skeletons that are connected and have no spurs."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage, sparse
from skimage.graph import route_through_array

from midrib.formats.predictions.skeleton_maps import Detection
from midrib.limits import MAX_TARGET_PIXELS, MAX_TARGETS
from midrib.skeleton.arrays import Ints, Mask
from midrib.skeleton.axis.from_skeleton import axis_of_skeleton
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.pruned_skeleton import Skeleton

# These are shares of the picture's diagonal.
_MAX_GAP = 0.3
_MAX_BRIDGE_COST = 0.12  # a pixel costs about 1 where the map is empty, and 0 where it is sure
_MIN_OBJECT = 0.15  # in length
_MAX_SPUR_LENGTH = 0.02
_MAX_SMALL_LOOP = 0.025  # a smaller loop is a line that split for a moment
_SMOOTHING = 0.004
_NOMINAL_RADIUS = 0.01

_MIN_SHARE_OF_LARGEST = 0.3  # A separate part that is smaller than this is clutter.
_MAX_PIECES = 500
_ROUTING_CELLS = 256  # cells a side; a longer bridge is routed on a coarser grid, for speed


class DetectedTarget(NamedTuple):
    """One object that a detector has found."""

    shape: Mask
    skeleton: Skeleton


def connect(lines: Mask, detection: Detection) -> Mask:
    """Bridges gaps along the map, wherever a bridge is shorter than what it leads to."""
    diagonal = float(np.hypot(*lines.shape))
    pieces, sizes = largest_pieces(lines)
    if not len(sizes):
        return lines
    strength = ndimage.gaussian_filter(detection.astype(np.float32), 1)
    costs = 1.05 - strength / strength.max()
    routes = bridge_routes(pieces, costs, _MAX_GAP * diagonal)
    bridge_costs = np.zeros((len(sizes), len(sizes)))
    for pair, route in routes.items():
        bridge_costs[pair] = costs[*route.T].sum()
    bridge_costs[bridge_costs > _MAX_BRIDGE_COST * diagonal] = 0  # which stands for no bridge
    kept, bridges = _select_bridges(sizes, bridge_costs, _MIN_OBJECT * diagonal)
    joined: Mask = np.isin(pieces, np.add(kept, 1))
    for pair in bridges:
        joined[*routes[pair].T] = True
    return fill_small_loops(_smoothed(joined, _SMOOTHING * diagonal), _MAX_SMALL_LOOP * diagonal)


def as_targets(lines: Mask, shape: Mask | None = None) -> list[DetectedTarget]:
    """Returns a target for each component, largest first, or a single one if the shape is known.

    Without a shape, each target gets a nominal radius.
    """
    diagonal = float(np.hypot(*lines.shape))
    if shape is not None:
        return [_target(lines, shape)] if lines.any() else []
    targets = []
    for part in components(lines):
        body = ndimage.distance_transform_edt(~part) <= max(_NOMINAL_RADIUS * diagonal, 1)
        targets.append(_target(part, body))
    return targets


def components(mask: Mask, limit: int = MAX_TARGETS) -> list[Mask]:
    """Returns the largest components first, up to the limit on an item's targets."""
    pieces, sizes = largest_pieces(mask)
    limit = min(limit, MAX_TARGET_PIXELS // mask.size)
    return [pieces == label for label in range(1, min(len(sizes), limit) + 1)]


def without_spurs(axis: Axis, kept: Iterable[int], longest: float | None = None) -> Skeleton:
    tips = {axis.tip_point(tip): tip for tip in kept}
    if longest is None:
        longest = _MAX_SPUR_LENGTH * float(np.hypot(axis.width, axis.height))
    while True:
        skeleton = Skeleton(axis, tips.values())
        junctions, spurs = set(skeleton.junctions), {}
        for branch in sorted(skeleton.branches, key=lambda branch: -len(branch.points)):
            ends = [(x, y) for x, y in branch.points[[0, -1]].tolist()]
            for tip, fork in (ends, ends[::-1]):
                if tip in tips and fork in junctions and len(branch.points) < longest:
                    spurs[fork] = tip  # only the shortest, so that a forked end keeps its length
        if not spurs:
            return skeleton
        for point in spurs.values():
            del tips[point]


def _target(lines: Mask, shape: Mask) -> DetectedTarget:
    axis = axis_of_skeleton(shape, lines)
    return DetectedTarget(shape, without_spurs(axis, range(axis.tip_count)))


def largest_pieces(mask: Mask) -> tuple[Ints, Ints]:
    """Labels the pieces from 1 in order of size. Returns the labels and the sizes."""
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    sizes = np.bincount(labels[mask], minlength=count + 1)[1:]
    order = np.argsort(-sizes, kind="stable")[:_MAX_PIECES]
    ranks = np.zeros(count + 1, np.int32)
    ranks[order + 1] = np.arange(1, len(order) + 1)
    return ranks[labels], sizes[order].astype(np.int32)


def bridge_routes(pieces: Ints, costs: Detection, widest: float) -> dict[tuple[int, int], Ints]:
    """Returns the cheapest path between each two neighbouring pieces, which count from 0."""
    return {pair: _route(costs, *ends) for pair, ends in _gaps(pieces, widest).items()}


def _gaps(pieces: Ints, widest: float) -> dict[tuple[int, int], tuple[Ints, Ints]]:
    """Returns the nearest pixels of each two neighbouring pieces.

    The pieces are numbered from 0.
    """
    nearest = ndimage.distance_transform_edt(pieces == 0, None, False, True)
    owners, nearest = pieces[*nearest] - 1, np.moveaxis(nearest, 0, 2)
    found = []
    for here, there in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        border = owners[here] != owners[there]
        found.append(np.hstack([nearest[here][border], nearest[there][border]]))
    ends = np.unique(np.vstack(found), axis=0)
    widths = np.hypot(*(ends[:, :2] - ends[:, 2:]).T)
    gaps = {}
    for gap in ends[np.argsort(-widths, kind="stable")][np.count_nonzero(widths > widest) :]:
        first, second = sorted((int(pieces[*gap[:2]]) - 1, int(pieces[*gap[2:]]) - 1))
        gaps[first, second] = gap[:2], gap[2:]
    return gaps


def _route(costs: Detection, start: Ints, end: Ints) -> Ints:
    """Returns the pixels of the cheapest path, in no order."""
    margin = int(np.abs(start - end).max()) // 2 + 1
    low, high = np.maximum(np.minimum(start, end) - margin, 0), np.maximum(start, end) + margin
    window = costs[low[0] : high[0] + 1, low[1] : high[1] + 1]
    step = max(window.shape) // _ROUTING_CELLS + 1
    cells, _ = route_through_array(
        window[::step, ::step], *((np.array([start, end]) - low) // step)
    )
    corners = np.vstack([start, low + step * np.array(cells), end])
    between = np.linspace(corners[:-1], corners[1:], step + 1).reshape(-1, 2)
    return np.unique(np.rint(between).astype(np.int32), axis=0)


def _select_bridges(
    sizes: Ints, bridge_costs: Detection, min_length: float
) -> tuple[list[int], list[tuple[int, int]]]:
    """Chooses the pieces to keep and the bridges to build, on their minimum spanning tree."""
    forest = sparse.csgraph.minimum_spanning_tree(bridge_costs)
    worth, children, roots = sizes.astype(float), defaultdict(list), []
    seen = set[int]()
    for largest in range(len(sizes)):
        if largest in seen:
            continue
        order, parents = sparse.csgraph.breadth_first_order(forest, largest, directed=False)
        seen.update(order.tolist())
        roots.append(largest)
        for piece in order[:0:-1].tolist():
            parent = int(parents[piece])
            if (gain := worth[piece] - bridge_costs[min(piece, parent), max(piece, parent)]) > 0:
                worth[parent] += gain
                children[parent].append(piece)
    min_length = min(max(min_length, _MIN_SHARE_OF_LARGEST * worth.max()), worth.max())
    kept, bridges = [root for root in roots if worth[root] >= min_length], []
    for parent in kept:
        kept += children[parent]
        bridges += [(min(piece, parent), max(piece, parent)) for piece in children[parent]]
    return kept, bridges


def _smoothed(lines: Mask, deviation: float) -> Mask:
    """Thickens the lines and removes zigzags, so that thinning them again gives smooth lines."""
    blurred = cv2.GaussianBlur(lines.astype(np.float32), (0, 0), deviation)
    smooth: Mask = lines | (blurred > 0.15 / max(deviation, 0.4))
    return smooth


def fill_small_loops(lines: Mask, widest: float) -> Mask:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        (~lines).astype(np.uint8), connectivity=4
    )
    is_small = stats[:, cv2.CC_STAT_AREA] < widest**2
    filled: Mask = lines | is_small[np.asarray(labels, np.int32)]
    return filled
