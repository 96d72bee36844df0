"""Ignore regions and COCO's ids, through all that people do to an item on a server."""

import numpy as np
import pytest
from sqlalchemy import select

from midrib.formats.gt.folder import FolderContents
from midrib.formats.stored.extras import EXTRA_ROLES
from midrib.server.core.snapshots.snapshot import take_snapshot
from midrib.server.jobs.presence import announce_worker
from midrib.server.store.references import unreferenced_among
from midrib.server.store.tables import Item
from tests.support.fixing import fix
from tests.support.people import answer
from tests.support.photographs import CROWD, STREET, street, street_pixels, summary_of
from tests.support.shapes import photograph, png, saved

IGNORE = "ignore/street.png"


@pytest.fixture
def manager(admin):
    manager = admin.with_dataset(source="image_and_shape", votes_needed=1, holes="keep")
    manager.upload(street(), min_area=400)
    return manager


def with_gt(export):
    return {
        n: category for n, (_, category, has) in summary_of(export.json("coco.json")).items() if has
    }


def target_path(manager, position):
    item = manager.item()
    return f"/items/{item['id']}/targets/{item['targets'][position]['id']}"


@pytest.mark.sql
def test_dropped_and_unusable_targets_are_ignored_and_the_others_keep_their_ids(manager):
    manager.ok("DELETE", dropped := target_path(manager, 0))
    task = manager.next_task()
    body = answer(task)
    body["targets"][0]["unusable"] = True
    manager.ok("PUT", f"/tasks/{task['id']}/submission", body)
    manager.ok("PUT", f"{target_path(manager, 1)}/label", {"label": "cat"})
    for _ in ("drawn", "cached"):
        export = manager.export(include="coco")
        assert np.array_equal(export.mask(IGNORE), street_pixels(501, 502, 504, CROWD))
        assert with_gt(export) == {503: 17}
        assert summary_of(export.json("coco.json")).keys() == STREET.keys()

    manager.ok("POST", f"{dropped}/restore")
    export = manager.finish(include="coco")  # the voter is asked again, and accepts them all
    assert with_gt(export) == {501: 1, 502: 18, 503: 17}
    assert np.array_equal(export.mask(IGNORE), street_pixels(504, CROWD, less=[502]))


def test_an_item_whose_targets_are_all_unusable_is_exported_as_one_region(manager):
    task = manager.next_task()
    targets = [{"id": target["id"], "unusable": True} for target in task["targets"]]
    manager.ok("PUT", f"/tasks/{task['id']}/submission", {"targets": targets})
    _, release = manager.release("v1", include=["coco"])
    assert np.array_equal(release.mask(IGNORE), street_pixels(*STREET))
    assert (with_gt(release), release.json("manifest.json")["without_targets"]) == ({}, ["street"])


def test_a_volunteers_fix_changes_the_segmentation_and_not_the_id(manager, site):
    manager.ok("DELETE", target_path(manager, 0))
    volunteer = manager.invite("ann")
    knife = {"tool": "knife", "points": [[300, 0], [300, 119]], "radius": 2}
    with announce_worker(site.database, ["previews"]):
        volunteer.submit(fix(volunteer, volunteer.next_task(), 1, [knife]))
    export = manager.export(include="coco")
    assert with_gt(export) == {502: 18, 503: 1}
    fixed = export.json("coco.json")["annotations"][1]
    assert fixed["segmentation"] == export.json("graph/street.json")["targets"][1]["shape"]
    assert fixed["area"] < STREET[503][1].sum()


def test_ids_follow_a_mend_and_new_outlines(manager, site):
    item = manager.item()
    stroke = {"radius": 5, "points": [[50, 55], [50, 115]]}
    mending = {"target_id": item["targets"][0]["id"], "strokes": [stroke]}
    manager.ok("POST", f"/items/{item['id']}/mendings", mending)
    manager.progress()
    export = manager.finish(include="coco")
    assert with_gt(export) == {501: 1, 502: 18, 503: 1}
    assert export.json("coco.json")["annotations"][0]["area"] > STREET[501][1].sum()

    (waiting,) = take_snapshot(site.database, manager.dataset, FolderContents()).items
    manager.ok("POST", f"/items/{item['id']}/outline")
    new = np.pad(np.ones((20, 30), bool), ((90, 10), (360, 10)))
    manager.outline(STREET[503][1], new, np.roll(STREET[504][1], 1), label="person")
    manager.progress()
    export = manager.finish(include="coco")
    assert with_gt(export) == {503: 1, 901: 1, 504: 1}
    assert np.array_equal(export.mask(IGNORE), street_pixels(501, 502, CROWD))
    # A release that was asked for before, and is built only now, still finds its files.
    (present,) = take_snapshot(site.database, manager.dataset, FolderContents()).items
    digests = {waiting.extras, present.extras, present.categories}
    assert (len(digests), unreferenced_among(site.database, digests)) == (3, set())


def test_a_release_is_scored_without_its_regions_and_lists_a_new_one_as_a_change(admin, site):
    manager = admin.with_dataset(street(), source="image_and_shape", votes_needed=1)
    with site.write() as db:  # as an earlier version stored it
        item = db.scalars(select(Item)).one()
        item.files = {role: item.files[role] for role in item.files.keys() - EXTRA_ROLES}
        item.extras = None
    before = manager.finish()
    first = manager.release("v1")[1]
    assert IGNORE not in first.namelist()
    assert "Ignore regions" not in first.text("README.md")

    report = manager.upload(street())
    assert (report["unchanged"], report["rejected"], manager.item()["votes"]) == (1, [], 1)
    view, release = manager.release("v2", include=["coco"])
    assert release.read("graph/street.json") == before.read("graph/street.json")
    assert with_gt(release) == {501: 1, 502: 18, 503: 1, 504: 16}
    assert view["card"]["ignoring_items"] == 1
    assert "In 1 of the 1 items, some objects have no ground truth" in release.text("README.md")
    assert "street,changed,ignore region" in release.text("changes.csv")
    assert "changed" not in manager.release("v3")[1].text("changes.csv")

    found = release.mask("skeleton/street.png")
    found[3:117, 107] = True
    path, files = f"/releases/{view['id']}/evaluations", [("files", ("street.png", png(found)))]
    manager.ok("POST", path, files=files, data={"name": "In the crowd"})
    manager.wait_for_jobs(lambda: manager.ok("GET", path)[0]["state"] != "running")
    assert manager.ok("GET", path)[0]["scores"]["f1"] == 1


def test_small_objects_of_masks_stay_out_when_their_item_is_prepared_again(admin):
    manager = admin.with_dataset(source="image_and_shape", votes_needed=1)
    files = {"a.png": saved(photograph((120, 400)))}
    files |= {f"masks/a_{n}.png": png(STREET[n][1]) for n in (501, 504)}
    patterns = {"pictures": "{name}.png", "annotations": "masks/{name}_*.png"}
    manager.upload(files, min_area=400, **patterns)
    manager.ok("POST", f"/items/{manager.item()['id']}/prepare", {"holes": "fill"})
    manager.progress()
    export = manager.finish()
    assert len(export.json("graph/a.json")["targets"]) == 1
    assert np.array_equal(export.mask("ignore/a.png"), street_pixels(504))
