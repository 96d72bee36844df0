import zipfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest
from PIL import ImageOps

from midrib.server.core.items import lifecycle
from midrib.server.features.curation import chunks
from tests.support.people import keeping
from tests.support.shapes import photograph, png, saved, star, stars, zipped


@pytest.fixture
def manager(admin):
    """Of four stars, each of which needs one vote."""
    return admin.with_dataset(stars(4), votes_needed=1)


@pytest.fixture
def small_chunks(monkeypatch):
    """So that a job does the work."""
    monkeypatch.setattr(lifecycle, "SMALL_CHUNK", 1)


def ids(manager, *numbers):
    items = manager.items() | manager.items(state="aside")
    return [items[f"star{number}"]["id"] for number in numbers]


def worked_through(person):
    return [task["item"]["name"] for task in iter(person.vote, None)]


def column(manager, name):
    return [item[name] for item in manager.items().values()]


@pytest.mark.sql
def test_the_gallery_filters_by_label_split_and_agreement(admin):
    manager = admin.with_dataset(stars(4), votes_needed=2)
    first, second = manager.invite("first"), manager.invite("second")
    for size in (4, 4, 2):
        first.vote(keeping(4)), second.vote(keeping(size))
    manager.curate("label", ids(manager, 0, 2), label="caf\u00e9")
    manager.curate("split", ids(manager, 0, 1), split="val")
    for query, numbers in [
        ({"label": "cafe\u0301"}, "02"),
        ({"label": ""}, "13"),
        ({"split": "val", "label": ""}, "1"),
        ({"split": "none", "state": "final"}, "2"),
        ({"agreement_below": 0.9}, "2"),
        ({"agreement_from": 1}, "01"),
        ({"upload": 99}, ""),
    ]:
        assert list(manager.items(**query)) == [f"star{n}" for n in numbers], query
        assert manager.ok("GET", "~/items/count", params=query) == {"count": len(numbers)}
    labels = [{"label": "", "items": 2}, {"label": "caf\u00e9", "items": 2}]
    assert manager.ok("GET", "~/labels") == labels


def test_a_label_reaches_the_export_and_costs_no_vote_even_when_prepared_again(manager):
    before = manager.finish()
    curation = manager.curate("label", label="=sea star")
    manager.ok("POST", f"/items/{ids(manager, 0)[0]}/prepare", {})
    assert (manager.progress()["submissions"], curation["changed"]) == (4, 4)
    after = manager.export()
    assert after.json("graph/star0.json")["targets"][0]["label"] == "=sea star"
    assert after.read("skeleton/star0.png") == before.read("skeleton/star0.png")
    assert manager.undo(curation)["state"] == "undone"
    assert manager.export().read("manifest.json") == before.read("manifest.json")


@pytest.mark.usefixtures("small_chunks")
def test_undoing_leaves_what_has_been_changed_since(manager):
    manager.curate("split", ids(manager, 0), split="test")
    curation = manager.curate("split", split="train")
    manager.curate("split", ids(manager, 1), split="val")
    manager.undo(curation)
    assert column(manager, "split") == ["test", "val", None, None]


@pytest.mark.usefixtures("small_chunks")
def test_a_job_takes_its_turn_and_only_the_items_that_there_were(manager):
    body = {"action": {"kind": "split", "split": "val"}, "filter": {}, "without": ids(manager, 3)}
    assert manager.ok("POST", "~/curations", body)["state"] == "running"
    assert manager.call("POST", "~/curations", body).json()["code"] == "busy"
    manager.upload({"later.png": png(star(3))})
    assert column(manager, "split") == ["val", "val", "val", None, None]


@pytest.mark.usefixtures("small_chunks")
def test_a_job_that_broke_off_goes_on_and_can_still_be_undone(manager, monkeypatch):
    advance, calls = chunks.advance, Counter()

    def fail_the_third(db, curation, chunk):
        advance(db, curation, chunk)
        calls["all"] += 1
        if calls["all"] == 3:
            raise RuntimeError

    monkeypatch.setattr(chunks, "advance", fail_the_third)
    monkeypatch.setattr("midrib.server.jobs.claiming._RETRY_DELAY", timedelta())
    curation = manager.curate("aside")
    assert (curation["changed"], manager.progress()["aside"]) == (4, 4)
    manager.undo(curation)
    assert manager.progress()["items"] == 4


def test_items_that_are_put_first_are_handed_out_first(manager):
    undone = manager.curate("first", ids(manager, 1))
    manager.curate("first", ids(manager, 2, 3))
    manager.undo(undone)
    assert worked_through(manager) == ["star2", "star3", "star0", "star1"]


