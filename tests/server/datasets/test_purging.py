from itertools import product

import pytest

from midrib.server.store.backups.writing import write_backup
from midrib.server.store.references import references
from midrib.server.store.storage import Storage
from midrib.server.store.sweep import sweep
from midrib.server.store.tables import Illustration
from tests.support.photographs import with_three_targets
from tests.support.shapes import png, star, stars, zipped
from tests.support.sites import run_all_jobs, run_delayed_jobs
from tests.support.stores import files_named_by, rows_of


def stored(site):
    return set(site.storage.digests())


def busy_dataset(admin):
    """With a row in every table that names a file."""
    manager = with_three_targets(admin, votes_needed=1)
    manager.ok("POST", f"/items/{manager.item()['id']}/outline")
    task = manager.invite("outliner").next_task()
    body = {"outlines": task["outlining"]["outlines"][:2]}
    manager.invite("outliner").ok("PUT", f"/tasks/{task['id']}/submission", body)
    manager.progress(), manager.vote(), manager.review(3, is_gold=True)
    manager.ok("POST", "~/illustrations", content=png(star(9)))
    manager.report("~/duplicates")
    release, export = manager.release("1")
    predictions = [("files", ("a.zip", zipped({"stars.png": export.read("skeleton/stars.png")})))]
    manager.ok("POST", f"/releases/{release['id']}/evaluations", files=predictions)
    manager.ok("POST", f"/releases/{release['id']}/tokens", {})
    manager.curate("give", usernames=["outliner"])
    manager.ok("POST", "~/curations/sheet", files=[("files", ("a.csv", b"name,label"))])
    return manager


def test_every_digest_in_the_database_is_a_reference(site, admin):
    busy_dataset(admin)
    with site.database.snapshot() as connection:
        assert (
            {reference.digest for reference in references(connection)}
            == files_named_by(site)
            == stored(site)
        )


@pytest.mark.parametrize("through_the_bin", [False, True])
@pytest.mark.sql
def test_a_purge_leaves_no_row_and_only_the_files_that_others_have(site, admin, through_the_bin):
    kept = admin.with_dataset({"star.png": png(star())}, votes_needed=1)
    export, files, rows = kept.finish(), stored(site), rows_of(site)
    manager = busy_dataset(admin)
    manager.ok(
        "POST", "~/uploads", files=[("files", ("same.png", png(star())))], data={"preview": True}
    )
    if through_the_bin:
        manager.ok("DELETE", "~")
        admin.ok("POST", "/storage/sweep")
        run_all_jobs(site)
        assert len(stored(site)) > len(files) + 10
    manager.ok("DELETE", "~", params={"purge": True})
    assert manager.call("POST", "~/restore").status_code == 404
    assert admin.ok("GET", "/datasets", params={"deleted": True}) == []
    run_all_jobs(site)
    assert stored(site) == files
    assert {name for name, table_rows in rows_of(site).items() if table_rows != rows[name]} == {
        "users",
        "tokens",
    }
    assert kept.export().read("manifest.json") == export.read("manifest.json")
    assert admin.with_dataset().dataset > manager.dataset


def test_deleting_items_frees_their_files_and_the_zip_that_they_came_in(site, admin):
    manager = admin.with_dataset(stars(1), votes_needed=1)
    manager.finish()
    files = stored(site)
    upload = manager.upload({"more.zip": zipped(stars(3))})
    manager.finish()
    manager.curate("delete", filter={"upload": upload["id"]})
    run_all_jobs(site)
    assert stored(site) == files


