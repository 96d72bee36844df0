"""Computes what each limb adds to the description length of a shape (Feldman and Singh, 2006)."""

import math

import numpy as np

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.medial import FramedShape
from midrib.skeleton.kernels.backbones import Limbs
from midrib.skeleton.kernels.contours import ARC_UNIT
from midrib.skeleton.kernels.neighbours import DX, DY
from midrib.skeleton.kernels.ribs import Ribs, add_rib_costs, assign_cracks, propagate_cracks
from midrib.skeleton.pruning.shape_analysis import ShapeAnalysis

# No values are published, so these were chosen on Kimia216 and Tetrapod120. A shape's size is the
# square root of its area, which makes them hold at any scale.
_POINTS_PER_SIZE = 50  # boundary points along a stretch of that length
_LENGTH_SPREAD = 0.015  # of a rib's length, in sizes
_PIXEL_SPREAD = 1.0  # what the grid adds to that
_DIRECTION_WEIGHT = 1.0  # this and the next are von Mises concentrations
_TURN_WEIGHT = 4.0
_REACH = 0.05  # a direction is read this far to either side, in sizes
_MIN_REACH = 3  # pixels
_FORK_REACH = 3  # in radii, since the axis swerves inside a fork's disc
# A rib's cost is computed at every fork between it and the root. Above this total, only a sample of
# the ribs is used.
_MAX_RIBS = 20_000_000


def limb_costs(analysis: ShapeAnalysis) -> Limbs:
    """Returns the costs in nats."""
    axis, inward = analysis.axis, analysis.tree.inward
    nodes = np.array(list(inward), np.intp)
    segments, forks = np.array(list(inward.values()), np.intp).reshape(-1, 2).T
    count, lengths, end_points = len(axis.nodes), np.diff(axis.offsets), _end_points(axis)
    limbs = Limbs(np.full(count, -1, np.int32), _node_points(axis), *np.zeros((3, count)))
    limbs.parent[nodes] = forks

    reach = max(round(_REACH * math.sqrt(axis.area)), _MIN_REACH)
    directions, turning = _directions(axis, reach)
    limbs.segment_cost[nodes] = _TURN_WEIGHT * turning[segments]
    outer = (axis.ends[segments, 1] == nodes).astype(np.intp)
    arms, back = _arms(axis, reach), np.zeros((count, 2))
    back[nodes] = arms[segments, outer]
    before, after = back[forks], arms[segments, 1 - outer]
    turns = np.hypot(*before.T) * np.hypot(*after.T) + (before * after).sum(axis=1)
    limbs.turn_cost[nodes] = _TURN_WEIGHT * turns

    # A segment's points go with its outer node. All copies of a node's point are that node's.
    point_nodes = axis.ends[:, 0].copy()
    point_nodes[segments] = nodes
    point_nodes = np.repeat(point_nodes, lengths)
    point_nodes[end_points] = axis.ends
    directions[end_points] = directions[limbs.point[axis.ends]]
    _add_ribs(analysis, directions, point_nodes, limbs)
    return limbs


def _add_ribs(analysis: ShapeAnalysis, directions: Floats, point_nodes: Ints, limbs: Limbs) -> None:
    axis, framed, size = analysis.axis, analysis.framed, math.sqrt(analysis.axis.area)
    radii = np.sqrt(axis.depths) - 0.5  # to a crack, and not to the pixel behind it
    ribs = Ribs(
        np.column_stack([axis.points, radii, directions]),
        _crack_middles(framed),
        0.5 / ((_LENGTH_SPREAD * size) ** 2 + _PIXEL_SPREAD**2),
        _DIRECTION_WEIGHT,
    )
    sources = np.full(len(ribs.ends), -1, np.int32)
    assign_cracks(framed.field, framed.frame.pixels(axis.points), ribs, sources)
    propagate_cracks(framed.field.contours, ribs, sources)
    weights = _sampled(_crack_lengths(framed) * (_POINTS_PER_SIZE / size), analysis.tree.inward)
    add_rib_costs(ribs, sources, point_nodes, weights, limbs)


def _end_points(axis: Axis) -> Ints:
    return np.column_stack([axis.offsets[:-1], axis.offsets[1:] - 1])


def _node_points(axis: Axis) -> Ints:
    """Returns each node's point on its largest segment, which gives the axis's direction there."""
    bulks = np.add.reduceat(np.sqrt(axis.depths), axis.offsets[:-1])
    largest_first = np.argsort(-bulks, kind="stable")
    firsts = np.unique(axis.ends[largest_first], return_index=True)[1]
    return _end_points(axis)[largest_first].ravel()[firsts]


def _directions(axis: Axis, reach: int) -> tuple[Floats, Floats]:
    """Returns a unit vector at each point, and each segment's turning: 1 - cosine per `reach`."""
    lengths, index = np.diff(axis.offsets), np.arange(len(axis.points))
    behind = np.maximum(index - reach, np.repeat(axis.offsets[:-1], lengths))
    ahead = np.minimum(index + reach, np.repeat(axis.offsets[1:] - 1, lengths))
    dx, dy = (axis.points.take(ahead, axis=0) - axis.points.take(behind, axis=0)).T
    chords = np.maximum(np.sqrt(dx * dx + dy * dy), 1)
    dx, dy = dx / chords, dy / chords
    turns = 1 - dx * dx[ahead] - dy * dy[ahead]
    return np.column_stack([dx, dy]), np.add.reduceat(turns, axis.offsets[:-1]) / reach


def _arms(axis: Axis, reach: int) -> Floats:
    """Returns the direction into each segment from both nodes.

    A short segment gets a short vector.
    """
    end_points = _end_points(axis)
    wanted = np.maximum(_FORK_REACH * np.sqrt(axis.depths[end_points]), reach).astype(np.intp)
    steps = np.minimum(wanted, np.diff(end_points))
    chords = axis.points[end_points + steps * [1, -1]] - axis.points[end_points]
    arms: Floats = chords / np.maximum(np.linalg.norm(chords, axis=2, keepdims=True), reach)
    return arms


def _crack_middles(framed: FramedShape) -> Floats:
    contours = framed.field.contours
    outwards = np.column_stack([DX[::2], DY[::2]]) / 2
    return framed.frame.points(contours.pixel) + outwards.take(contours.side, axis=0)


def _crack_lengths(framed: FramedShape) -> Floats:
    contours = framed.field.contours
    following = np.roll(contours.arc, -1)
    following[contours.starts[1:] - 1] = contours.lengths
    return (following - contours.arc) / ARC_UNIT


def _sampled(weights: Floats, inward: dict[int, tuple[int, int]]) -> Floats:
    """Keeps evenly spaced cracks, and gives them the weight of the cracks between them."""
    levels: dict[int, int] = {}
    for node, (_, fork) in inward.items():
        levels[node] = levels.get(fork, 0) + 1
    stride = 1 + len(weights) * max(levels.values(), default=0) // _MAX_RIBS
    sampled = np.zeros_like(weights)
    sampled[::stride] = stride * weights[::stride]
    return sampled
