"""Tracings that are written as strands, and the axes that are built from them."""

from itertools import pairwise
from math import nan
from typing import NamedTuple

import numpy as np

from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.target_axis import prepare_traced_target
from midrib.skeleton.traced.drawing import draw_discs, line_discs
from midrib.skeleton.traced.segments import segments_of
from midrib.skeleton.traced.traced_graph import TracedGraph

SIZE = (200, 160)
# A soma, a dendrite that forks and rises, and an axon with no radii.
NEURON_SWC = b"""1 1 100 100 0 10 -1
2 3 100 90 0 2 1
3 3 100 60 0 2 2
4 3 100 20 30 1 3
5 3 125 60 0 1 3
6 2 100 110 0 NA 1
7 2 100 115 0 NA 6
8 2 160 115 0 NA 7
"""


class Line(NamedTuple):
    """A strand. With a `start` it leaves that earlier point; points are numbered as they come."""

    points: list  # of (x, y) or (x, y, z)
    start: int | None = None
    radius: float | list = nan
    label: str | list = ""  # or one for each link
    is_attached: bool = False


def tracing_of(*lines, somas=(), is_rooted=True):
    points, radii, links, strands, labels, attachments, roots = [], [], [], [], [], [], []
    for strand, line in enumerate(lines):
        path = list(range(len(points), len(points) + len(line.points)))
        roots += path[:1] if line.start is None and is_rooted else []
        path = path if line.start is None else [line.start, *path]
        points += [(*point, 0)[:3] for point in line.points]
        radii += np.broadcast_to(line.radius, len(line.points)).tolist()
        links += pairwise(path)
        strands += [strand] * (len(path) - 1)
        labels += np.broadcast_to(line.label, len(path) - 1).tolist()
        attachments += [line.is_attached and at == 0 for at in range(len(path) - 1)]
    return TracedGraph(
        points=np.array(points, float),
        radii=np.array(radii, float),
        links=np.array(links, np.int32).reshape(-1, 2),
        strands=np.array(strands, np.int32),
        labels=tuple(labels),
        is_attachment=np.array(attachments, bool),
        roots=np.array(roots, np.int32),
        somas=np.array(somas, np.int32),
    )


def shape_of(tracing, size=SIZE):
    return draw_discs(*line_discs(*segments_of(tracing)[:2]), size)[0]


def prepared(tracing, structure="tree", size=SIZE):
    return prepare_traced_target(shape_of(tracing, size), structure, tracing)


def measured_tracing(tracing, structure="tree", aspect=1):
    framed, _, (axis, choice, _) = prepared(tracing, structure)
    return measure_network(axis, framed.shape, choice, structure, aspect)


def neuron():
    """It has a soma, z, an attachment, a fork within one pixel, and a dendrite with no radii.

    The axon turns sharply at its fork, and crosses the first dendrite without touching it.
    """
    return tracing_of(
        Line([(100, 80), (100, 60), (100, 20, 30)], radius=[12, 2, 1], label="dendrite"),
        Line([(120, 70), (150, 40), (70, 40, -60)], 0, [1.5, 1.5, 0.5], "axon"),
        Line([(154, 37), (190, 10)], 4, 0.75, "axon", is_attached=True),
        Line([(60, 120), (20, 120)], 0),
        Line([(100.2, 60.1, 25)], 1, 0.5, "spine"),
        somas=[0],
    )