def test_a_release_is_withdrawn_offered_again_and_purged(site, admin):
    manager = admin.with_dataset(stars(2), votes_needed=1)
    manager.finish()
    files, path = stored(site), f"/releases/{manager.release('1.0')[0]['id']}"
    link = manager.ok("POST", f"{path}/tokens", {})
    manager.ok("PUT", f"{path}/withdrawal", {"reason": "Wrong masks."})
    refused = manager.http.get(link["url"])
    assert (refused.status_code, "Wrong masks." in refused.json()["detail"]) == (410, True)
    assert manager.call("GET", f"{path}/gallery/0").status_code == 410
    manager.ok("DELETE", f"{path}/withdrawal")
    assert manager.http.get(link["url"]).status_code == 200

    manager.ok("DELETE", path)
    run_all_jobs(site)
    assert (stored(site), manager.http.get(link["url"]).status_code) == (files, 410)
    assert manager.call("DELETE", f"{path}/withdrawal").status_code == 409
    assert manager.call("POST", "~/releases", {"name": "1.0"}).status_code == 409
    assert manager.release("1.1")[0]["card"]["changes"] is None


def test_an_admin_sees_what_each_dataset_takes(site, admin):
    small = admin.with_dataset(stars(1))
    shared = sum(file.size for file in site.storage.listing())
    large = admin.with_dataset(stars(2))
    everything = sum(file.size for file in site.storage.listing())
    site.storage.put(b"refused")
    usage = admin.report("/storage")
    assert (usage["bytes"], usage["unused_bytes"]) == (everything + 7, 7)
    assert [(row["id"], row["bytes"], row["shared_bytes"]) for row in usage["datasets"]] == [
        (large.dataset, everything, shared),
        (small.dataset, shared, shared),
    ]


@pytest.mark.parametrize("commits_at_once", [False, True])
def test_a_file_that_is_stored_at_any_step_of_a_sweep_stays(
    site, manager, monkeypatch, commits_at_once
):
    steps = ("move_to_trash", "trashed_digests", "delete_from_trash")
    for step, is_before in product(steps, (True, False)):
        data, act = f"{step} {is_before}".encode(), getattr(Storage, step)
        digest = site.storage.put(data)

        def commit(digest=digest):
            with site.write() as db:
                db.add(Illustration(dataset_id=manager.dataset, digest=digest, media_type=""))

        def store(data=data):
            if not commits_at_once:
                site.storage.put(data)
                return
            with site.storage.pins.scope():
                site.storage.put(data), commit()

        def interrupted(*arguments, act=act, is_before=is_before, store=store):
            is_before and store()
            result = act(*arguments)
            is_before or store()
            return result

        with site.storage.pins.scope(), monkeypatch.context() as patch:
            patch.setattr(Storage, step, interrupted)
            sweep(site.database, site.storage)
            commit()
        assert digest in {file.digest for file in site.storage.listing()}, data
        assert site.storage.trashed_digests() == []


def test_what_a_killed_sweep_left_in_the_trash_is_read_backed_up_and_swept(site, manager, tmp_path):
    files = stored(site)
    site.storage.put(b"unused")
    site.storage.move_to_trash(stored(site))
    assert manager.next_task()["targets"]
    assert write_backup(site.database, site.storage, tmp_path / "b.zip").files == len(files) + 1
    sweep(site.database, site.storage)
    assert ({file.digest for file in site.storage.listing()}, site.storage.trashed_digests()) == (
        files,
        [],
    )


def test_a_pinned_file_is_swept_once_it_is_released(site, admin):
    with site.storage.pins.scope():
        digest = site.storage.put(b"on its way")
        admin.ok("POST", "/storage/sweep")
        run_all_jobs(site)
        assert stored(site) == {digest}
    run_delayed_jobs(site)
    assert (stored(site), rows_of(site)["jobs"]) == (set(), [])


@pytest.mark.sql
def test_a_sweep_waits_for_a_backup(site, manager, tmp_path):
    files = stored(site)

    def purging_meanwhile(digests):
        manager.ok("DELETE", "~", params={"purge": True})
        run_all_jobs(site)
        return digests

    write_backup(site.database, site.storage, tmp_path / "b.zip", purging_meanwhile)
    assert stored(site) == files
    run_delayed_jobs(site)
    assert stored(site) == set()