def test_given_items_go_to_those_people_alone_and_before_others(manager):
    ada, bo = manager.invite("Ada"), manager.invite("bo")
    manager.curate("give", ids(manager, 2, 3), usernames=["ada"])
    left = [person.ok("GET", "~/workload") for person in (ada, bo)]
    assert [(workload["remaining"], workload["held_by_others"]) for workload in left] == [
        (4, 0),
        (2, 0),
    ]
    assert manager.items(only="given")["star2"]["given_to"] == ["Ada"]
    assert ada.vote()["item"]["name"] == "star2"
    assert worked_through(bo) == ["star0", "star1"]
    assert [person.ok("GET", "~/workload")["remaining"] for person in (ada, bo)] == [1, 0]

    manager.ok("DELETE", f"~/members/{manager.member('Ada')['id']}")
    assert list(manager.items(only="stuck")) == []
    assert (bo.ok("GET", "~/workload")["remaining"], worked_through(bo)) == (1, ["star3"])
    assert manager.progress()["final"] == 4


def test_only_those_who_may_work_can_be_given_items(manager):
    manager.invite("onlooker", role="viewer")
    body = {"action": {"kind": "give", "usernames": ["onlooker"]}, "filter": {}}
    assert (
        "'onlooker' is not an annotator"
        in manager.call("POST", "~/curations", body).json()["detail"]
    )
    assert manager.ok("GET", "~/curations") == []


def test_an_item_that_is_set_aside_is_in_no_work_count_or_export_and_keeps_its_votes(manager):
    voter = manager.invite("voter")
    voter.vote()
    held = voter.next_task()
    curation = manager.curate("aside", ids(manager, 0, 1, 2))
    assert voter.submit(held).status_code == 200
    assert (voter.ok("GET", "~/workload")["remaining"], worked_through(voter)) == (1, ["star3"])
    progress = manager.progress()
    assert [progress[name] for name in ("items", "aside", "final", "submissions")] == [1, 3, 1, 1]
    assert list(manager.export().rows) == list(manager.items()) == ["star3"]
    manager.undo(curation)
    assert list(manager.export().rows) == ["star0", "star1", "star3"]
    assert worked_through(voter) == ["star2"]


def test_an_item_that_is_set_aside_as_it_is_prepared_comes_back_ready(manager):
    (item,) = ids(manager, 0)
    manager.ok("POST", f"/items/{item}/prepare", {"holes": "fill"})
    manager.undo(manager.curate("aside", [item]))
    assert manager.items()["star0"]["state"] == "open"


@pytest.mark.parametrize("size", [1, 200])
def test_deleted_items_take_all_that_is_theirs_and_no_id_returns(manager, monkeypatch, size):
    monkeypatch.setattr(lifecycle, "SMALL_CHUNK", size)
    voter = manager.invite("voter")
    tasks = [voter.vote() for _ in range(4)]
    manager.review(3, 3, is_gold=True)
    manager.export()
    manager.report("~/duplicates")
    gone = ids(manager, 2, 3)
    wrong = {"action": {"kind": "delete"}, "items": gone, "count": 1}
    assert manager.call("POST", "~/curations", wrong).status_code == 409
    curation = manager.curate("delete", gone)
    assert manager.call("POST", f"~/curations/{curation['id']}/undo").status_code == 409
    progress = manager.progress()
    assert [progress[name] for name in ("items", "final", "submissions", "targets")] == [2] * 4
    assert (manager.ok("GET", "~/dashboard")["gold"], manager.ok("GET", "~/duplicates")) == (
        0,
        None,
    )

    assert manager.upload(stars(4))["imported"] == 2
    assert min(ids(manager, 2, 3)) > max(gone)
    voter.next_task()
    assert voter.submit(tasks[2]).status_code == 404


