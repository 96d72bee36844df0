from itertools import product

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import update

from midrib.server.features.imports.jobs import IMPORT
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import Upload
from tests.support.shapes import png, saved, star, zipped

STAR = png(star())


def names(manager):
    return [item["name"] for item in manager.ok("GET", "~/items")]


def test_bad_files_are_refused_by_name_and_the_rest_imported(admin):
    manager = admin.with_dataset()
    archive = {
        "birds/good.PNG": STAR,
        "birds/cut.png": STAR[:200],
        "__MACOSX/birds/._good.PNG": b"junk",
        "Thumbs.db": b"junk",
        "../outside.png": STAR,
    }
    loose = {
        "empty.png": b"",
        "notes.txt": b"words",
        "bad.zip": b"PK",
        "blank.png": png(star() < 0),
    }
    report = manager.upload({"shapes.zip": zipped(archive), "loose.png": STAR, **loose})
    assert (report["state"], report["imported"]) == ("done", 2)
    assert sorted(names(manager)) == ["birds/good", "loose"]
    reasons = {refusal["file"]: refusal["reason"] for refusal in report["rejected"]}
    expected = {
        "birds/cut.png": "damaged",
        "../outside.png": "leads out",
        "empty.png": "empty",
        "notes.txt": "not a PNG",
        "bad.zip": "not a zip",
        "blank.png": "one tone",
    }
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[file] for file, words in expected.items())


def test_an_upload_is_done_even_if_every_file_is_refused(admin):
    report = admin.with_dataset().upload({"empty.png": b""})
    assert (report["state"], report["imported"], len(report["rejected"])) == ("done", 0, 1)


def test_importing_again_adds_only_what_is_new(manager):
    report = manager.upload({"star.png": STAR, "new.png": STAR})
    assert (report["imported"], report["unchanged"], report["rejected"]) == (1, 1, [])
    assert names(manager) == ["star", "new"]


@pytest.mark.parametrize("name", ["star.png", "STAR.gif"])
def test_another_picture_cannot_take_an_items_name(manager, name):
    (refusal,) = manager.upload({name: png(star(5))})["rejected"]
    assert refusal["file"] == name
    assert "another picture under the name star" in refusal["reason"]


def test_names_are_stored_in_one_form_whatever_the_zips_encoding(admin):
    manager = admin.with_dataset()
    korean = zipped({"ab.png": STAR}).replace(b"ab.png", "말.png".encode("cp949"))
    (refusal,) = manager.upload({"old.zip": korean})["rejected"]
    assert "cp949" in refusal["reason"]
    manager.upload({"old.zip": korean, "e\u0301toile.png": STAR}, zip_encoding="cp949")
    assert names(manager) == ["\u00e9toile", "말"]


def test_an_import_that_runs_twice_reports_the_same(site, admin):
    manager = admin.with_dataset()
    report = manager.upload({"a.png": STAR, "b.png": b""})
    with site.write() as db:
        db.execute(update(Upload).values(state="running"))
        IMPORT.add(db, subjects([report["id"]]))
    assert manager.progress()["items"] == 1
    assert manager.ok("GET", f"/uploads/{report['id']}") == report
    assert names(manager) == ["a"]


def test_a_request_with_no_files_says_what_is_missing(manager):
    response = manager.call("POST", "~/uploads", files={"file": ("a.png", STAR)})
    assert response.status_code == 422
    assert "'files'" in response.json()["detail"]


def test_a_form_that_is_cut_short_starts_nothing(manager):
    body = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.png"\r\n\r\nabc'
    headers = {
        "Authorization": f"Bearer {manager.token}",
        "Content-Type": "multipart/form-data; boundary=x",
    }
    response = manager.http.post(
        f"/api/v1/datasets/{manager.dataset}/uploads", content=body, headers=headers
    )
    assert (response.status_code, len(manager.ok("GET", "~/uploads"))) == (400, 1)


SET = {
    f"{split}/{label}/1.png": png(star(arms, 41))
    for arms, (split, label) in enumerate(product(["train", "test"], ["bird", "camel"]), 3)
}


