"""The kernels that take short cuts, against a library or their definition written out plainly."""

import numpy as np
import pytest
from scipy import ndimage

from midrib.skeleton.axis.medial import frame_shape
from midrib.skeleton.kernels.coverage import trace_disc_runs
from tests.support.shapes import blobs, disc, rough, star

SHAPES = [
    *(blobs(seed, 90, 1 + seed, 0.7) for seed in range(6)),
    disc(150),
    rough(star()),
    np.ones((70_000, 3), bool),  # the square of its height overflows 32 bits
    np.ones((3, 70_000), bool),
]


@pytest.mark.parametrize("shape", SHAPES)
def test_depths_are_scipys_squared_distances(shape):
    field = frame_shape(shape).field
    grid = field.grid.reshape(-1, field.width) > 0
    expected = np.rint(ndimage.distance_transform_edt(grid)[grid] ** 2)
    assert np.array_equal(field.depth[grid.ravel()], expected)


@pytest.mark.parametrize("depth", [1, 2, 25, 26, 4000**2, 4000**2 + 1])
def test_a_disc_holds_the_pixels_strictly_nearer_than_its_radius(depth):
    centre, depths, offsets = (
        np.array(values, np.int32) for values in ([[4001, 4001]], [depth], [0, 1])
    )
    rows, lefts, rights = trace_disc_runs(centre, depths, offsets, 8003).runs.T - 4001
    assert rows.tolist() == [row for row in range(-4001, 4002) if row**2 < depth]
    assert np.array_equal(lefts, -rights)
    assert (rows**2 + rights**2 < depth).all()
    assert (rows**2 + (rights + 1) ** 2 >= depth).all()
