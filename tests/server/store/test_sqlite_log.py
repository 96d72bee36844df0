"""What is erased leaves SQLite's files, its write-ahead log included."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import select

from midrib.server.store.tables import Job
from tests.support.sites import run_all_jobs, run_delayed_jobs

pytestmark = pytest.mark.parametrize("site", ["sqlite"], indirect=True)

PARTICIPANT = "5f3a9c0de1b2c3d4e5f60718"


def is_on_disk(folder):
    return any(PARTICIPANT.encode() in path.read_bytes() for path in folder.glob("test.db*"))


def test_an_erased_id_leaves_the_disk_once_a_reader_has_ended(site, manager, tmp_path):
    person = manager.participate(manager.ok("POST", "~/invites", {})["code"], PARTICIPANT)
    person.vote()
    with closing(sqlite3.connect(tmp_path / "test.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM members").fetchall()
        person.ok("POST", "/me/erasure", {"votes": "keep"})
        run_all_jobs(site), run_delayed_jobs(site)
        with site.read() as db:
            assert db.scalars(select(Job.kind)).all() == ["sweep"]
    run_delayed_jobs(site)
    with site.read() as db:
        assert db.scalars(select(Job.kind)).all() == []
    assert not is_on_disk(tmp_path)


def test_the_log_is_not_emptied_beside_a_writer(site):
    with ThreadPoolExecutor(1) as pool:
        with site.database.write_lock():
            emptying = pool.submit(site.database.truncate_log)
            with pytest.raises(TimeoutError):
                emptying.result(0.2)
        assert emptying.result()
