"""Uploads whose masks replace the shapes of existing items."""

import dataclasses
import io
from contextlib import closing

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import select

from midrib.formats.files.rle import Rle
from midrib.server.features.imports.attaching import attacher
from midrib.server.jobs.presence import announce_worker
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.tables import Attachment
from tests.support import fixing
from tests.support.attaching import (
    as_json,
    carry_out,
    counted,
    grey,
    preview,
    reasons_in,
    result,
    send,
    star_at,
)
from tests.support.people import PASSWORD, keeping
from tests.support.photographs import LABELS, with_three_targets
from tests.support.shapes import burr, photograph, png, saved, star, stars, strokes, zipped
from tests.support.sites import run_all_jobs, run_delayed_jobs, serving_in_process
from tests.support.traced_items import PLANT_FILES, TRACED

STAR, OTHER = star(), star(5)[::-1]
CORRECTED = np.roll(STAR, 1, axis=1)
THREE = [star_at(place, 5 + place) for place in range(3)]


def replace(manager, files, **fields):
    """With a preview, which must change nothing and say just what then happens."""
    manager.progress()
    items = manager.items()
    path, shown = preview(manager, "replacements", files, **fields)
    rows = manager.ok("GET", f"{path}/replacements")
    assert manager.items() == items
    report = carry_out(manager, path)
    assert (report["cost"], report["imported"]) == (shown["cost"], shown["items"])
    assert manager.ok("GET", f"{path}/replacements") == rows
    return report


def undo(manager, index=0):
    return manager.call("DELETE", f"/items/{manager.item(index)['id']}/replacement")


def standing(manager, index=0):
    item = manager.item(index)
    return item["state"], item["votes"]


def labels(manager):
    return [target["label"] for target in manager.item()["targets"]]


def shapes_in(export, name):
    return [Rle(**t["shape"]).decode() for t in export.json(f"graph/{name}.json")["targets"]]


@pytest.mark.sql
def test_votes_are_moved_or_lost_as_previewed_and_an_undo_brings_them_back(manager, voters):
    voters[0].vote()
    for voter in voters[1:]:
        voter.vote(keeping(3))
    before, (release, frozen) = manager.export(), manager.release("1.0")
    report = replace(manager, {"STAR_mask.png": png(CORRECTED)})
    assert counted(report["cost"]) == {
        "targets_changed": 1,
        "votes_moved": 1,
        "votes_lost": 2,
        "decisions_reopened": 1,
    }
    assert (standing(manager), manager.item()["is_replaced"]) == (("open", 1), True)
    assert voters[0].next_task() is None
    assert all(voter.vote() for voter in voters[1:])
    assert np.array_equal(manager.export().mask("shape/star.png"), CORRECTED)
    assert (
        manager.call("GET", f"/releases/{release['id']}/download").content == frozen.fp.getvalue()
    )

    assert undo(manager).status_code == 204
    assert standing(manager) == ("final", 3)
    assert manager.export().read("graph/star.json") == before.read("graph/star.json")
    assert undo(manager).status_code == 409


def test_no_vote_moves_to_another_shape_although_it_was_not_edited(manager, voters):
    for voter in voters:
        voter.vote()
    assert counted(replace(manager, {"star.png": png(OTHER)})["cost"]) == {
        "targets_changed": 1,
        "votes_lost": 3,
        "decisions_reopened": 1,
    }
    assert standing(manager) == ("open", 0)


def test_the_preview_has_a_picture_of_before_and_after(manager):
    path, _ = preview(manager, "replacements", {"star.png": png(OTHER)})
    response = manager.call("GET", f"{path}/replacements/{manager.item()['id']}/picture")
    red, _, blue = np.moveaxis(np.asarray(Image.open(io.BytesIO(response.content)), int), 2, 0)
    removed, added = (np.flatnonzero((side > 100).any(0)) for side in (red - blue, blue - red))
    assert removed.max() < 320 < added.min()


def test_the_same_mask_changes_nothing_and_the_earlier_one_brings_its_votes_back(manager, voters):
    voters[0].vote(keeping(3))
    before = manager.item()
    report = replace(manager, {"star.gif": grey(np.uint8(255) * ~STAR, "GIF")})
    assert (report["imported"], report["unchanged"], manager.item()) == (0, 1, before)
    send(manager, "replacements", {"star.png": png(OTHER)})
    assert replace(manager, {"star.png": png(STAR)})["cost"]["votes_returned"] == 1
    assert standing(manager) == ("open", 1)


