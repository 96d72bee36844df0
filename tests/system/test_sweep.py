"""A real server purges a dataset beside an upload of the same files, a backup and a SIGKILL."""

import hashlib
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.backups.restoring import restore_backup
from midrib.server.store.backups.writing import write_backup
from midrib.server.store.references import references
from tests.support.servers import serving, wait_until
from tests.support.shapes import stars


def named(site):
    with site.database.snapshot() as connection:
        return {reference.digest for reference in references(connection)}


@pytest.mark.full
def test_no_file_is_lost_and_none_is_left(tmp_path, database_url):
    settings = {"data_dir": tmp_path, "database_url": database_url}
    files, store = stars(6), tmp_path / "files"
    with closing(Site(Settings(**settings))) as site:
        with serving(tmp_path, **settings, job_hold_seconds=2) as server:
            manager = server.admin().with_dataset(files, votes_needed=1)
            for _ in range(2):
                manager.ok("DELETE", "~", params={"purge": True})
                manager = manager.with_dataset(files, votes_needed=1)
                assert manager.progress()["targets"] == 6

            for number in range(6000):  # so that the next sweep can be caught at it
                digest = hashlib.sha256(b"%d" % number).hexdigest()
                (store / digest[:2]).mkdir(exist_ok=True)
                (store / digest[:2] / digest).touch()
            family = [
                parent := psutil.Process(server.process.pid),
                *parent.children(recursive=True),
            ]
            manager.ok("DELETE", "~", params={"purge": True})
            wait_until(lambda: next((store / "doomed").glob("1*"), None), pause=0)
            for process in family:
                process.kill()
        assert site.storage.trashed_digests()

        with serving(tmp_path, **settings, job_hold_seconds=2) as server:
            admin = replace(manager, http=server.http)
            manager = admin.with_dataset(files, votes_needed=1)
            wait_until(lambda: not site.storage.trashed_digests())
            assert len(manager.finish().rows) == 6
            manager.curate("delete", filter={"search": "star0"})
            write_backup(site.database, site.storage, tmp_path / "backup.zip")
            wait_until(lambda: not manager.ok("GET", "/storage/sweep")["jobs"])
            assert set(site.storage.digests()) == named(site)

    with closing(Site(Settings(data_dir=tmp_path / "restored"))) as restored:
        restore_backup(restored.database, restored.storage, tmp_path / "backup.zip")
        assert set() < named(restored) <= set(restored.storage.digests())
