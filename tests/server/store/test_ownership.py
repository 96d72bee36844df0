"""A store of files belongs to one database, and no other can sweep it."""

import json
import shutil
import sqlite3
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import update

from midrib.errors import InputError
from midrib.server.features.accounts.actions import ensure_admin
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store import ownership
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.migrate import migrate
from midrib.server.store.ownership import ForeignStoreError, claim_if_free, verify_claim
from midrib.server.store.storage import Storage
from midrib.server.store.sweep import sweep
from midrib.server.store.tables import StoreClaim
from tests.support.databases import new_database, postgres_server_url
from tests.support.shapes import stars
from tests.support.sites import run_all_jobs, serving_in_process


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def second(stack, site, tmp_path):
    """Another database, with the same store."""
    return stack.enter_context(closing(Site(Settings(data_dir=tmp_path))))


def stored(site):
    return {file.digest for file in site.storage.listing()}


def move(site, second, folder):
    write_backup(site.database, site.storage, folder / "site.zip")
    restore_backup(second.database, second.storage, folder / "site.zip")


def test_a_restore_takes_the_store_from_the_database_that_was_backed_up(
    site, manager, second, tmp_path
):
    move(site, second, tmp_path)
    with serving_in_process(second) as http:
        moved = replace(manager, http=http, wait_for_jobs=lambda _: run_all_jobs(second))
        files = stored(site)
        added = moved.with_dataset(stars(3), votes_needed=1)
        added.finish(), added.release("1")
        all_files = stored(site)

        for start_or_run in (claim_if_free, verify_claim, sweep):
            with pytest.raises(ForeignStoreError):
                start_or_run(site.database, site.storage)
        manager.curate("delete")
        run_all_jobs(site)
        assert stored(site) == all_files > files

        added.ok("DELETE", "~", params={"purge": True})
        run_all_jobs(second)
        assert stored(site) == files


@pytest.mark.sql
def test_a_copy_made_with_the_databases_own_tools_is_not_the_owner(stack, site, manager, tmp_path):
    site.database.close()
    if site.database.is_sqlite:
        with closing(sqlite3.connect(site.database.engine.url.database)) as original:
            original.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
        url = f"sqlite:///{tmp_path / 'copy.db'}"
    else:
        url = stack.enter_context(new_database(postgres_server_url(), site.settings.database_url))
    copy = stack.enter_context(closing(Site(Settings(data_dir=tmp_path, database_url=url))))
    files = stored(site)
    manager.upload(stars(2))
    later_files = stored(site) - files
    with pytest.raises(ForeignStoreError):
        claim_if_free(copy.database, copy.storage)

    # Even when it is given the store, it leaves the files that it has never named.
    assert ownership.claim(copy.database, copy.storage, copy.storage.digests()) == later_files
    copy.storage.put(b"unused")
    sweep(copy.database, copy.storage)
    assert stored(site) == files | later_files != files


def test_an_upgraded_site_claims_its_store_and_keeps_what_may_be_anothers(site, manager, second):
    (site.storage.folder / "owner.json").unlink()
    theirs = site.storage.put(b"of a database that shared the store")
    migrate(second.database), ensure_admin(second)
    with pytest.raises(ForeignStoreError):
        claim_if_free(second.database, second.storage)

    claim_if_free(site.database, site.storage)
    manager.curate("delete")
    run_all_jobs(site)
    usage = manager.report("/storage")
    assert (stored(site), usage["unused_bytes"], usage["foreign_bytes"]) == ({theirs}, 0, 35)


def test_an_empty_store_goes_to_the_database_that_starts_last(site, second):
    migrate(second.database)
    claim_if_free(second.database, second.storage)
    with pytest.raises(ForeignStoreError):
        verify_claim(site.database, site.storage)


def test_a_backup_of_another_site_does_not_take_the_store(site, manager, second, tmp_path):
    with closing(Site(Settings(data_dir=tmp_path / "unrelated"))) as unrelated:
        migrate(unrelated.database)
        with pytest.raises(InputError, match="empty store"):
            move(unrelated, second, tmp_path)
    verify_claim(site.database, site.storage)


def test_a_sweep_stops_when_the_store_is_claimed_under_it(
    site, manager, second, tmp_path, monkeypatch
):
    unused, move_to_trash = site.storage.put(b"unused"), Storage.move_to_trash
    migrate(second.database)

    def trash_and_lose_the_store(*arguments):
        move_to_trash(*arguments)
        ownership.claim(second.database, second.storage, [])

    monkeypatch.setattr(Storage, "move_to_trash", trash_and_lose_the_store)
    with pytest.raises(ForeignStoreError):
        sweep(site.database, site.storage)
    assert site.storage.read(unused) == b"unused"


def test_a_data_folder_can_be_moved_as_a_whole(tmp_path):
    with closing(Site(Settings(data_dir=tmp_path / "old"))) as site:
        migrate(site.database)
        claim_if_free(site.database, site.storage)
        site.storage.put(b"unused")
    shutil.move(tmp_path / "old", tmp_path / "new")
    with closing(Site(Settings(data_dir=tmp_path / "new"))) as site:
        sweep(site.database, site.storage)
        assert stored(site) == set()


def test_a_claim_of_version_1_is_honoured(tmp_path):
    stored_claim = (Path(__file__).parents[2] / "released/formats/owner-1.json").read_bytes()
    keys = {name: json.loads(stored_claim)[name] for name in ("site", "token")}
    with closing(Site(Settings(data_dir=tmp_path))) as site:
        migrate(site.database)
        site.storage.write_record("owner.json", stored_claim)
        with pytest.raises(ForeignStoreError):
            verify_claim(site.database, site.storage)
        with site.write() as db:
            db.execute(update(StoreClaim).values(keys))
        verify_claim(site.database, site.storage)
