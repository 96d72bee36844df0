"""Judges whether four arms are two strands that cross, or two forks that lie close together.

Opposite walls of a mesh are often parallel, so directions alone do not tell. The two arms of a
strand also lie on one gentle arc, where two walls are offset sideways by the wall between them.
"""

from functools import cache
from math import acos, degrees, hypot, sqrt
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.crossing_candidates import (
    MAX_CROSSING_COST,
    CrossingCandidate,
    cheapest_at_each_junction,
    ways_to_pair_arms,
)
from midrib.skeleton.network.graph import Graph, HalfEdge, continuation_cost, points_of

# What a strand is allowed in a mesh. `benchmarks/crossings.py` says how these were chosen.
_TURN, _TURN_PER_RADIUS = 16, 0.4  # degrees; the second for each radius of its arms' length
_OFFSET_PIXELS, _OFFSET_RADII, _OFFSET_PER_LENGTH = 1, 0.15, 0.03
_WIDTH_STEP = 0.45  # the difference of its arms' radii, over their sum plus 1

# A retina has 0.2 loops for each fork, and a mesh up to 0.5. Where loops are few, four arms seldom
# meet by chance, so a strand may fit this many times worse.
_LOOPS_PER_FORK, _LENIENCE = (0.22, 0.32), (2.5, 1)
_MAX_TURN = 45

_SMOOTH_COST = 0.12  # An arm runs on through a junction if that costs less: a turn of 28°.
_MAX_LENGTH_RADII = 40
_MAX_JUNCTIONS = 6
_KINK = 1.5  # px; an arm is straight while it stays this near its chord


class _Arm(NamedTuple):
    """A line through the first straight stretch that is clear of the junction."""

    centre: Floats
    direction: Floats  # away from the junction
    span: int  # the points that the line was fitted to
    radius: float
    length: int  # how far the arm runs on smoothly


def fitted_candidates(graph: Graph) -> list[CrossingCandidate]:
    """Returns a network's candidates, each of which costs as much as its worse strand misfits."""
    arm, lenience = cache(_arm), _lenience_at_nodes(graph)

    def fitted(way: CrossingCandidate) -> CrossingCandidate:
        allowed = lenience[way.nodes[0]]
        misfit = max(_misfit(arm(one), arm(other), allowed) for one, other in way.pairs)
        return way._replace(cost=misfit * MAX_CROSSING_COST)

    return cheapest_at_each_junction(map(fitted, ways_to_pair_arms(graph)))


def _lenience_at_nodes(graph: Graph) -> list[float]:
    """Goes by the loops of each node's component."""
    count = len(graph.axis_nodes)
    ends = np.array([(branch.start, branch.end) for branch in graph.branches], int).reshape(-1, 2)
    links = coo_array((np.ones(len(ends)), tuple(ends.T)), (count, count))
    components = connected_components(links, directed=False)[1]
    arms = np.bincount(ends.ravel(), minlength=count)
    loops = np.bincount(components, arms / 2 - 1) + 1
    forks = np.bincount(components, np.maximum(arms - 2, 0))
    lenience = np.interp(loops / np.maximum(forks, 1), _LOOPS_PER_FORK, _LENIENCE)
    return list(lenience[components].tolist())


def _misfit(one: _Arm, other: _Arm, lenience: float) -> float:
    """Under 1, the two arms are one strand."""
    turn = degrees(acos(np.clip(-one.direction @ other.direction, -1, 1)))
    # On any arc, the chord between two points is parallel to the mean of their tangents.
    x, y = other.span * other.direction - one.span * one.direction
    dx, dy = other.centre - one.centre
    offset = abs(dx * y - dy * x) / (hypot(x, y) or 1)
    # Long arms may fit less well, because two forks are then seldom so close by chance.
    radius = (one.radius + other.radius) / 2
    length = min(sqrt(one.length * other.length), _MAX_LENGTH_RADII * (radius + 1))
    most_turn = lenience * (_TURN + _TURN_PER_RADIUS * length / (radius + 1))
    most_offset = lenience * (_OFFSET_PIXELS + _OFFSET_RADII * radius + _OFFSET_PER_LENGTH * length)
    step = abs(one.radius - other.radius) / (2 * radius + 1)
    return hypot(turn / min(most_turn, _MAX_TURN), offset / most_offset, step / _WIDTH_STEP)


def _arm(half_edge: HalfEdge) -> _Arm:
    axis = half_edge.graph.axis
    disc = sqrt(axis.depths[half_edge.points[0]])
    points = points_of(run := _smooth_run(half_edge, least=disc + 3))
    length, points = len(points) - 1, points[: int(5 * disc) + 16]
    line = axis.points[points].astype(np.float64)
    # The axis bends inside the disc of a junction, and before the next one.
    first = min(int((np.hypot(*(line - line[0]).T) < disc).sum()), len(line) // 2)
    last = first + int(3 * disc) + 12
    if run[-1].successors:
        last = min(last, max(length - int(disc / 2), first + 3))
    clear = _up_to_kink(line[first : last + 1])
    slope = (np.arange(len(clear)) - (len(clear) - 1) / 2) @ clear
    radius = float(np.median(np.sqrt(axis.depths[points[first : first + len(clear)]])))
    return _Arm(clear.mean(axis=0), slope / (hypot(*slope) or 1), len(clear), radius, length)


def _up_to_kink(line: Floats) -> Floats:
    while len(line) > 4:
        x, y = line[-1] - line[0]
        aside = np.abs((line - line[0]) @ (y, -x))
        if aside.max() <= _KINK * hypot(x, y):
            break
        line = line[: max(int(aside.argmax()) + 1, 4)]
    return line


def _smooth_run(half_edge: HalfEdge, least: float) -> list[HalfEdge]:
    """Follows an arm until it turns at a junction, but for at least that length."""
    run = [half_edge]
    while len(run) <= _MAX_JUNCTIONS and (successors := run[-1].successors):
        costs = [continuation_cost(run[-1].reverse, successor) for successor in successors]
        if min(costs) > _SMOOTH_COST and sum(passed.length for passed in run) >= least:
            break
        run.append(successors[costs.index(min(costs))])
    return run