def test_work_that_arrives_after_the_preview_is_moved_but_not_lost(admin):
    manager = admin.with_dataset({"a.png": png(STAR), "b.png": png(np.roll(STAR, -1, axis=1))})
    path, _ = preview(manager, "replacements", dict.fromkeys(["a.png", "b.png"], png(CORRECTED)))
    manager.vote()
    manager.vote(keeping(3))
    report = carry_out(manager, path)
    assert counted(report["cost"]) == {"targets_changed": 1, "votes_moved": 1}
    assert "since the preview" in reasons_in(report)["b.png"]
    assert (standing(manager, 1), manager.item(1)["is_replaced"]) == (("open", 1), False)


def test_an_open_task_ends_and_a_review_and_gold_return_with_an_undo(manager, voters):
    task = voters[0].next_task()
    manager.review(4, is_gold=True)
    cost = replace(manager, {"star.png": png(OTHER)})["cost"]
    assert (cost["reviews_ended"], cost["gold_ended"], cost["decisions_reopened"]) == (1, 1, 1)
    assert voters[0].submit(task).status_code == 409
    undo(manager)
    assert (manager.item()["state"], manager.item()["is_gold"]) == ("final", True)


def test_an_edited_export_changes_only_the_target_that_was_edited(admin):
    manager = with_three_targets(admin, votes_needed=1)
    manager.vote(keeping(3))
    export = manager.export(include="image,coco")
    files = {name: export.read(name) for name in export.namelist()}
    assert replace(manager, {"gt.zip": zipped(files)})["unchanged"] == 1

    edited = THREE[0] | np.roll(THREE[1], 3, axis=1) | THREE[2]
    report = replace(manager, {"gt.zip": zipped(files | {"shape/stars.png": png(edited)})})
    assert not report["rejected"]
    assert counted(report["cost"]) == {
        "targets_changed": 1,
        "votes_kept": 2,
        "votes_lost": 1,
        "decisions_reopened": 1,
    }
    assert replace(manager, {"stars.png": png(edited)})["unchanged"] == 1
    manager.vote(keeping(3))
    after = manager.export(include="coco")
    assert [each["id"] for each in after.json("coco.json")["annotations"]] == [0, 1, 2]
    assert labels(manager) == LABELS
    assert np.array_equal(shapes_in(after, "stars")[1], np.roll(THREE[1], 3, axis=1))
    assert [after.endpoints("stars", n) for n in (0, 2)] == [
        export.endpoints("stars", n) for n in (0, 2)
    ]


def test_targets_come_and_go_while_the_others_keep_their_votes_and_labels(admin):
    manager = with_three_targets(admin, votes_needed=1)
    item = manager.item()
    manager.ok(
        "PUT", f"/items/{item['id']}/targets/{item['targets'][2]['id']}/label", {"label": "x"}
    )
    manager.vote(keeping(3))
    cost = replace(manager, {"stars.png": grey(np.uint8(2 * THREE[1] + THREE[2]))})["cost"]
    assert counted(cost) == {"targets_removed": 1, "votes_kept": 2, "votes_lost": 1}
    assert (labels(manager), standing(manager)) == (["six", "x"], ("final", 1))

    results = [result(1, shape, category_id=2) for shape in (THREE[2], THREE[1], star_at(0, 4))]
    cost = replace(manager, {"r.json": as_json(results)})["cost"]
    assert counted(cost) == {"targets_added": 1, "votes_kept": 2, "decisions_reopened": 1}
    assert (labels(manager), manager.item()["is_outlined_by_model"]) == (
        ["six", "x", "seven"],
        True,
    )
    for _ in range(2):
        undo(manager)
    assert (labels(manager), standing(manager)) == (["five", "six", "x"], ("final", 1))
    assert not manager.item()["is_outlined_by_model"]


def test_a_dropped_target_stays_dropped(admin):
    manager = with_three_targets(admin)
    item = manager.item()
    manager.ok("DELETE", f"/items/{item['id']}/targets/{item['targets'][1]['id']}")
    assert replace(manager, {"stars.png": png(np.any(THREE, axis=0))})["unchanged"] == 1
    replace(manager, {"stars.png": png(THREE[2])})
    manager.ok("POST", f"/items/{item['id']}/targets/{item['targets'][1]['id']}/restore")
    assert labels(manager) == ["six", "seven"]


