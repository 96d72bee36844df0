"""Attention checks: what a person is shown, how it is scored, and what it must not change."""

import json
import random
from itertools import pairwise

import numpy as np
import pytest
from sqlalchemy import update

from midrib.formats.files.rle import Rle
from midrib.server.core.tasks.check_record import has_missed_too_many
from midrib.server.store.tables import Target
from tests.support.checks import (
    batch,
    carefully,
    carelessly,
    confirm,
    is_check,
    tripod,
    with_tripods,
    work_through,
)
from tests.support.people import rung
from tests.support.shapes import photograph, saved
from tests.support.sites import run_all_jobs


@pytest.fixture(autouse=True)
def _same_draws():
    random.seed(0)
    yield
    random.seed()


def names(tasks):
    return [task["item"]["name"] for task in tasks]


def checks_in(*screens):
    return [task for screen in screens for task in screen if is_check(task)]


def record(manager, name):
    member = manager.member(name)
    return member["checks_passed"], member["checks_missed"], member["moved_by"]


@pytest.mark.sql
def test_a_careless_volunteer_is_moved_and_a_careful_one_is_not(admin):
    manager = with_tripods(admin, 30, votes_needed=2)
    careful, careless = manager.invite("careful"), manager.invite("careless")
    screens = work_through(careful, active_ms=1000)
    checks, tiles = checks_in(*screens), sum(map(len, screens))
    assert checks_in(screens[0])
    assert 6 <= len(checks) <= 11
    assert record(manager, "careful") == (len(checks), 0, None)
    for before, after in pairwise(screens):
        assert len(set(names(before + after))) == len(before + after)
    # The checks took nothing from the real votes, and are work like any other.
    assert manager.progress()["submissions"] == manager.member("careful")["submissions"] == 30
    assert manager.member("careful")["total_active_ms"] == 1000 * tiles
    assert careful.ok("GET", "~/figures")["submissions"] == tiles
    assert len(careful.ok("GET", "~/tasks")) == careful.ok("GET", "~/workload")["done"] == tiles

    first = batch(careless)
    second = batch(careless, without=[task["id"] for task in first])
    in_flight = batch(careless, without=[task["id"] for task in first + second])
    confirm(careless, first + second, carelessly)
    assert record(manager, "careless") == (0, 4, "checks")
    reply = careless.ok("POST", "~/tasks/batch", {"count": 8})
    assert (reply["tasks"], reply["editor_only"]) == ([], "moved")
    confirm(careless, in_flight, carelessly)
    assert not is_check(careless.vote())
    assert manager.ok("GET", "~/dashboard")["newly_moved"] == 1
    assert manager.call("GET", "~/members.csv").text.strip().endswith(",checks,0")
    assert "check" not in careless.call("GET", "/me/data").text.replace('"checks"', "")

    manager.change_member("careless", is_moved=False)
    assert manager.ok("GET", "~/dashboard")["newly_moved"] == 0
    confirm(careless, screen := batch(careless), carelessly)
    assert checks_in(screen)
    assert manager.member("careless")["moved_by"] is None
    work_through(careless)
    export = manager.export(include="history")
    for name in export.rows:
        assert len(export.endpoints(name)) == 3
        assert len(export.json(f"history/{name}.json")["submissions"]) == 2


@pytest.mark.sql
def test_a_batch_that_could_hold_the_whole_dataset_has_its_share_of_checks(admin):
    manager = with_tripods(admin, 8, check_share=0.5)
    careless = manager.invite("careless")
    confirm(careless, screen := batch(careless, 24), carelessly)
    assert len(set(names(screen))) == len(screen) == 8
    assert record(manager, "careless") == (0, 4, "checks")
    work_through(manager.invite("careful"), count=24)
    assert manager.member("careful")["submissions"] == 8


@pytest.mark.parametrize(
    ("results", "is_moved"),
    [
        ("--", False),
        ("---", True),
        ("+---", False),
        ("+----", True),
        ("--+--", True),
        ("-+-+-", False),
        ("---++--", False),
    ],
)
def test_the_rule_forgives_slips(results, is_moved):
    assert has_missed_too_many([mark == "+" for mark in results]) == is_moved


def test_nothing_but_the_missing_limb_sets_a_check_apart(admin):
    manager = with_tripods(admin, 36, folders=("a/", "b/"))
    person, places = manager.invite("person"), []
    for _ in range(8):  # as on a phone
        screen = batch(person, 3)
        assert [t["targets"] for t in batch(person, 3)] == [t["targets"] for t in screen]
        for check in checks_in(screen):
            (target,), others = check["targets"], [task for task in screen if task is not check]
            shared = check.keys() - {"id", "item", "targets"}
            assert all(check[key] == others[0][key] for key in shared)
            assert target["label"] in {task["targets"][0]["label"] for task in others}
            assert set(rung(target, 3)) - set(target["suggested"]) <= set(target["ghosts"])
            assert target["is_asked"]
            assert not target["needs_editor"]
            places.append(sorted(task["id"] for task in screen).index(check["id"]))
        confirm(person, screen)
    assert 5 <= len(places) <= 7
    assert len(set(places)) > 1
    assert not checks_in(batch(manager))


