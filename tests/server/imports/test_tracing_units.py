"""The unit of an uploaded SWC file, and uploaded lines."""

import csv
import io
import json

import numpy as np

from tests.support.shapes import photograph, saved
from tests.support.tracing_files import swc

PHOTO = saved(photograph())
FILES = {"a.png": PHOTO, "a.swc": swc((0, 10, 5, 1, -1), (0, 25, 25, 1, 1)).encode()}  # 25 long
SETTINGS = {"source": "image_and_shape", "structure": "tree", "votes_needed": 1}


def exported(manager):
    export = manager.export(include="branches")
    rows = csv.DictReader(io.StringIO(export.text("branches.csv")))
    return sorted(float(row["length"]) for row in rows), export.mask("skeleton/a.png")


def test_the_unit_is_asked_once_and_a_later_pixel_size_moves_nothing(admin):
    manager = admin.with_dataset(**SETTINGS, pixel_size=0.5, unit="um")
    assert "--tracing-unit" in manager.upload(FILES)["rejected"][0]["reason"]
    assert manager.upload(FILES, tracing_unit="um")["imported"] == 1
    assert manager.upload(FILES)["unchanged"] == 1
    assert "stays in the unit" in manager.upload(FILES, tracing_unit="px")["notes"][0]["note"]

    manager.ok("PATCH", "~", {"pixel_size": 2, "unit": "um"})
    manager.ok("PATCH", "~", {"holes": "fill"})  # this reads the item's files again
    manager.progress()
    manager.vote()
    lengths, skeleton = exported(manager)
    assert (lengths, np.argwhere(skeleton)[[0, -1]].tolist()) == ([100], [[10, 20], [50, 50]])


def test_drawn_lines_are_a_tracing_in_a_dataset_of_trees(admin):
    lines = [[(20, 10), (20, 50)], [(21, 20), (70, 20)]]
    shapes = [{"label": "root", "points": line, "shape_type": "linestrip"} for line in lines]
    files = {"a.png": PHOTO, "a.json": json.dumps({"shapes": shapes}).encode()}
    manager = admin.with_dataset(files, **SETTINGS)
    manager.vote()
    assert exported(manager)[0] == [10, 30, 50]