def test_the_fixes_of_an_unchanged_target_stay(admin, site):
    manager = fixing.with_wrong_shapes(admin, votes_needed=1)
    fixer = manager.invite("fixer")
    with announce_worker(site.database, ["previews"]):
        task = fixing.fix(fixer, fixer.next_task(), 0, [fixing.KNIFE])
        fixing.fix(fixer, task, 1, [fixing.BRIDGE])
    fixer.vote()
    _, post = shapes_in(manager.export(), "a")
    original = grey(np.uint8(fixing.PERSON + 2 * fixing.POST))
    assert replace(manager, {"a.png": original})["unchanged"] == 1

    cost = replace(manager, {"a.png": grey(np.uint8(post))})["cost"]
    assert (cost["repairs_replaced"], cost["votes_kept"]) == (1, 1)
    manager.ok("POST", f"/items/{manager.item()['id']}/prepare", {})
    assert standing(manager) == ("final", 1)
    assert np.array_equal(shapes_in(manager.export(), "a"), [post])
    assert len(fixer.ok("GET", "/me/data")["fixes"]) == 2
    fixer.ok("POST", "/me/erasure", {"votes": "keep", "password": PASSWORD})
    run_all_jobs(site)
    with site.read() as db:
        assert [fix["user_id"] for fix in db.scalar(select(Attachment.repairs))] == [None, None]


def test_a_waiting_item_gets_its_outline_and_a_failed_one_is_repaired(admin):
    manager = admin.with_dataset({"a.jpg": saved(photograph(STAR.shape))}, source="image")
    task = manager.next_task()
    cost = replace(manager, {"a.png": png(STAR)})["cost"]
    assert counted(cost) == {"targets_added": 1, "outlines_ended": 1}
    assert manager.outline(OTHER, task=task).status_code == 409
    undo(manager)
    assert manager.outline(OTHER, task=task).status_code == 200
    replace(manager, {"a.png": png(STAR)})
    assert manager.outline(~OTHER, task=task).status_code == 409  # it would overwrite the upload

    specks = np.zeros_like(STAR)
    specks[::5, ::5] = True
    manager = admin.with_dataset({"a.png": png(specks)}, name="Specks")
    assert manager.item()["state"] == "failed"
    replace(manager, {"a.png": png(STAR)})
    manager.vote()
    assert (standing(manager), manager.item()["width"]) == (("open", 1), 161)
    undo(manager)
    assert manager.item()["state"] == "failed"


def test_drawn_widths_stay_drawn_and_the_new_pixels_are_measured(admin):
    lines = [strokes((10, y, 110, y), width=5) for y in (30, 90)]
    files = {"a.jpg": saved(photograph((121, 121)))}
    manager = admin.with_dataset(files, source="image", structure="network", votes_needed=1)
    outline = dict.fromkeys(["shape", "drawn"], Rle.of(lines[0]).model_dump()) | {"label": ""}
    manager.ok("PUT", f"/tasks/{manager.next_task()['id']}/submission", {"outlines": [outline]})
    manager.progress()
    replace(manager, {"a.png": png(lines[0] | lines[1])})
    (target,) = manager.finish().json("graph/a.json")["targets"]
    assert Rle(**target["drawn"]) == Rle.of(lines[0])


def test_an_imported_skeleton_stays_if_it_fits_the_new_shape(admin):
    shape, line = (strokes((20, 60, 100, 60), width=width) for width in (21, 1))
    files = {"a.png": png(shape), "a_skeleton.png": png(line)}
    manager = admin.with_dataset(files, source="skeleton", votes_needed=1)
    replace(manager, {"a.png": png(shape | strokes((60, 60, 60, 20), width=15))})
    assert np.array_equal(manager.finish().mask("skeleton/a.png"), line)


def test_what_would_lose_a_shape_or_a_tracing_is_refused(admin, manager):
    before = manager.item()
    for data, cause in ((png(0 * STAR), "shows no shape"), (png(STAR[:80, :80]), "Its size")):
        assert cause in reasons_in(send(manager, "replacements", {"star.png": data}))["star.png"]
    assert manager.item() == before
    traced = admin.with_dataset(PLANT_FILES, name="Roots", **TRACED)
    mask = png(strokes((10, 10, 100, 100), size=(160, 200)))
    assert "Mend the tracing" in reasons_in(send(traced, "replacements", {"a.png": mask}))["a.png"]


