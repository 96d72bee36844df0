"""Tracing files as text, and what the readers make of them."""

from typing import NamedTuple

import numpy as np

from midrib.formats.importing.tracings.read_tracings import read_tracings

SIZE = (400, 400)


def swc(*rows, scale=1):
    """Each row is a type, x, y, radius and parent, and perhaps z. They are numbered from 1."""
    return "".join(
        f"{n} {kind} {x * scale:g} {y * scale:g} {sum(z) * scale:g} {r * scale:g} {parent}\n"
        for n, (kind, x, y, r, parent, *z) in enumerate(rows, 1)
    )


def root(points, *inside, attributes="", kind="polyline", point='<point x="{}" y="{}"/>'):
    line = "".join(point.format(*each) for each in points)
    geometry = f"<geometry><{kind}>{line}</{kind}></geometry>"
    return f"<root {attributes}>{geometry}{''.join(inside)}</root>"


def diameters(*values, sample="<sample>{}</sample>", attributes='domain="polyline"'):
    samples = "".join(sample.format(*np.atleast_1d(value)) for value in values)
    return f'<functions><function name="diameter" {attributes}>{samples}</function></functions>'


def rsml(*plants, metadata=""):
    scene = "".join(f'<plant label="p{n}">{plant}</plant>' for n, plant in enumerate(plants))
    return f'<rsml xmlns:po="urn:po"><metadata>{metadata}</metadata><scene>{scene}</scene></rsml>'


def tracing_in(text, notes=None, role=None):
    data = text if isinstance(text, bytes) else text.encode()
    role = role or ("rsml" if data.startswith(b"<") else "swc")
    return read_tracings({role: data}, SIZE, [] if notes is None else notes)


def graph_in(text, role=None):
    (target,) = tracing_in(text, role=role).targets
    return target.graph


class Strand(NamedTuple):
    points: list  # of (x, y), with any attachment, and without repeated points
    order: int
    labels: list  # as they follow each other


def strands_of(graph):
    strands, orders = [], {}
    for links in np.split(np.arange(len(graph.links)), np.flatnonzero(np.diff(graph.strands)) + 1):
        if len(links):
            assert np.array_equal(graph.links[links[1:], 0], graph.links[links[:-1], 1])
            path = [graph.links[links[0], 0], *graph.links[links, 1]]
            order = orders.get(path[0], -1) + 1
            orders |= dict.fromkeys(path[1:], order)
            points = list(map(tuple, graph.points[path, :2].round(1).tolist()))
            points = [p for at, p in enumerate(points) if not at or p != points[at - 1]]
            labels = list(dict.fromkeys(graph.labels[link] for link in links))
            strands.append(Strand(points, order, labels))
    return strands


def lines_of(graph):
    return [strand.points for strand in strands_of(graph)]


def orders_of(graph):
    return [strand.order for strand in strands_of(graph)]


def roots_of(graph):
    return list(map(tuple, graph.points[graph.roots, :2].round(3).tolist()))


def length_of(graph):
    starts, ends = graph.points[graph.links[~graph.is_attachment].T]
    return round(float(np.linalg.norm(ends - starts, axis=1).sum()), 3)


def forks_of(graph):
    degrees = np.bincount(graph.links.ravel(), minlength=len(graph.points))
    return sorted(map(tuple, graph.points[degrees > 2, :2].round(1).tolist()))
