"""Computes the cost of ribs. A rib is the line from an axis point to a crack that it explains."""

import math
from typing import NamedTuple

from midrib.skeleton.arrays import Floats, Ints
from midrib.skeleton.kernels.backbones import Limbs
from midrib.skeleton.kernels.compiler import inline, lean_kernel
from midrib.skeleton.kernels.contours import Contours
from midrib.skeleton.kernels.distances import DistanceField, crack_facing


class Ribs(NamedTuple):
    """Where ribs start and end, and the weights of their two errors."""

    starts: Floats  # each axis point's x, y, radius, and the axis's direction as a unit vector
    ends: Floats  # each crack's x and y
    length_weight: float
    direction_weight: float


@inline
def _excess(ribs: Ribs, point: int, crack: int) -> tuple[float, float]:
    """Returns how much longer a rib is than its disc's radius, and the sine of its tilt."""
    starts = ribs.starts
    dx, dy = ribs.ends[crack, 0] - starts[point, 0], ribs.ends[crack, 1] - starts[point, 1]
    length = math.sqrt(dx * dx + dy * dy)
    return length - starts[point, 2], (dx * starts[point, 3] + dy * starts[point, 4]) / length


@inline
def _rib_cost(ribs: Ribs, point: int, crack: int) -> float:
    """Sums a normal error in length and a von Mises error in direction, without constant terms."""
    excess, sine = _excess(ribs, point, crack)
    lean = 1 - math.sqrt(max(1 - sine * sine, 0.0))
    return ribs.length_weight * excess * excess + ribs.direction_weight * lean


@inline
def _offer(ribs: Ribs, sources: Ints, point: int, crack: int) -> None:
    current = sources[crack]
    if current < 0 or _excess(ribs, point, crack)[0] < _excess(ribs, current, crack)[0]:
        sources[crack] = point


@lean_kernel
def assign_cracks(field: DistanceField, pixels: Ints, ribs: Ribs, sources: Ints) -> None:
    """Assigns each crack that a disc touches to the axis point whose disc fits it best."""
    for point in range(len(pixels)):
        for side in range(4):
            _offer(ribs, sources, point, crack_facing(field, pixels[point], side))


@lean_kernel
def propagate_cracks(contours: Contours, ribs: Ribs, sources: Ints) -> None:
    """Each crack takes the point of its neighbour on the contour, if that fits it better."""
    for contour in range(len(contours.lengths)):
        first = contours.starts[contour]
        count = contours.starts[contour + 1] - first
        for direction in range(-1, 2, 2):
            point = -1
            for index in range(2 * count):  # twice round, to pass over the contour's start
                crack = first + (direction * index) % count
                if point >= 0 and point != sources[crack]:
                    _offer(ribs, sources, point, crack)
                point = sources[crack]


@lean_kernel
def add_rib_costs(
    ribs: Ribs, sources: Ints, point_nodes: Ints, weights: Floats, limbs: Limbs
) -> None:
    """Adds each rib to its node's `segment_cost`, and to each `omission_cost` up to the root."""
    for crack in range(len(sources)):
        if sources[crack] < 0 or weights[crack] == 0:
            continue
        node = point_nodes[sources[crack]]
        limbs.segment_cost[node] += weights[crack] * _rib_cost(ribs, sources[crack], crack)
        while limbs.parent[node] >= 0:
            fork = limbs.parent[node]
            limbs.omission_cost[node] += weights[crack] * _rib_cost(ribs, limbs.point[fork], crack)
            node = fork
