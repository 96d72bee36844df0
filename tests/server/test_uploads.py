import pytest
from sqlalchemy import update

from midrib.server.features.intake.actions import IMPORT
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import Upload
from tests.support.shapes import png, star, zipped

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