def test_a_split_by_shares_is_seeded_stratified_and_keeps_copies_together(admin):
    pictures = {f"p{n}": photograph((48, 64), n) for n in range(20)}
    pictures |= {"copy": pictures["p0"], "small": pictures["p1"].resize((40, 30))}
    pictures |= {"mirrored": ImageOps.mirror(pictures["p2"]), "last": photograph((48, 64), 99)}
    files = {
        f"{name}.jpg": saved(picture, "JPEG", quality=70) for name, picture in pictures.items()
    }
    manager = admin.with_dataset(files, source="image")
    manager.curate("label", filter={"search": "p1"}, label="odd")
    manager.curate("label", filter={"search": "small"}, label="odd")

    def auto_split(seed):
        assert manager.curate("deal", train=2, val=1, test=1, seed=seed)["state"] == "done"
        return {name: item["split"] for name, item in manager.items().items()}

    splits = auto_split(1)
    assert splits != auto_split(2) and splits == auto_split(1)  # noqa: PT018
    for label in ("odd", ""):
        counts = Counter(item["split"] for item in manager.items(label=label).values())
        assert counts == {"train": 6, "val": 3, "test": 3}
    assert [splits[name] for name in ("copy", "small", "mirrored")] == [
        splits[f"p{n}"] for n in range(3)
    ]

    other = next(split for split in ("val", "test") if split != splits["small"])
    manager.curate("split", filter={"search": "small"}, split=other)
    found = manager.report("~/duplicates")
    assert [
        (sorted(item["name"] for item in group["items"]), group["is_identical"], group["is_parted"])
        for group in found["groups"]
    ] == [
        (["p1", "small"], False, True),
        (["copy", "p0"], True, False),
        (["mirrored", "p2"], False, False),
    ]
    manager.curate("deal", filter={"search": "p1"}, train=1, val=0, test=0)
    assert manager.items()["p1"]["split"] == other


def test_the_same_files_are_known_again_after_their_split_has_changed(admin):
    archive = {"set.zip": zipped({"train/a.png": png(star(5)), "test/b.png": png(star(6))})}
    manager = admin.with_dataset(archive)
    manager.curate("split", split="val")
    report = manager.upload(archive)
    assert (report["imported"], report["unchanged"], report["rejected"]) == (0, 2, [])


def test_a_csv_sets_what_it_can_and_names_each_row_that_it_cannot(manager):
    sheet = """\ufeffFile name;Class;Split\r
STAR0.png;\u00e9toile;Validation\r
star1;;test\r
;;\r
star2;a;train\r
star2;b;train\r
star3;c;soon\r
moon;d;\r
"""
    curation = manager.curate_from(sheet.encode())
    assert column(manager, "labels") == [["\u00e9toile"], [], [], []]
    assert column(manager, "split") == ["val", "test", None, None]
    assert curation["notes"] == [
        "Row 5 is left out. Row 6 gives its item another label.",
        "Row 6 is left out. Row 5 gives its item another label.",
        "Row 7 is left out. 'soon' is not train, val or test.",
        "Row 8 is left out. The dataset has no item 'moon'.",
    ]
    manager.undo(curation)
    assert column(manager, "split") == [None] * 4
    assert "Save it as UTF-8" in manager.curate_from(sheet[1:].encode("cp1252"))["failure"]


def test_rows_that_contradict_each_other_are_left_out_whole(manager):
    sheet = "Stars of 2026\n\nname;label;split\nstar0;a;train\nstar0;b;train\nstar0;a;\nstar1;a;val"
    curation = manager.curate_from(sheet.encode())
    assert column(manager, "split") == [None, "val", None, None]
    assert [note[:17] for note in curation["notes"]] == [f"Row {n} is left out" for n in (4, 5, 6)]


def test_percentages_must_add_up_and_a_label_that_a_split_lacks_is_named(manager):
    for shares, total in [((80, 20, 20), 120), ((70, 10, 10), 90)]:
        action = {"kind": "deal"} | dict(zip(("train", "val", "test"), shares, strict=True))
        answer = manager.call("POST", "~/curations", {"action": action, "filter": {}})
        assert (answer.status_code, f"add up to {total}%" in answer.text) == (422, True)
    manager.curate("label", label="common")
    manager.curate("label", ids(manager, 0), label="rare")
    lacking = "The split {} has no item with the label \u201crare\u201d."
    curation = manager.curate("deal", train=60, val=40, test=0)
    assert curation["notes"][1:] == curation["warnings"] == [lacking.format("val")]
    assert lacking.format("test") in manager.curate("split", ids(manager, 1), split="test")["notes"]


def test_an_import_follows_an_edited_measures_csv(admin):
    with zipfile.ZipFile(Path(__file__).parents[2] / "cli/gt-folder-1.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["measures.csv"] = b"name,label,split\n1,few,test\npair,both,train\nmoon,,val"
    manager = admin.with_dataset({"gt.zip": zipped(files)})
    found = {name: (item["split"], item["labels"]) for name, item in manager.items().items()}
    assert [found[name] for name in ("001", "002", "pair")] == [
        ("test", ["few"]),
        (None, []),
        ("train", ["both"]),
    ]
    assert "no item 'moon'" in str(manager.ok("GET", "~/uploads"))
