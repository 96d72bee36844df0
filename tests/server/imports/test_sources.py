"""Each of the five sources, from upload to export."""

import io

import numpy as np
import pytest
from PIL import Image

from tests.support.people import rung
from tests.support.shapes import photograph, png, saved, star, strokes, zipped

PHOTO = saved(photograph((161, 161)), "JPEG")
TWO = star().astype(np.uint8) + 2 * strokes((10, 150, 60, 150), size=(161, 161))
PAIRS = {
    "train/birds/images/a.jpg": PHOTO,
    "train/birds/masks/a.png": saved(Image.fromarray(TWO.astype(np.uint8))),
    "test/fish/images/b c.jpg": PHOTO,
    "test/fish/masks/b c.png": png(star(5)),
    "val/fish/images/none.jpg": PHOTO,
    "val/fish/masks/none.png": png(TWO < 0),
}
A = "train/birds/images/a"


@pytest.fixture
def manager(admin):
    return admin.with_dataset(PAIRS, source="image_and_shape", votes_needed=1)


def picture(export, path):
    return np.asarray(Image.open(io.BytesIO(export.read(path))))


def test_every_part_of_an_export_agrees_with_the_others(manager):
    task = manager.next_task()
    assert manager.call("GET", f"/tasks/{task['id']}/picture").content == PHOTO
    export = manager.finish(include="object,boundary,thumb,radius,mat,lists", dilate=2)
    shape, skeleton = export.mask(f"shape/{A}.png"), export.mask(f"skeleton/{A}.png")
    assert np.array_equal(shape, TWO > 0)
    assert export.read(f"image/{A}.jpg") == PHOTO
    cut_out = picture(export, f"object/{A}.png")
    assert np.array_equal(cut_out[..., 3] == 255, shape)
    assert np.array_equal(cut_out[shape, :3], picture(export, f"image/{A}.jpg")[shape])
    radii = picture(export, f"radius/{A}.png")
    assert np.array_equal(radii > 0, skeleton)
    assert np.array_equal(
        export.mask(f"boundary/{A}.png") & skeleton, export.mask(f"boundary/{A}.png") & (radii == 1)
    )
    assert 4 < export.mask(f"dilated/{A}.png").sum() / skeleton.sum() < 7
    assert {f"mat/{A}.0.mat", f"mat/{A}.1.mat", f"thumb_skeleton/{A}.png"} < {*export.namelist()}

    assert export.text("train_pair.lst") == f"image/{A}.jpg dilated/{A}.png\n"
    image, truth = export.text("test_pair.lst").split()
    assert export.read(image) == PHOTO
    assert export.read(truth) == export.read("dilated/test/fish/images/b c.png")
    assert (export.rows[A]["label"], export.rows[A]["split"]) == ("birds", "train")
    assert export.json("manifest.json")["without_targets"] == ["val/fish/images/none"]


def test_our_own_export_imports_again_with_the_same_skeletons(admin, manager):
    while manager.vote(lambda target: rung(target, 3)):
        pass
    first = manager.export(include="image,thumb,lists")
    again = admin.with_dataset(source="skeleton", votes_needed=1)
    report = again.upload({"gt.zip": zipped({f"gt/{n}": first.read(n) for n in first.namelist()})})
    assert (report["imported"], report["rejected"]) == (3, [])
    second = again.finish(include="image,thumb,lists")
    for path in first.namelist():
        if path.startswith(("shape", "skeleton", "graph", "image", "measures")):
            assert second.read(path) == first.read(path), path


def test_an_imported_skeleton_opens_whole_and_can_be_pruned(admin):
    given = strokes(
        (80, 80, 80, 20), (80, 80, 120, 58), (80, 80, 150, 150), size=(161, 161), width=3
    )
    files = {"a.png": png(star()), "a_skeleton.png": png(given)}
    manager = admin.with_dataset(files, source="skeleton", votes_needed=1, extra_tips=0)
    assert manager.next_task()["targets"][0]["suggested"] == [0, 1, 2]
    manager.vote(lambda target: [0, 2])
    skeleton = manager.export().mask("skeleton/a.png")
    assert skeleton[145, 145]
    assert not (skeleton & ~given).any()


def test_a_turned_photograph_its_mask_and_the_export_agree(admin):
    exif, shape = Image.Exif(), star()[:, 20:140]
    exif[0x0112] = 6
    files = {"a.jpg": saved(photograph((120, 161)), "JPEG", exif=exif), "a_mask.png": png(shape)}
    export = admin.with_dataset(files, source="image_and_shape", votes_needed=1).finish(
        include="image"
    )
    assert picture(export, "image/a.jpg").shape == (161, 120, 3)
    assert np.array_equal(export.mask("shape/a.png"), shape)


def test_a_photograph_finds_its_mask_in_a_later_batch(admin):
    manager = admin.with_dataset(source="image_and_shape")
    first = manager.ok(
        "POST", "~/uploads", files={"files": ("a.jpg", PHOTO)}, data={"more": "true"}
    )
    assert manager.progress()["items"] == 0
    route, mask = f"/uploads/{first['id']}/files", {"files": ("a_mask.png", png(star()))}
    manager.ok("POST", route, files=mask)
    assert manager.progress()["targets"] == 1
    assert manager.call("POST", route, files=mask).status_code == 409


def test_a_wrong_polarity_is_mended_for_all_items_but_those_with_votes(admin):
    manager = admin.with_dataset(
        {"a.png": png(star()), "b.png": png(star())}, foreground="dark", votes_needed=1
    )
    manager.vote(lambda target: [])
    manager.progress()
    manager.ok("POST", "~/prepare", {"foreground": "light"})
    manager.upload({"c.png": png(star())})
    export = manager.finish()
    assert [np.array_equal(export.mask(f"shape/{n}.png"), star()) for n in "abc"] == [
        False,
        True,
        True,
    ]


@pytest.mark.sql
def test_the_history_has_every_submission_and_no_name(admin):
    manager = admin.with_dataset({"a.png": png(star())}, votes_needed=2)
    voter = manager.invite("Ada Secret")
    (target,) = (task := voter.vote())["targets"]
    step = {"method": "autoske", "parameter": 4, "removed": [rung(target, 4)[0]]}
    voter.submit(
        task, targets=[{"id": target["id"], "tips": rung(target, 4)[1:], "history": [step]}]
    )
    export = manager.finish(include="history")
    assert "Secret" not in export.text("history/a.json")
    history = export.json("history/a.json")
    assert [(s["annotator"], s["counts"]) for s in history["submissions"]] == [
        ("annotator-2", False),
        ("annotator-2", True),
        ("annotator-1", True),
    ]
    assert history["submissions"][1]["targets"][0]["history"][0]["rung"] == rung(target, 4)
    assert history["axes"][0]["tips"] == [tip["point"] for tip in target["tips"]]


def test_one_items_gt_by_its_name(manager):
    assert manager.call("GET", "~/export", params={"item": A}).status_code == 409
    assert manager.call("GET", "~/export", params={"item": "other"}).status_code == 404
    assert list(manager.finish(item=A).rows) == [A]
