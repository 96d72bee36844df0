"""A tracing, from upload to export."""

import json

import numpy as np
import pytest
from sqlalchemy import update

from midrib.server.store.tables import Dataset
from tests.support.reading import read
from tests.support.real_tracings import REAL_TRACINGS
from tests.support.shapes import photograph, saved
from tests.support.traced_items import rows_in, submit_untouched

FILES = {
    "a.jpg": saved(photograph(), "JPEG"),
    "a.swc": b"1 0 20 10 0 6 -1\n2 0 20 30 0 6 1\n3 0 50 30 0 6 2\n4 0 20 50 0 6 2",
}


def test_an_uploaded_tracing_is_the_skeleton_that_is_pruned(admin):
    manager = admin.with_dataset(FILES, source="image_and_shape", votes_needed=1)
    manager.vote(lambda target: [0, 1, 2])
    (given,) = read(FILES).targets["a.jpg"]
    differences = manager.export().mask("skeleton/a.png") ^ given.skeleton
    assert np.argwhere(differences).tolist() == [[30, 20]]  # thinning takes the fork's corner


@pytest.mark.parametrize("tracing", REAL_TRACINGS, ids=lambda tracing: tracing.name)
def test_real_files_keep_their_strands_and_lengths(admin, real_data, tracing):
    settings = {"source": "image_and_shape", "structure": "tree", "votes_needed": 1}
    manager = admin.with_dataset(tracing.files(real_data), **settings)
    submit_untouched(manager)
    table = manager.export(include="branches").text("branches.csv")
    tracing.check(rows_in(table))

    copy = admin.with_dataset({"gt.zip": manager.export().fp.getvalue()}, **settings)
    submit_untouched(copy)
    assert copy.export(include="branches").text("branches.csv") == table


def test_a_file_whose_lines_an_earlier_version_left_out_is_recognised(admin, site):
    shapes = [
        {"label": "wide", "shape_type": "polygon", "points": [[5, 5], [50, 5], [50, 15], [5, 15]]},
        {"label": "thin", "shape_type": "linestrip", "points": [[5, 40], [50, 40]]},
    ]
    files = {
        "a.jpg": FILES["a.jpg"],
        "a.json": json.dumps({"shapes": shapes, "imagePath": "a.jpg"}),
    }
    manager = admin.with_dataset(files, source="image_and_shape")
    with site.write() as db:  # a dataset of shapes still leaves them out
        db.execute(update(Dataset).values(structure="network"))
    again = manager.upload(files)
    assert (again["imported"], again["unchanged"], again["rejected"]) == (0, 1, [])
    assert "delete its items" in str(again["notes"])
