"""Draws nerve cells whose somas are known."""

import numpy as np

from benchmarks.support.drawn_networks import Stroke, draw
from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.shapes.cleaning import clean_shape


def cell(seed: int, dendrites: int, roughness: float = 0) -> tuple[Mask, Floats, float]:
    """Returns the mask, and the soma's centre and radius.

    The soma is up to twice as long as it is wide, and 2.5 to 9 times as wide as its dendrites.
    These leave it off its centre, and some of them taper or fork.
    """
    rng = np.random.default_rng(seed)
    width = rng.uniform(2.5, 7)
    radius = width * rng.uniform(1.25 + dendrites / 8, 4.5)
    long = rng.uniform(1, 2) * radius
    tilt = np.exp(1j * rng.uniform(0, np.pi))
    along = np.linspace(-1, 1, 41) * (long - radius**2 / long)
    # An ellipse is the union of these discs.
    discs = radius * np.sqrt(1 - along**2 / (long**2 - radius**2 + 1e-9))
    lines = [([x * tilt] * 2, 2 * disc) for x, disc in zip(along, discs, strict=True)]
    turns = (np.arange(dendrites) + rng.uniform(-0.3, 0.3, dendrites)) / dendrites + rng.random()
    for heading in np.exp(2j * np.pi * turns):
        start = radius * rng.uniform(-0.4, 0.4) * 1j * heading
        fork = start + heading * (long + rng.uniform(25, 70))
        lines.append(([start, fork], width * rng.uniform(0.7, 1.1)))
        if rng.random() < 0.3:
            lines.append(([start, start + heading * (radius + 8)], 1.3 * width))
        for turn in (rng.uniform(0.15, 0.4, 2) * [1, -1])[: rng.integers(3)]:
            lines.append(([fork, fork + 50 * heading * np.exp(1j * turn)], max(0.7 * width, 2.5)))
    strokes = [Stroke(np.array(line).view(float).reshape(-1, 2), size) for line, size in lines]
    shape, centre = draw(strokes, rng, roughness)
    return clean_shape(shape, "small").shape, centre, radius
