"""A microscope's pictures on a server: their channels, and those that were stored dark."""

import io

import numpy as np
import tifffile
from PIL import Image

from midrib.server.features.imports.jobs import STORED_PICTURES
from midrib.server.jobs.kinds import subjects
from midrib.server.store.references import references
from midrib.server.store.tables import Item
from tests.support.shapes import png, saved, star, written
from tests.support.sites import run_waiting_jobs

SHAPE = star(5, 61)


def grey(person, path):
    return np.asarray(Image.open(io.BytesIO(person.call("GET", path).content)).convert("L"))


def test_a_volunteer_gets_each_channel_and_a_second_upload_adds_nothing(admin):
    stated = {"axes": "CYX", "Channel": {"Name": ["DAPI", "GFP"]}}
    values = np.stack([~SHAPE, SHAPE]).astype("u2") * 500
    stack = written(tifffile.imwrite, values, ome=True, metadata=stated)
    files = {"a.tif": stack, "a_mask.png": png(SHAPE)}
    manager = admin.with_dataset(files, source="image_and_shape")
    voter = manager.invite("voter")
    path = f"/tasks/{voter.next_task()['id']}"
    assert voter.ok("GET", f"{path}/channels") == ["DAPI", "GFP"]
    assert np.array_equal(grey(voter, f"{path}/picture?channel=2"), 255 * SHAPE)
    assert voter.call("GET", f"{path}/picture?channel=3").status_code == 404
    again = manager.upload(files)
    assert (again["imported"], again["unchanged"], again["rejected"]) == (0, 1, [])
    assert "past its last" in manager.upload(files, channel=3)["rejected"][0]["reason"]


def test_a_picture_that_was_stored_dark_is_stretched_and_its_item_is_otherwise_the_same(
    admin, site
):
    values = 100 + SHAPE.astype("u2") * 500
    values[0, 0] = 65535
    files = {"a.png": saved(Image.fromarray(values)), "a_mask.png": png(SHAPE)}
    manager = admin.with_dataset(files, source="image_and_shape")
    (item,) = manager.ok("GET", "~/items")
    path, dark = (
        f"/items/{item['id']}",
        site.storage.put(saved(Image.fromarray(np.uint8(values >> 8)))),
    )
    with site.write() as db:
        row = db.get_one(Item, item["id"])
        row.picture = row.preview = dark
        STORED_PICTURES.add(db, subjects([manager.dataset]))
    before = manager.ok("GET", path)
    run_waiting_jobs(site)
    assert grey(manager, f"{path}/picture")[30, 30] > 160 < grey(manager, f"{path}/preview")[30, 30]
    assert manager.ok("GET", path) == before
    with site.read() as db:  # a release that is being built may still need it
        assert dark in {reference.digest for reference in references(db.connection())}


def test_duplicates_are_sought_in_the_stretched_picture(admin, site):
    values = 100 + SHAPE.astype("u2") * 100
    values[0, 0] = 65535
    files = {}
    for name, picture in ("a", values), ("b", values + 1):
        files |= {f"{name}.png": saved(Image.fromarray(picture)), f"{name}_mask.png": png(SHAPE)}
    manager = admin.with_dataset(files, source="image_and_shape")
    dark = site.storage.put(saved(Image.fromarray(np.uint8(values >> 8))))
    older = manager.items()["a"]["id"]
    with site.write() as db:
        db.get_one(Item, older).picture = dark
    assert not manager.report("~/duplicates")["groups"]
    with site.write() as db:
        STORED_PICTURES.add(db, subjects([manager.dataset]))
    run_waiting_jobs(site)
    assert len(manager.report("~/duplicates")["groups"]) == 1
