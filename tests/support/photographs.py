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


def _in_street(shape, x, y):
    height, width = shape.shape
    return np.pad(shape, ((y, 120 - y - height), (x, 400 - x - width)))


# By COCO id: each object's category and shape. The dog stands in the crowd.
STREET = {
    501: (1, _in_street(star(5, 101), 0, 5)),
    502: (18, _in_street(star(6, 101), 110, 5)),
    503: (1, _in_street(star(4, 101), 250, 5)),
    504: (16, _in_street(np.ones((6, 30), bool), 360, 10)),
    900: (1, _in_street(np.ones((120, 130), bool), 105, 0)),
}
CROWD = 900
CATEGORIES = [
    {"id": 1, "name": "person", "supercategory": "person"},
    {"id": 16, "name": "bird", "supercategory": "animal"},
    {"id": 17, "name": "cat", "supercategory": "animal"},
    {"id": 18, "name": "dog", "supercategory": "animal"},
]


def street(name="street", objects=STREET, categories=CATEGORIES, image_id=42):
    """A photograph with its COCO file: two people, a dog, a small bird and a crowd."""
    annotations = [
        {"id": number, "image_id": image_id, "category_id": category}
        | {"iscrowd": int(number == CROWD), "segmentation": Rle.of(shape).model_dump()}
        for number, (category, shape) in objects.items()
    ]
    image = {"id": image_id, "file_name": f"{name}.png", "width": 400, "height": 120}
    document = {"images": [image], "categories": categories, "annotations": annotations}
    picture = saved(photograph((120, 400), seed=len(name)))
    return {f"{name}.png": picture, f"{name}.json": json.dumps(document).encode()}


def street_pixels(*numbers, less=()):
    def union(numbers):
        return np.any([np.zeros((120, 400), bool), *(STREET[n][1] for n in numbers)], axis=0)

    return union(numbers) & ~union(less)


def summary_of(coco):
    """By id, each annotation's image and category, and whether it has GT."""
    return {
        each["id"]: (each["image_id"], each["category_id"], not each["iscrowd"])
        for each in coco["annotations"]
    }
