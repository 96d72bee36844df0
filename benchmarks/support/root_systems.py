"""Draws root systems whose roots are known, after the seedlings of RootNav 2."""

import cv2
import numpy as np
from scipy.spatial import KDTree

from benchmarks.support.drawn_networks import Stroke, draw
from benchmarks.support.strand_matching import evenly_spaced
from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.shapes.cleaning import clean_shape

_STEP = 10  # px that a root grows at a time
_MARGIN = 30


def root_system(seed: int, spacing: float = 22, branching: float = 0) -> list[Floats]:
    """A primary root and then its laterals, which are `spacing` px apart on average.

    `branching` is the mean number of laterals that a lateral has in turn, for each 100 px.
    """
    rng = np.random.default_rng(seed)
    steps = int(rng.uniform(70, 200))
    wander = np.cumsum(rng.normal(0, 0.035, steps)) + rng.normal(0, 0.2)
    headings = np.pi / 2 + wander + rng.normal(0, 0.5) * np.exp(-np.arange(steps) / 5)
    primary = np.cumsum(_STEP * _directions(headings), axis=0)
    zone, longest = 0.6 * steps, rng.uniform(250, 520)
    roots, place, side = [primary], rng.uniform(2, 6), 1
    while place < zone:
        age = 1 - place / zone
        length = 15 + longest * age**1.3 * rng.uniform(0.2, 1.25)
        heading = headings[int(place)] + side * rng.normal(1.35, 0.2 + 0.15 * age**4)
        base = np.array([np.interp(place, np.arange(steps), column) for column in primary.T])
        roots.append(_lateral(rng, base + rng.normal(0, 1.3, 2), heading, length, roots))
        # Near the seed the laterals are denser, and some leave from one spot.
        if rng.random() > 0.25 * age**6:
            place += rng.gamma(2, spacing / _STEP / 2) * (1.5 - age)
        side *= rng.choice([-1, 1], p=[0.65, 0.35])
    for parent in roots[1:] if branching else []:
        for index in np.flatnonzero(rng.random(len(parent) - 2) < branching * _STEP / 100):
            x, y = parent[index + 1] - parent[index]
            heading = np.arctan2(y, x) + rng.choice([-1, 1]) * rng.normal(1.1, 0.25)
            roots.append(_lateral(rng, parent[index + 1], heading, rng.uniform(25, 90), roots))
    # A person traces a root as a few straight lines.
    lines = [cv2.approxPolyDP(root.astype(np.float32), 1.8, False)[:, 0] for root in roots]
    return [line.astype(np.float64) for line in lines]


def _directions(headings: Floats) -> Floats:
    return np.stack([np.cos(headings), np.sin(headings)], axis=-1)


def _lateral(
    rng: np.random.Generator, base: Floats, heading: float, length: float, others: list[Floats]
) -> Floats:
    """It sags, has kinks, and may cling for a while to a root that it meets at a shallow angle."""
    points = KDTree(np.vstack([root[:-1] for root in others]))
    aheads = np.vstack([np.diff(root, axis=0) for root in others]) / _STEP
    line, sag, clings = [base], rng.normal(0.004, 0.006), rng.random() < 0.6
    offset, natural = rng.normal(0, 3), heading
    for _ in range(round(length / _STEP)):
        natural += sag * np.cos(natural)
        heading += 0.12 * np.sin(natural - heading) + rng.normal(0, 0.03)
        heading += rng.normal(0, 0.3) * (rng.random() < 0.06)
        distance, nearest = points.query(line[-1])
        x, y = aheads[nearest]
        if clings and distance < 10 and _directions(np.array(heading)) @ (x, y) > 0.65:
            offset += rng.normal(0, 0.8)
            aside = (line[-1] - points.data[nearest]) @ (-y, x)
            heading = np.arctan2(y, x) + np.clip((offset - aside) / 30, -0.4, 0.4)
            clings = rng.random() > 0.03
        line.append(line[-1] + _STEP * _directions(np.array(heading)))
    return np.array(line)


def drawn(
    roots: list[Floats], width: int = 8, marks_ends: bool = True
) -> tuple[Mask, list[Floats]]:
    """The cleaned mask, and the roots in its pixels.

    RootNav 2's masks mark each tip with a disc, and both ends of the primary with a larger one.
    """
    corner = np.vstack(roots).min(axis=0) - _MARGIN
    roots = [root - corner for root in roots]
    grid = np.zeros(np.vstack(roots).max(axis=0).astype(int)[::-1] + _MARGIN, np.uint8)
    lines = [root.astype(np.int32) for root in roots]
    cv2.polylines(grid, lines, False, 1, width)
    if marks_ends:
        for line in lines:
            cv2.circle(grid, line[-1].tolist(), round(0.75 * width), 1, -1)
        for end in lines[0][[0, -1]]:
            cv2.circle(grid, end.tolist(), round(1.25 * width), 1, -1)
    return clean_shape(grid.astype(np.bool_), "small").shape, roots


def rearranged(roots: list[Floats], seed: int) -> list[Floats]:
    """A traced plant with its laterals moved along the primary, then tilted and maybe mirrored."""
    rng = np.random.default_rng(seed)
    primary = evenly_spaced(roots[0])
    moved = [roots[0]]
    for lateral in roots[1:]:
        base = int(np.hypot(*(primary - lateral[0]).T).argmin())
        place = min(abs(base + int(rng.normal(0, 25))), len(primary) - 1)
        moved.append(_turned(lateral - primary[base], rng.normal(0, 0.06)) + primary[place])
    tilt, mirror = rng.uniform(-0.5, 0.5), (rng.choice([-1, 1]), 1)
    return [_turned(root, tilt) * mirror for root in moved]


def _turned(line: Floats, angle: float) -> Floats:
    return line @ _directions(np.array([angle, angle + np.pi / 2]))


def tapering_tree(seed: int) -> tuple[Mask, Floats]:
    """A tree of vessels that lies at any angle, and the free end of its trunk.

    At each fork the widths to the power of 2.5 add up, and the thinner arm turns more.
    """
    rng = np.random.default_rng(seed)
    strokes, ends = [], [(np.zeros(2), rng.uniform(0, 2 * np.pi), rng.uniform(8, 14))]
    for start, heading, width in ends:
        end = start + width * rng.uniform(4, 10) * _directions(np.array(heading))
        strokes.append(Stroke(np.array([start, end]), width))
        share, side = rng.uniform(0.1, 0.5), rng.choice([-1, 1])
        for part, turn in ((share, 1 - share), (1 - share, -share)) if width > 4.5 else ():
            ends.append((end, heading + 1.3 * side * turn, width * part ** (1 / 2.5)))
    shape, shift = draw(strokes, rng)
    return clean_shape(shape, "small").shape, shift