def test_a_mask_is_read_with_the_options_of_its_item(admin):
    manager = admin.with_dataset()
    manager.upload({"a.png": grey(np.uint8(THREE[0] + 2 * THREE[1]))}, values="2")
    manager.upload({"b.png": png(~STAR)}, foreground="dark")
    files = {"a.png": grey(np.uint8(THREE[2] + 2 * THREE[1])), "b.png": png(STAR)}
    assert send(manager, "replacements", files)["unchanged"] == 2
    assert send(manager, "replacements", {"a.png": png(THREE[1])})["unchanged"] == 1


@pytest.mark.sql
def test_a_job_that_is_killed_goes_on_and_the_whole_upload_can_be_undone(admin, site, monkeypatch):
    manager = admin.with_dataset(files := stars(3), votes_needed=1)
    before, calls, new_shapes = manager.finish(), [], attacher.new_shapes

    def killed_once(*arguments):
        calls.append(arguments[2].name)
        if len(calls) == 2:
            raise RuntimeError("killed")
        return new_shapes(*arguments)

    monkeypatch.setattr(attacher, "new_shapes", killed_once)
    shifted = (np.roll(star(5 + n, 121 + n), 1, axis=1) for n in range(3))
    parts = [("files", (name, png(shape))) for name, shape in zip(files, shifted, strict=True)]
    upload = manager.ok("POST", "~/uploads", files=parts, data={"as": "replacements"})
    run_all_jobs(site)
    run_delayed_jobs(site)
    report = manager.ok("GET", path := f"/uploads/{upload['id']}")
    assert calls == ["star0", "star1", "star1", "star2"]
    assert (report["state"], report["imported"], report["cost"]["votes_moved"]) == ("done", 3, 3)

    manager.curate("delete", [manager.items()["star2"]["id"]])
    assert carry_out(manager, path, "undo")["notes"] == []
    assert manager.export().read("graph/star1.json") == before.read("graph/star1.json")


def test_a_study_says_how_many_picks_are_lost_and_takes_no_proposals(admin):
    files = {"a.jpg": saved(photograph((101, 101))), "a_mask.png": png(burr(0))}
    study = admin.with_dataset(files, source="image_and_shape", is_study=True)
    person = study.invite("participant")
    path = f"~/study/targets/{person.ok('POST', '~/study/sheet')['lines'][0]['target_id']}"
    endpoints = len(person.ok("GET", path)["candidates"][0])
    person.ok("PUT", f"{path}/pick", {"round": 1, "endpoints": endpoints})
    before = study.ok("GET", "~/study/report")
    assert replace(study, {"a.png": png(burr(1))})["cost"]["picks_lost"] == 1
    undo(study)
    assert study.ok("GET", "~/study/report") == before
    form = {"files": {"files": ("a.png", png(burr(1)))}, "data": {"as": "proposals"}}
    assert study.call("POST", "~/uploads", **form).status_code == 422


def test_a_replacement_can_be_undone_after_a_backup_is_restored(site, admin, tmp_path):
    manager = admin.with_dataset({"a.jpg": saved(photograph((101, 101)))}, source="image")
    assert manager.outline(first := star(5, 101)).is_success
    manager.progress()
    report = send(manager, "replacements", {"a.png": png(star(6, 101))})
    waiting, _ = preview(manager, "replacements", {"a.png": png(star(7, 101))})
    write_backup(site.database, site.storage, tmp_path / "backup.zip")
    with closing(Site(Settings(data_dir=tmp_path / "restored"))) as restored:
        restore_backup(restored.database, restored.storage, tmp_path / "backup.zip")
        with serving_in_process(restored) as http:
            manager = dataclasses.replace(manager, http=http)
            (row,) = manager.ok("GET", f"{waiting}/replacements")
            assert manager.call(
                "GET", f"{waiting}/replacements/{row['item_id']}/picture"
            ).is_success
            manager.ok("POST", f"/uploads/{report['id']}/undo")
            run_all_jobs(restored)
            manager.ok("POST", f"/items/{row['item_id']}/outline")
            (earlier,) = manager.next_task()["outlining"]["outlines"]
            assert np.array_equal(Rle(**earlier["shape"]).decode(), first)
