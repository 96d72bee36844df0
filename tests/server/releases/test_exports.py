import hashlib

import numpy as np
import pytest
from pycocotools import mask as coco_mask
from sqlalchemy import select

from midrib.server.core.snapshots import rendering
from midrib.server.features.exports import actions
from midrib.server.jobs import claiming
from midrib.server.store.scratch import new_stream_name
from midrib.server.store.tables import Job
from tests.support.geometry import rules
from tests.support.people import points_of, rung
from tests.support.shapes import png, star, stars


@pytest.mark.parametrize(
    ("sizes", "winner", "rule", "hints"),
    [
        ([4, 4, 4], 4, "hints", 3),
        ([6, 3, 6], 6, "hints", 2),
        ([6, 3, 4], 4, "median", 1),
        ([3, 5, 3, 5], 5, "median", 2),
        ([4], 4, "hints", 1),
    ],
)
def test_the_export_holds_the_skeleton_that_the_papers_rule_picks(
    admin, sizes, winner, rule, hints
):
    manager = admin.with_dataset({"star.png": png(star())}, votes_needed=len(sizes))
    for index, size in enumerate(sizes):
        task = manager.invite(f"voter{index}").vote(lambda target, size=size: rung(target, size))
    export, (target,) = manager.export(), task["targets"]
    assert export.endpoints("star") == points_of(target, rung(target, winner))
    row = export.rows["star"]
    assert (row["rule"], row["hints"], row["votes"]) == (rule, str(hints), str(len(sizes)))


def test_two_votes_that_differ_are_merged(admin):
    manager = admin.with_dataset({"star.png": png(star())}, votes_needed=2)
    manager.vote(lambda target: [0, 1, 2])
    task = manager.invite("other").vote(lambda target: [0, 1, 5])
    export = manager.export()
    assert export.endpoints("star") == points_of(task["targets"][0], [0, 1, 2, 5])
    assert export.rows["star"]["rule"] == "merged"


def test_the_files_of_an_export_agree_with_each_other(admin):
    manager = admin.with_dataset({"sky/star.png": png(star())}, votes_needed=1)
    manager.vote()
    export = manager.export(include="mat,thumb")
    listed = export.json("manifest.json")["files"]
    assert sorted(export.namelist()) == sorted([*listed, "manifest.json"])
    assert all(hashlib.sha256(export.read(path)).hexdigest() == listed[path] for path in listed)
    assert {"mat/sky/star.mat", "thumb/sky/star.png"} < listed.keys()

    shape, skeleton = export.mask("shape/sky/star.png"), export.mask("skeleton/sky/star.png")
    (graph,) = export.json("graph/sky/star.json")["targets"]
    assert np.array_equal(shape, star())
    assert np.array_equal(coco_mask.decode(graph["shape"]), shape)
    assert graph["endpoints"] == rules.endpoints(skeleton)
    assert rules.broken_rules(shape, skeleton) == []
    stated = float(export.rows["sky/star"]["reconstruction_error"])
    assert stated == pytest.approx(rules.reconstruction_error(shape, skeleton), abs=1e-6)


def test_only_decided_items_are_exported(admin):
    manager = admin.with_dataset(stars(2), votes_needed=1)
    assert manager.export().rows == {}
    manager.vote()
    assert list(manager.export().rows) == ["star0"]
    expected = {"items": 2, "preparing": 0, "failed": 0, "final": 1, "submissions": 1}
    assert expected.items() <= manager.progress().items()


def test_names_stay_text_in_a_spreadsheet_and_in_a_header(admin):
    name = 'A"; b=é'
    manager = admin.with_dataset({"=1+1.png": png(star())}, name=name, votes_needed=1)
    manager.vote()
    assert list(manager.export().rows) == ["'=1+1"]
    header = manager.call("GET", "~/export").headers["content-disposition"]
    assert header == "attachment; filename*=UTF-8''A-b-%C3%A9-gt.zip"


def test_an_unknown_part_is_named(manager):
    response = manager.call("GET", "~/export?include=thumbs")
    assert response.status_code == 422
    assert "'thumbs'" in response.json()["detail"]


@pytest.mark.sql
def test_files_are_drawn_by_the_first_export_and_kept_for_the_next(site, admin, monkeypatch):
    manager = admin.with_dataset(stars(2), votes_needed=1)
    before = set(site.storage.digests())
    manager.vote()
    assert (manager.progress()["final"], set(site.storage.digests())) == (1, before)
    first = manager.export(include="thumb,history", dilate=1)
    monkeypatch.delattr(rendering, "draw_basic_files")
    again = manager.export(include="thumb,history", dilate=1)
    assert again.read("manifest.json") == first.read("manifest.json")


def test_an_export_that_fails_says_so_and_leaves_nothing_behind(site, admin, monkeypatch, tmp_path):
    manager = admin.with_dataset(stars(1), votes_needed=1)
    manager.vote()
    monkeypatch.delattr(rendering, "draw_basic_files")
    response = manager.call("GET", "~/export")
    assert (response.status_code, "NameError" in response.json()["detail"]) == (503, True)
    with site.read() as db:
        assert db.scalars(select(Job).filter_by(kind="export")).all() == []
    assert list(tmp_path.glob("files/scratch/*")) == []


def test_with_no_worker_an_export_is_refused_in_words(site, manager, monkeypatch):
    monkeypatch.setattr(actions, "_WORKER_WAIT_SECONDS", 0)
    monkeypatch.setattr(claiming, "has_due_job", lambda *_: False)
    response = manager.call("GET", "~/export")
    assert (response.status_code, "midrib worker" in response.json()["detail"]) == (503, True)


def test_the_parts_that_a_killed_server_left_are_cleared_after_a_day(site):
    scratch, old, new = site.storage.scratch, "1000000000-abc", new_stream_name()
    scratch.discard_abandoned()
    for stream in (old, new):
        scratch.put(stream, 0, b"part")
    scratch.discard_abandoned()
    assert [scratch.take(stream, 0) for stream in (old, new, new)] == [None, b"part", None]
