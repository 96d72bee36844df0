"""Uploads of proposals and replacements, and the files for them."""

import json

import numpy as np
from PIL import Image

from midrib.formats.files.rle import Rle
from tests.support.shapes import saved, star


def send(manager, use, files, **fields):
    """Returns the upload's report."""
    return manager.upload(files, **{"as": use}, **fields)


def preview(manager, use, files, **fields):
    """Returns the upload's path, and its preview."""
    path = f"/uploads/{send(manager, use, files, preview=True, **fields)['id']}"
    manager.wait_for_jobs(lambda: manager.ok("GET", path)["state"] == "previewed")
    return path, manager.ok("GET", f"{path}/preview")["preview"]


def carry_out(manager, path, action="confirm"):
    manager.ok("POST", f"{path}/{action}")
    manager.wait_for_jobs(lambda: manager.ok("GET", path)["state"] in ("done", "undone"))
    return manager.ok("GET", path)


def counted(change):
    return {name: count for name, count in change.items() if count}


def reasons_in(report):
    return {each["file"]: each["reason"] for each in report["rejected"]}


def star_at(place, arms=5):
    """One of three places in a picture of 303 x 101."""
    return np.pad(star(arms, 101), ((0, 0), (101 * place, 101 * (2 - place))))


def grey(values, kind="PNG", **options):
    return saved(Image.fromarray(values), kind, **options)


def result(image_id, shape, score=0.9, category_id=1):
    ids = {"image_id": image_id, "category_id": category_id}
    return ids | {"score": score, "segmentation": Rle.of(shape).model_dump()}


def as_json(document):
    return json.dumps(document).encode()
