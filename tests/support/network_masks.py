"""Masks of networks as other programs save them, each with the strokes that it shows."""

import numpy as np
import tifffile
from PIL import Image
from scipy import ndimage

from benchmarks.support import drawn_networks as drawn
from tests.support.shapes import saved, strokes, written

SIZE = (200, 240)
RED, GREEN, BLUE, BLACK, WHITE = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0), (1, 1, 1)
FORK = (120, 30, 120, 100), (120, 100, 50, 180), (120, 100, 190, 180)
FORK_LENGTH = 70 + 2 * np.hypot(70, 80)


def vessels(width=5):
    """An artery and a vein that cross. Each is 244 px long, without its round ends."""
    lines = (20, 30, 220, 170), (20, 170, 220, 30)
    return [strokes(line, size=SIZE, width=width) for line in lines]


def painted(artery, vein, overlap=GREEN, background=BLACK, width=5):
    one, other = vessels(width)
    colours = np.array([background, artery, vein, overlap], float)
    return colours[one + 2 * other]


def soft(shares, sigma=0.8):
    return ndimage.gaussian_filter(shares * 1.0, (sigma, sigma, 0)[: shares.ndim])


def eight_bit(shares, kind="PNG", **options):
    return saved(Image.fromarray(np.uint8(np.rint(255.0 * shares))), kind, **options)


def floats(values, **options):
    return written(tifffile.imwrite, np.float32(values), **options)


def tapering_fork(widths=(15, 3, 7)):
    """Returns the fork, and each of its pixels' distance to the background."""
    arms = [strokes(arm, size=SIZE, width=w) for arm, w in zip(FORK, widths, strict=True)]
    return (shape := np.any(arms, axis=0)), ndimage.distance_transform_edt(shape)


def skeleton_of_radii():
    return strokes(*FORK, size=SIZE, width=1) * tapering_fork()[1]


def thick_root_and_fine_pieces():
    """The root, and 12 pieces that are each shorter than it is wide."""
    pieces = [(x, y, x, y + 15) for x in (120, 160, 200) for y in (20, 60, 100, 140)]
    root = strokes((50, 30, 50, 370), size=(400, 240), width=51)
    return root | strokes(*pieces, size=(400, 240), width=2)


def cropped_mesh(width, seed=0):
    """Walls round cells of 40 px, which run out of the picture on every side."""
    rng = np.random.default_rng(seed)
    walls = drawn.MESHES["uneven cells"].walls(rng)
    lines = [np.rint(40 * np.ravel(wall) - (90, 0, 90, 0)).astype(int).tolist() for wall in walls]
    return strokes(*lines, size=(180, 130), width=width)
