"""A tracing, from upload to export."""

import numpy as np

from tests.support.reading import read
from tests.support.shapes import photograph, saved

FILES = {
    "a.jpg": saved(photograph(), "JPEG"),
    "a.swc": b"1 0 20 10 0 6 -1\n2 0 20 30 0 6 1\n3 0 50 30 0 6 2\n4 0 20 50 0 6 2",
}


def test_an_uploaded_tracing_is_the_skeleton_that_is_pruned(admin):
    manager = admin.with_dataset(FILES, source="image_and_shape", votes_needed=1)
    manager.vote(lambda target: [0, 1, 2])
    (given,) = read(FILES).targets["a.jpg"]
    assert np.array_equal(manager.export().mask("skeleton/a.png"), given.skeleton)
