"""Draws networks whose branches and crossings are known."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter
from scipy.spatial import Voronoi

from midrib.skeleton.arrays import Floats, Mask

_FINENESS = 4  # Strokes are drawn this many times as large, and then reduced.
_ALONG = np.linspace(0, 1, 41)[:, None]


class Stroke(NamedTuple):
    line: Floats
    width: float


class Drawing(NamedTuple):
    shape: Mask
    branches: int  # if no strands cross
    crossings: list[Floats]


def draw(strokes: list[Stroke], rng: Generator, roughness: float = 0) -> tuple[Mask, Floats]:
    """Returns the mask, and the shift that brought the strokes into it.

    `roughness` is the standard deviation of an edge's position, in pixels.
    """
    points = np.concatenate([stroke.line for stroke in strokes])
    shift = 20 + rng.random(2) - points.min(axis=0)
    size = (points.max(axis=0) + shift + 20).astype(int)
    fine = np.zeros(size[::-1] * _FINENESS, np.uint8)
    for line, width in strokes:
        corners = np.rint((line + shift) * _FINENESS).astype(np.int32)
        cv2.polylines(fine, [corners], False, (255,), round(width * _FINENESS) - 1)
    cover = cv2.resize(fine, tuple(size), interpolation=cv2.INTER_AREA) / 255
    if roughness:
        noise = gaussian_filter(rng.normal(size=cover.shape), 1.2)
        # A blur of 1 px gives an edge the slope 0.4.
        cover = gaussian_filter(cover, 1) + (0.4 * roughness * noise / noise.std()).clip(-0.3, 0.3)
    return cover > 0.5, shift


def _direction(angle: float) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])


def _bowed(start: Floats, end: Floats, bow: float) -> Floats:
    """A curve whose middle lies beside the straight line, by the share `bow` of its length."""
    x, y = end - start
    aside: Floats = 4 * bow * _ALONG * (1 - _ALONG) * np.array([-y, x])
    return start + _ALONG * (end - start) + aside


Walls = list[tuple[Floats, Floats]]


def _cells(rng: Generator, jitter: float, count: int = 6) -> Walls:
    places = [(i, j) for i in range(-3, count + 3) for j in range(-3, count + 3)]
    centres = np.array([(i + j % 2 / 2, j * 0.75**0.5) for i, j in places])
    cells = Voronoi(centres + rng.normal(0, jitter, centres.shape))
    inner = {n for n, place in enumerate(places) if min(place) >= 0 and max(place) < count}
    return [
        (cells.vertices[a], cells.vertices[b])
        for (a, b), sides in zip(cells.ridge_vertices, cells.ridge_points, strict=True)
        if inner.intersection(sides)
    ]


def _broken_cells(rng: Generator) -> Walls:
    """A tenth of the walls end halfway."""
    return [
        (start, (start + end) / 2 if rng.random() < 0.1 and np.hypot(*(end - start)) > 0.6 else end)
        for start, end in _cells(rng, 0.125)
    ]


def _lattice(rng: Generator) -> Walls:
    """Four walls meet at each junction, at 60 to 90 degrees."""
    across, down = np.array([1.0, 0]), _direction(np.radians(rng.uniform(60, 90)))
    return [
        (i * across + j * down, (i + di) * across + (j + dj) * down)
        for di, dj in ((1, 0), (0, 1))
        for i in range(7 - di)
        for j in range(7 - dj)
    ]


def _bricks(rng: Generator) -> Walls:
    rows, step = 7, rng.uniform(0.35, 0.75)
    joints = [[1.5 * n + step * (row % 2) for n in range(5)] for row in range(rows)]
    walls = [((x, row), (x, row + 1)) for row in range(rows) for x in joints[row]]
    for row in range(rows + 1):
        xs = sorted(x for beside in joints[max(row - 1, 0) : row + 1] for x in beside)
        walls += [((a, row), (b, row)) for a, b in pairwise(xs)]
    return [(np.array(start, float), np.array(end, float)) for start, end in walls]


def _forks(rng: Generator) -> Walls:
    """A trunk with side branches to the left and right, each of which forks."""
    walls, start = [], np.zeros(2)
    for number in range(14):
        walls.append((start, start := start + np.array([rng.uniform(0.5, 0.9), 0])))
        angle = (-1) ** number * rng.uniform(0.9, 1.2)
        fork = start + 1.3 * _direction(angle)
        walls.append((start, fork))
        walls += [(fork, fork + 0.75 * _direction(angle + turn)) for turn in (-0.5, 0.5)]
    return [*walls, (start, start + np.array([1, 0]))]


class MeshKind(NamedTuple):
    walls: Callable[[Generator], Walls]
    bow: float = 0
    roughness: float = 0


MESHES = {
    "honeycombs": MeshKind(lambda rng: _cells(rng, 0)),
    "uneven cells": MeshKind(lambda rng: _cells(rng, 0.125)),
    "irregular cells": MeshKind(lambda rng: _cells(rng, 0.25)),
    "random cells": MeshKind(lambda rng: _cells(rng, 0.5)),
    "curved walls": MeshKind(lambda rng: _cells(rng, 0.125), bow=0.12),
    "rough walls": MeshKind(lambda rng: _cells(rng, 0.125), roughness=0.4),
    "broken walls": MeshKind(_broken_cells),
    "brick walls": MeshKind(_bricks),
    "forking trees": MeshKind(_forks, bow=0.04),
    "lattices": MeshKind(_lattice),
}


def _mesh_strokes(
    kind: MeshKind, rng: Generator, width: float, pitch: float
) -> tuple[list[Stroke], int]:
    walls, (x, y) = kind.walls(rng), _direction(rng.uniform(0, np.pi))
    turn = pitch * np.array([[x, y], [-y, x]])
    strokes = [
        Stroke(_bowed(start @ turn, end @ turn, rng.uniform(-1, 1) * kind.bow), width)
        for start, end in walls
    ]
    degrees = Counter(tuple(end) for wall in walls for end in wall)
    return strokes, len(walls) - list(degrees.values()).count(2)


def mesh(kind: str, width: float, seed: int) -> Drawing:
    """A network in which no strands cross. A cell is 3 to 6 walls wide, and at least 24 px."""
    rng = np.random.default_rng([seed, round(width)])
    pitch = max(width, 8) * rng.uniform(3, 6)
    strokes, branches = _mesh_strokes(MESHES[kind], rng, width, pitch)
    return Drawing(draw(strokes, rng, MESHES[kind].roughness)[0], branches, [])


class CrossingKind(NamedTuple):
    has_equal_widths: bool = True
    bow: float = 0
    roughness: float = 0
    has_forks: bool = False


CROSSINGS = {
    "straight": CrossingKind(),
    "unequal widths": CrossingKind(has_equal_widths=False),
    "curved": CrossingKind(has_equal_widths=False, bow=0.1),
    "rough": CrossingKind(has_equal_widths=False, bow=0.04, roughness=0.4),
    "among forks": CrossingKind(has_equal_widths=False, bow=0.04, has_forks=True),
}


def crossings(kind: str, degrees: float, seed: int) -> Drawing:
    """Four crossings at that angle, of strands that are 3 to 17 px wide."""
    rng, style = np.random.default_rng([seed, round(degrees)]), CROSSINGS[kind]
    strokes, centres = [], [np.array([x, y], float) for x in (0, 270) for y in (0, 270)]
    for centre in centres:
        widths, angle = rng.uniform(3, 17, 2), rng.uniform(0, np.pi)
        for side, width in enumerate(widths[[0, 0]] if style.has_equal_widths else widths):
            heading = angle + side * np.radians(degrees)
            reach = 115 * _direction(heading)
            line = _bowed(-reach, reach, rng.uniform(-1, 1) * style.bow)
            strokes.append(Stroke(line := line + centre - line[20], width))
            for end, sign in ((1, 1), (-1, -1)) if style.has_forks else ():
                # It leaves on the side where the other strand is farther away.
                start, away = line[20 + end * rng.integers(4, 12)], (2 * side - 1) * 0.9
                twig = start + sign * 40 * _ALONG * _direction(heading + away * degrees**-0.5 * 5)
                strokes.append(Stroke(twig, max(3, 0.6 * width)))
    shape, shift = draw(strokes, rng, style.roughness)
    return Drawing(shape, 0, [centre + shift for centre in centres])


def crossed_mesh(width: float, seed: int) -> Drawing:
    """Straight vessels over uneven cells.

    A crossing counts if it is at 30° or more, and two widths and 4 px from its wall's ends.
    """
    rng = np.random.default_rng([seed, round(width)])
    strokes, _ = _mesh_strokes(MESHES["uneven cells"], rng, width, 10 * max(width, 6))
    points = np.concatenate([stroke.line for stroke in strokes])
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    heights = np.linspace(top, bottom, 6)[1:-1]
    places = []
    for (x0, y0), (x1, y1) in (stroke.line[[0, -1]] for stroke in strokes):
        length = np.hypot(x1 - x0, y1 - y0)
        for share in (heights - y0) / (y1 - y0):
            if abs(y1 - y0) >= length / 2 and min(share, 1 - share) * length >= 2 * width + 4:
                places.append(np.array([x0 + share * (x1 - x0), y0 + share * (y1 - y0)]))
    strokes += [Stroke(np.array([[left - 40, y], [right + 40, y]]), width) for y in heights]
    shape, shift = draw(strokes, rng)
    return Drawing(shape, 0, [place + shift for place in places])
