"""Splits and labels from names, over several uploads."""

import json

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import update

from midrib.formats.files.rle import Rle
from midrib.server.store.tables import Item
from tests.support.shapes import photograph, png, saved, star


def shapes(*names):
    return {f"{name}.png": png(star(3 + "abcde".index(name), 41)) for name in names}


def places(manager):
    return {name: (row["split"], row["label"]) for name, row in manager.finish().rows.items()}


def test_a_renamed_copy_is_known_as_the_folder_that_an_earlier_release_imported(site, admin):
    manager = admin.with_dataset(votes_needed=1)
    manager.upload(shapes("a", "b"), folder="horses")
    with site.write() as db:
        db.execute(update(Item).values(clues=None))
    report = manager.upload(shapes("b", "c") | {"a.png": png(star(7, 41))}, folder="ponies")
    assert report["rejected"] == [
        {"file": "a.png", "reason": "The dataset has another picture under the name a."}
    ]
    assert places(manager) == dict.fromkeys("abc", ("", ""))


@pytest.mark.sql
def test_later_folders_revise_what_was_guessed_and_nothing_that_was_chosen(admin):
    manager = admin.with_dataset(votes_needed=1)
    manager.upload(shapes("a", "b"), folder="train")
    manager.upload(shapes("c"), folder="bus", labels="none")
    assert places(manager) == {"a": ("train", ""), "b": ("train", ""), "c": ("", "")}
    chosen = {"items": [manager.ok("GET", "~/items")[1]["id"]]}
    manager.ok("POST", "~/curations", {"action": {"kind": "split", "split": "val"}, **chosen})
    report = manager.upload(shapes("d"), folder="car")
    assert "leave this split" in str(report["notes"])
    assert places(manager) == {
        "a": ("", "train"),
        "b": ("val", "train"),
        "c": ("", ""),
        "d": ("", "car"),
    }


def test_a_polygon_loses_its_pinhole_and_keeps_its_real_hole(admin):
    ring = np.zeros((60, 80), bool)
    ring[10:50, 10:70], ring[20:26, 20:26] = True, False
    pierced = ring.copy()
    pierced[30, 50] = False

    def round_the_hole(x, y, side):
        return [10, 10, x, y, x, y + side, x + side, y + side, x + side, y, x, y]

    polygon = [
        10,
        10,
        70,
        10,
        70,
        50,
        10,
        50,
        *round_the_hole(20, 20, 6),
        *round_the_hole(50, 30, 1),
    ]
    given = {"drawn": [polygon], "painted": Rle.of(pierced).model_dump()}
    document = {
        "images": [{"id": name, "file_name": f"{name}.jpg"} for name in given],
        "annotations": [{"image_id": name, "segmentation": shape} for name, shape in given.items()],
    }
    files = {f"{name}.jpg": saved(photograph(), "JPEG") for name in given}
    files["coco.json"] = json.dumps(document).encode()
    for settings, drawn in (({}, ring), ({"holes": "keep"}, pierced)):
        manager = admin.with_dataset(files, source="image_and_shape", votes_needed=1, **settings)
        export = manager.finish()
        assert np.array_equal(export.mask("shape/drawn.png"), drawn)
        assert np.array_equal(export.mask("shape/painted.png"), pierced)


def test_a_network_takes_a_photograph_for_a_shape_only_when_told_to(admin):
    manager, files = admin.with_dataset(structure="network"), {"a.png": saved(photograph())}
    dark = np.random.default_rng(0).integers(0, 30, (40, 40), np.uint8)
    report = manager.upload(files | shapes("b") | {"dark.png": saved(Image.fromarray(dark))})
    refused = [row["file"] for row in report["rejected"] if "like a photograph" in row["reason"]]
    assert (report["imported"], refused) == (1, ["a.png", "dark.png"])
    assert manager.upload(files, masks="binary")["imported"] == 1


def test_a_datasets_own_download_adds_no_twin_and_an_edit_is_not_dropped_silently(admin):
    manager = admin.with_dataset(votes_needed=1)
    manager.upload({"train/a.png": png(star(3, 41))}, folder="stars")
    export = manager.finish()
    files = {name: export.read(name) for name in export.namelist()}
    edited = files | {"measures.csv": b"name,split\ntrain/a,test\n"}
    again = admin.with_dataset()
    again.upload(files, folder="gt")
    assert again.upload(files, folder="gt")["unchanged"] == 1
    for dataset in (manager, again):
        report = dataset.upload(edited, folder="gt")
        assert (report["imported"], report["notes"]) == (0, [])
        assert "From a CSV" in report["rejected"][0]["reason"]

    other = admin.with_dataset(votes_needed=1)
    other.upload({"train/a.png": png(star(3, 61))}, folder="larger")
    assert other.upload(files, folder="gt")["imported"] == 1


def test_a_file_that_moved_to_another_split_is_noted(admin):
    manager = admin.with_dataset()
    manager.upload({"train/a.png": png(star(3, 41))}, folder="stars")
    (note,) = manager.upload({"test/a.png": png(star(3, 41))}, folder="stars")["notes"]
    assert "also imported into train, as train/a" in note["note"]