def below(folder):
    return {
        path.removeprefix(folder): data for path, data in SET.items() if path.startswith(folder)
    }


DROPS = {
    "whole": [("set", SET)],
    "zipped": [("", {"set.zip": zipped({f"set/{path}": data for path, data in SET.items()})})],
    "by split": [(split, below(f"{split}/")) for split in ("train", "test")],
    "two zips at once": [
        ("", {f"{split}.zip": zipped(below(f"{split}/")) for split in ("train", "test")})
    ],
    "a folder with its zip": [
        ("set", SET | {"set.zip": zipped({f"set/{p}": d for p, d in SET.items()})})
    ],
}


def test_the_same_files_give_the_same_items_however_they_come_and_never_twice(admin):
    expected = sorted(
        (path.split("/")[1], path.split("/")[0], str(arms)) for arms, path in enumerate(SET, 3)
    )
    for way, drops in DROPS.items():
        manager = admin.with_dataset(votes_needed=1, extra_tips=0)
        for folder, files in [*drops, *(drop for group in DROPS.values() for drop in group)]:
            assert manager.upload(files, folder=folder)["rejected"] == [], way
        rows = manager.finish().rows.values()
        assert sorted((row["label"], row["split"], row["endpoints"]) for row in rows) == expected, (
            way
        )


def test_a_folder_turns_out_to_be_a_class_when_another_comes(admin):
    manager = admin.with_dataset(votes_needed=1)
    manager.upload(below("train/bird/"), folder="bird")
    assert manager.finish().rows["1"]["label"] == ""
    report = manager.upload(below("train/camel/"), folder="camel")
    export = manager.finish()
    assert {name: row["label"] for name, row in export.rows.items()} == {
        "1": "bird",
        "camel/1": "camel",
    }
    assert export.json("graph/1.json")["targets"][0]["label"] == "bird"
    assert [note["file"] for note in report["notes"]] == ["bird"]
    manager.ok("POST", f"/items/{manager.item()['id']}/prepare", {})
    assert manager.progress()["final"] == 2


def test_parts_of_a_set_and_loose_files_are_no_classes(admin):
    manager = admin.with_dataset(votes_needed=1)
    for name, folder in (("a", "part 1"), ("b", "part 2"), ("c", "")):
        manager.upload({f"{name}.png": STAR}, folder=folder)
    other = admin.with_dataset(votes_needed=1)
    for name in ("first", "second"):
        other.upload({f"{name}.zip": zipped({f"horses/{name}.png": STAR})})
    assert [row["label"] for row in other.finish().rows.values()] == ["", ""]
    assert {name: row["label"] for name, row in manager.finish().rows.items()} == dict.fromkeys(
        "abc", ""
    )


def test_how_masks_are_read_holds_for_later_uploads(admin):
    labels = saved(
        Image.fromarray(np.hstack([star(5, 41), 2 * star(5, 41), 3 * star(5, 41)]).astype(np.uint8))
    )
    manager = admin.with_dataset({"a.png": labels})
    manager.upload({"b.png": labels}, values="2,3")
    assert manager.progress()["targets"] == 3 + 2
    manager.ok("POST", "~/prepare", {"masks": "binary"})
    manager.upload({"c.png": labels})
    assert manager.progress()["targets"] == 3


def test_awkward_names_are_kept_and_their_export_unpacks_anywhere(admin, tmp_path):
    given = ["k", "k.png/inner", "con", "a:b?*", "a_b__", "x " * 70 + "x"]
    manager = admin.with_dataset({f"{name}.png": STAR for name in given}, votes_needed=1)
    export = manager.finish(include="lists")
    assert sorted(export.rows) == sorted(given)
    assert not any("/con." in path or {*path} & {*":?*"} for path in export.namelist())
    export.extractall(tmp_path)
    listed = export.text("train_pair.lst").split()
    assert (len(set(listed)), all((tmp_path / path).is_file() for path in listed)) == (12, True)
    again = admin.with_dataset({path: export.read(path) for path in export.namelist()})
    assert sorted(names(again)) == sorted(given)
