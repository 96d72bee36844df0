"""A dataset of one drawn picture with three labelled targets."""

import json

import numpy as np

from midrib.formats.files.rle import Rle
from tests.support.shapes import photograph, saved, star

LABELS = ["five", "six", "seven"]


def with_three_targets(admin, **settings):
    shapes = [np.pad(star(5 + n, 101), ((0, 0), (101 * n, 101 * (2 - n)))) for n in range(3)]
    document = {
        "images": [{"id": 1, "file_name": "stars.png", "width": 303, "height": 101}],
        "categories": [{"id": n, "name": label} for n, label in enumerate(LABELS)],
        "annotations": [
            {"id": n, "image_id": 1, "category_id": n, "segmentation": Rle.of(shape).model_dump()}
            for n, shape in enumerate(shapes)
        ],
    }
    files = {"stars.png": saved(photograph((101, 303))), "a.json": json.dumps(document).encode()}
    return admin.with_dataset(files, source="image_and_shape", **settings)
