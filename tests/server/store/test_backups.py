import json
import zipfile
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from sqlalchemy import select

from midrib.errors import InputError
from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups import writing
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.database import BaseTable
from midrib.server.store.migrate import migrate
from midrib_workers.runner import run_waiting_jobs
from tests.support.databases import new_database, postgres_server_url
from tests.support.people import keeping
from tests.support.shapes import stars, zipped
from tests.support.sites import serving_in_process


@pytest.fixture
def empty_site(request, tmp_path):
    with ExitStack() as stack:
        url = None
        if getattr(request, "param", "") == "to postgresql":
            url = stack.enter_context(new_database(postgres_server_url()))
        settings = Settings(data_dir=tmp_path / "restored", database_url=url)
        yield stack.enter_context(closing(Site(settings)))


@pytest.fixture
def backup(site, manager, tmp_path):
    write_backup(site.database, site.storage, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def contents(site):
    with site.read() as db:
        rows = {
            t.name: db.execute(select(t).order_by(t.c.id)).all()
            for t in BaseTable.metadata.sorted_tables
            if t.name != "store_claims"  # a restore gives it a new token
        }
        undrafted = db.scalars(select(BaseTable.metadata.tables["tasks"].c.draft.is_(None))).all()
    return rows, sorted(undrafted), sorted(site.storage.digests())


def changed(path, change):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(files)
    path.write_bytes(zipped(files))


@pytest.mark.parametrize("empty_site", ["to sqlite", "to postgresql"], indirect=True)
@pytest.mark.sql
def test_a_restored_site_is_the_same_and_work_goes_on(site, admin, empty_site, tmp_path):
    manager = admin.with_dataset(stars(3), votes_needed=1, name="\ud55c\uae00 \u2028 '\"")
    voter = manager.invite("Zo\u00eb")
    voter.vote(keeping(3))
    manager.review(4)
    voter.vote()  # its integration is still to run
    write_backup(site.database, site.storage, tmp_path / "backup.zip")
    migrate(empty_site.database)
    ensure_admin(empty_site)  # as if it had been started once
    restore_backup(empty_site.database, empty_site.storage, tmp_path / "backup.zip")
    assert contents(empty_site) == contents(site)

    with serving_in_process(empty_site) as http:
        there = {"http": http, "wait_for_jobs": lambda _: run_waiting_jobs(empty_site)}
        assert replace(manager, **there).invite("newcomer").vote()
        assert len(replace(manager, **there).export().rows) == 3


@pytest.mark.sql
def test_a_backup_shows_one_moment_of_a_busy_site(site, manager, empty_site, tmp_path, monkeypatch):
    before, add_table, names = contents(site), writing._add_table, iter(range(99))

    def add_table_as_people_join(*arguments):
        manager.invite(f"person{next(names)}").next_task()
        return add_table(*arguments)

    monkeypatch.setattr(writing, "_add_table", add_table_as_people_join)
    write_backup(site.database, site.storage, tmp_path / "backup.zip")
    restore_backup(empty_site.database, empty_site.storage, tmp_path / "backup.zip")
    assert contents(empty_site) == before != contents(site)


@pytest.mark.parametrize("empty_site", ["to sqlite", "to postgresql"], indirect=True)
@pytest.mark.parametrize("has_counters", [True, False], ids=["new backup", "early backup"])
def test_no_id_is_used_again_after_a_restore(site, manager, empty_site, tmp_path, has_counters):
    manager.upload(stars(2))
    newest = max(item["id"] for item in manager.items().values())
    purged = manager.with_dataset()
    purged.ok("DELETE", "~", params={"purge": True})
    manager.curate("delete", items=[newest - 1, newest])
    write_backup(site.database, site.storage, path := tmp_path / "backup.zip")
    if not has_counters:
        changed(path, with_header(last_ids=None))
    restore_backup(empty_site.database, empty_site.storage, path)
    with serving_in_process(empty_site) as http:
        there = replace(manager, http=http, wait_for_jobs=lambda _: run_waiting_jobs(empty_site))
        added = there.with_dataset(stars(1))
        assert added.dataset > purged.dataset
        assert added.item()["id"] > newest


def test_a_site_that_is_in_use_is_not_overwritten(site, backup):
    before = contents(site)
    with pytest.raises(InputError, match="empty one"):
        restore_backup(site.database, site.storage, backup)
    assert contents(site) == before


def test_only_a_backup_is_replaced_and_others_cannot_read_it(site, backup, tmp_path):
    write_backup(site.database, site.storage, backup)
    assert backup.stat().st_mode & 0o077 == 0
    (other := tmp_path / "thesis.zip").write_bytes(zipped({"a": "b"}))
    with pytest.raises(InputError, match="not a backup"):
        write_backup(site.database, site.storage, other)
    assert zipfile.ZipFile(other).namelist() == ["a"]


def with_header(**fields):
    return lambda f: f.update({"backup.json": json.dumps(json.loads(f["backup.json"]) | fields)})


def a_file(files):
    return next(name for name in files if name.startswith("files/"))


def test_a_damaged_or_newer_backup_is_refused_and_leaves_the_site_empty(empty_site, backup):
    whole = backup.read_bytes()
    for change, reason in [
        (with_header(format_version=2), "newer Midrib"),
        (with_header(revision="9999"), "newer Midrib"),
        (lambda files: files.pop("backup.json"), "not a Midrib backup"),
        (lambda files: files.pop(a_file(files)), "damaged"),
        (lambda files: files.update({a_file(files): b"other"}), "other content"),
        (lambda files: files.update({"tables/targets.jsonl": b""}), "0 rows of 1"),
        (lambda files: files.update({"tables/targets.jsonl": b"{"}), "damaged"),
    ]:
        changed(backup, change)
        with pytest.raises(InputError, match=reason):
            restore_backup(empty_site.database, empty_site.storage, backup)
        backup.write_bytes(whole)
    assert restore_backup(empty_site.database, empty_site.storage, backup).rows["items"] == 1
