"""Draws pictures that look like photographs of vessels, for people and models to trace."""

from collections.abc import Iterator

import cv2
import numpy as np

from midrib.skeleton.arrays import Bytes, Floats, Mask, Singles, Size

_FINE = 3  # strands are drawn this many times larger, so that their edges are soft
_STEP = 2.0  # px
_THICKEST, _THINNEST = 3.6, 1.1  # radii, in px
_TAPER = 0.997  # of the radius, at each step
_PAPER, _INK = np.array([226, 178, 138]), np.array([124, 44, 48])


def drawn_photograph(seed: int, size: int | Size = (640, 480)) -> tuple[Bytes, Mask]:
    """Returns an RGB picture of dark, branching strands, and their true shape.

    `size` is the width and the height, or one side of a square.
    """
    width, height = (size, size) if isinstance(size, int) else size
    random = np.random.default_rng(seed)
    fine = np.zeros((height * _FINE, width * _FINE), np.uint8)
    for x, y, radius in _discs(random, width, height):
        centre = (round(16 * _FINE * x), round(16 * _FINE * y))
        cv2.circle(fine, centre, round(16 * _FINE * radius), 255, cv2.FILLED, shift=4)
    cover = cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA) / 255

    def clouds(sigma: float) -> Singles:
        noise = cv2.GaussianBlur(random.standard_normal((height, width), np.float32), (0, 0), sigma)
        return np.asarray((noise - noise.mean()) / max(noise.std(), 1e-6), np.float32)

    strands = cv2.GaussianBlur(cover, (0, 0), 0.7) * (0.6 + 0.1 * clouds(25))
    stains = 0.25 * np.clip(clouds(9) - 1.8, 0, 1)
    ink = np.clip(strands + stains, 0, 1)[..., None]
    light = 0.92 + 0.04 * clouds(50) + 0.012 * clouds(2)
    picture = (_PAPER + ink * (_INK - _PAPER)) * light[..., None]
    picture += random.normal(0, 2.5, picture.shape)
    return np.rint(picture.clip(0, 255)).astype(np.uint8), cover >= 0.5


def _discs(random: np.random.Generator, width: int, height: int) -> Iterator[Floats]:
    """Grows a trunk from the left edge, and its branches. Yields x, y and a radius."""
    reach, limits = max(min(width, height), 200), np.array([width, height])
    growing = [(np.array([6.0, height * random.uniform(0.4, 0.6)]), 0.0, _THICKEST, 0.95 * width)]
    while growing:
        point, course, radius, length = growing.pop()
        heading, bend, side = course, 0.0, random.choice([-1, 1])
        next_fork = reach * random.uniform(0.1, 0.2)
        for grown in np.arange(0, length, _STEP):
            if (point < 5).any() or (point > limits - 6).any():
                break
            yield np.append(point, radius)
            bend = 0.9 * bend + random.normal(0, 0.012) + 0.006 * (course - heading)
            heading, radius = heading + bend, max(radius * _TAPER, _THINNEST)
            point = point + _STEP * np.array([np.cos(heading), np.sin(heading)])
            if grown > next_fork and length - grown > 0.2 * reach and radius > 1.5:
                turned = heading + side * random.uniform(0.65, 1.05)
                share = random.uniform(0.4, 0.6)
                growing.append((point, turned, 0.68 * radius, share * (length - grown) + 20))
                side, next_fork = -side, grown + reach * random.uniform(0.14, 0.24)
