from itertools import pairwise

import numpy as np

from midrib.skeleton.shapes.brush import apply_brush


def within(size, points, radius):
    """Tests every pixel. A stored mend is painted anew, and must give the pixels that it gave."""
    rows, columns = np.indices(size)
    reached = np.zeros(size, bool)
    for start, end in pairwise([points[0], *points]):
        (dx, dy), x, y = end - start, columns - start[0], rows - start[1]
        share = np.clip((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0, 1)
        reached |= np.hypot(x - share * dx, y - share * dy) <= radius
    return reached


def test_a_stroke_reaches_exactly_the_pixels_within_its_radius():
    rng, size = np.random.default_rng(0), (40, 50)
    for turn in range(1500):
        points = rng.uniform(-15, 65, (rng.integers(1, 4), 2))
        radius = rng.integers(1, 27) / 2
        if turn % 2:  # many pixels then lie on the very edge
            points = np.rint(points / (grid := rng.choice([0.5, 1, 10]))) * grid
        if turn % 7 == 0:
            points[0, rng.integers(2)] = rng.choice([-100_000, 100_000])
        if turn % 5 == 0:
            points[:, 1] = points[-1, 1] + rng.choice([0, 1e-9]) * np.arange(len(points))
        expected, erases = within(size, points, radius), turn % 3 == 0
        painted = apply_brush(np.full(size, erases), points.tolist(), radius, erases=erases)
        assert np.array_equal(painted, expected ^ erases), (points, radius)