@pytest.mark.sql
def test_any_sign_of_looking_is_accepted_and_changes_no_item(admin):
    manager = with_tripods(admin, 24, check_share=0.5)
    person = manager.invite("person")
    screen = batch(person, 16)
    flagged, marked, unusable, edited, other, skipped, missed, _ = checks_in(screen)
    before = manager.items(), manager.progress()

    person.ok("PUT", f"/tasks/{flagged['id']}/flag", {"reason": "Odd"})
    confirm(person, [marked], lambda target: carelessly(target) | {"flag": {"reason": "Odd"}})
    confirm(person, [unusable], lambda target: {"unusable": True})
    confirm(person, [edited], carelessly, made_in="editor")
    assert record(manager, "person") == (4, 0, None)
    person.ok("PUT", f"/tasks/{skipped['id']}/skip")
    assert person.ok("GET", "~/workload")["skipped"] == 0
    person.ok("PUT", f"/tasks/{missed['id']}/draft", {"targets": [_mended(missed)]})
    confirm(person, [missed], carelessly)
    confirm(person, [missed, flagged], carefully)  # only the first answer is scored
    assert record(manager, "person") == (4, 1, None)
    assert (manager.items(), manager.progress()) == before
    assert manager.ok("GET", "~/dashboard")["flagged"] == 0

    person.ok("DELETE", "~/skips")
    assert skipped["id"] not in [task["id"] for task in batch(person, 10)]
    manager.curate("delete", filter={})
    assert record(manager, "person") == (4, 1, None)
    assert person.call("GET", f"/tasks/{other['id']}").status_code == 404


def _mended(check):
    return {"id": check["targets"][0]["id"], **carefully(check["targets"][0])}


def test_a_cap_is_met_exactly_and_the_editor_never_gets_a_check(admin):
    manager = with_tripods(admin, 16)
    stays, leaves = manager.invite("stays"), manager.invite("leaves")
    for name in ("stays", "leaves"):
        manager.change_member(name, cap=8)
    screens = work_through(stays, count=5)
    assert checks_in(*screens)
    assert sum(map(len, screens)) == 8
    assert checks_in(batch(leaves))
    in_editor = list(iter(leaves.vote, None))
    assert len(in_editor) == 8
    assert not checks_in(in_editor)
    assert not batch(leaves)


def test_checks_keep_to_items_that_a_person_may_see_and_to_limbs_that_were_kept(admin, site):
    manager = with_tripods(admin, 14, check_share=0.5)
    person, _ = manager.invite("person"), manager.invite("other")
    ids = [item["id"] for item in manager.items().values()]
    manager.curate("give", ids[6:8], usernames=["other"])
    manager.curate("aside", ids[8:10])
    for item_id, keeps_limb in zip(ids[10:], (False, False, True, False), strict=True):
        (target,) = manager.ok("GET", f"/items/{item_id}")["targets"]
        with site.read() as db:
            limb = db.get_one(Target, target["id"]).limb
        tips = [tip for tip in rung(target, 3) if keeps_limb or tip != limb["tip"]]
        review = {"targets": [{"id": target["id"], "tips": tips}]}
        manager.ok("POST", f"/items/{item_id}/reviews", review)
    manager.progress()
    assert [name for name in names(checks_in(batch(person, 8))) if name >= "06"] == ["12"]
    manager.curate("give", ids[12:13], usernames=["other"])
    assert "12" not in names(batch(person, 8))


def test_a_photograph_gives_a_check_one_target(admin):
    files, annotations = {}, []
    for image in range(8):
        files[f"{image}.png"] = saved(photograph((76, 228), image))
        for n in range(3):
            shape = np.pad(tripod(image + n), ((0, 0), (76 * n, 76 * (2 - n))))
            ids = {"id": len(annotations), "image_id": image, "category_id": n}
            annotations.append(ids | {"segmentation": Rle.of(shape).model_dump()})
    images = [{"id": n, "file_name": f"{n}.png", "width": 228, "height": 76} for n in range(8)]
    categories = [{"id": n, "name": name} for n, name in enumerate("abc")]
    document = {"images": images, "categories": categories, "annotations": annotations}
    files["a.json"] = json.dumps(document).encode()
    settings = {"workspace": "grid", "extra_tips": 0, "check_share": 0.2, "votes_needed": 1}
    manager = admin.with_dataset(files, source="image_and_shape", **settings)
    person = manager.invite("person")
    checks = checks_in(*work_through(person, count=3))
    assert len(checks) >= 3
    assert {len(check["targets"]) for check in checks} == {1}
    assert record(manager, "person") == (len(checks), 0, None)
    assert manager.progress()["final"] == 8


def test_targets_of_an_earlier_version_serve_once_the_grid_is_switched_on(admin, site):
    manager = with_tripods(admin, 10, workspace="editor")
    with site.write() as db:
        db.execute(update(Target).values(has_limb=None, limb=None))
    manager.ok("PATCH", "~", {"workspace": "choice"})
    assert not checks_in(batch(manager.invite("early"), 4))
    run_all_jobs(site)
    assert checks_in(batch(manager.invite("late"), 4))
