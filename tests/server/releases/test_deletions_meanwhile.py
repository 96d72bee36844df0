"""Releases and downloads while items are deleted, votes erased and files swept."""

import hashlib
import io

import pytest
from sqlalchemy import delete, func, select

from midrib.formats.files import zip_writer
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.snapshots import gt_folder
from midrib.server.store.tables import RenderedItem
from midrib_workers.runner import run_waiting_jobs
from tests.support.people import PASSWORD, Export, keeping
from tests.support.shapes import stars
from tests.support.sites import run_all_jobs
from tests.support.stores import files_named_by

PARTS = ["history", "thumb", "parquet"]
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


@pytest.fixture
def manager(admin):
    return admin.with_dataset(stars(4), votes_needed=1)


@pytest.fixture
def leaver(manager):
    """Has the only votes on the first and the third item. A review stands on the third."""
    leaver = manager.invite("leaver")
    for person in (leaver, manager, leaver, manager):
        person.vote(keeping(4))
    manager.review(5, 2)
    manager.progress()
    return leaver


@pytest.fixture
def meanwhile(site, monkeypatch):
    """Runs an event, its jobs and the sweep, once so many items have been written."""
    monkeypatch.setattr(zip_writer, "_CHUNK", 1)  # so that each file goes out at once

    def arrange(event, after, *, runs_jobs=True):
        written, original = [], gt_folder.build_item

        def interrupted(*arguments):
            written.append(original(*arguments))
            if len(written) == after:
                event()
                for queue in ("cpu", "export") if runs_jobs else ():
                    run_waiting_jobs(site, queue)
            return written[-1]

        monkeypatch.setattr(gt_folder, "build_item", interrupted)

    return arrange


def erase(person):
    person.ok("POST", "/me/erasure", {"votes": "delete", "password": PASSWORD})


def delete_item(manager, item_id):
    manager.ok("POST", "~/curations", {"action": {"kind": "delete"}, "items": [item_id]})


def names_in(export):
    """Of a zip that is whole, and holds just what its manifest lists."""
    listed = export.json("manifest.json")["files"]
    assert sorted(export.namelist()) == sorted([*listed, "manifest.json"])
    assert all(hashlib.sha256(export.read(path)).hexdigest() == listed[path] for path in listed)
    assert {path[6:-5] for path in listed if path.startswith("graph/")} == export.rows.keys()
    return list(export.rows)


def left_out(view):
    return {why: named["names"] for why, named in view["card"]["left_out"].items()}


def check_lacks_the_leaver(export):
    assert names_in(export) == ["star1", "star2", "star3"]
    assert (export.rows["star2"]["rule"], export.rows["star2"]["votes"]) == ("review", "0")
    assert export.json("history/star2.json")["submissions"] == []


@pytest.mark.parametrize(("after", "runs_jobs"), [(1, True), (4, False)])
def test_a_release_is_made_without_votes_erased_meanwhile(
    site, manager, leaver, meanwhile, after, runs_jobs
):
    meanwhile(lambda: erase(leaver), after, runs_jobs=runs_jobs)
    view, export = manager.release("1", include=PARTS)
    check_lacks_the_leaver(export)
    assert (view["card"]["items"], view["card"]["voters"]) == (3, 1)
    assert left_out(view) == {"votes": ["star0"]}


@pytest.mark.parametrize(("after", "runs_jobs"), [(2, True), (4, False)])
def test_a_download_ends_whole_and_without_votes_erased_meanwhile(
    manager, leaver, meanwhile, after, runs_jobs
):
    meanwhile(lambda: erase(leaver), after, runs_jobs=runs_jobs)
    check_lacks_the_leaver(manager.export(include=",".join(PARTS)))


@on_sqlite
@pytest.mark.sql
def test_no_drawing_of_an_erased_vote_is_kept(site, manager, leaver, meanwhile):
    meanwhile(lambda: erase(leaver), 4)
    manager.export()
    with site.read() as db:
        assert db.scalar(select(func.count(RenderedItem.id)).filter_by(item_id=1)) == 0


@on_sqlite
def test_no_file_with_an_erased_vote_is_left_by_a_release(site, manager, leaver, meanwhile):
    def erase_and_sweep():
        erase(leaver)
        run_all_jobs(site)

    meanwhile(erase_and_sweep, 4)
    manager.release("1", include=PARTS)
    run_all_jobs(site)
    assert set(site.storage.digests()) == files_named_by(site)


@on_sqlite
@pytest.mark.parametrize("deleted", [1, 4])
@pytest.mark.sql
def test_a_release_is_made_without_an_item_deleted_meanwhile(manager, leaver, meanwhile, deleted):
    meanwhile(lambda: delete_item(manager, deleted), 2)
    view, export = manager.release("1", include=PARTS)
    assert (len(names_in(export)), view["card"]["items"]) == (3, 3)
    assert left_out(view) == {"deleted": [f"star{deleted - 1}"]}


@on_sqlite
def test_a_download_goes_on_past_an_item_deleted_meanwhile(manager, leaver, meanwhile):
    manager.export()
    meanwhile(lambda: delete_item(manager, 3), 1)
    assert names_in(manager.export(include=",".join(PARTS))) == ["star0", "star1", "star3"]


@on_sqlite
def test_kept_drawings_that_are_swept_meanwhile_are_drawn_again(site, manager, leaver, meanwhile):
    def forget_drawings():
        with site.write() as db:
            db.execute(delete(RenderedItem))
            sweep_soon(db)

    before = manager.export()
    meanwhile(forget_drawings, 1)
    assert manager.export().read("manifest.json") == before.read("manifest.json")


@on_sqlite
def test_a_release_that_loses_every_item_before_its_turn_says_so_on_its_card(site, admin):
    manager = admin.with_dataset(stars(1), votes_needed=1)
    (leaver := manager.invite("leaver")).vote()
    manager.ok("POST", "~/releases", {"name": "1", "include": PARTS})
    erase(leaver)
    manager.progress()
    assert left_out(manager.ok("GET", "/releases/1")) == {"votes": ["star0"]}
    assert names_in(Export(io.BytesIO(manager.call("GET", "/releases/1/download").content))) == []
