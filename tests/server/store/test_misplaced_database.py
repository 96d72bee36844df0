"""An earlier version kept the database of the data folder `what?now` in the file `what`."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from midrib.cli.server.site import open_site
from midrib.errors import InputError
from midrib.server.core.access.accounts import add_user
from midrib.server.settings import Settings
from midrib.server.site import Site
from midrib.server.store.migrate import migrate
from midrib.server.store.misplaced_database import move_misplaced_database
from midrib.server.store.ownership import claim_if_free, require_ownership
from midrib.server.store.tables import User


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """As a killed server left it, with an account that is only in the write-ahead log."""
    running, killed = tmp_path / "running", tmp_path / "killed"
    settings = Settings(data_dir=running / "what?now", database_url=f"sqlite:///{running}/what")
    with closing(Site(settings)) as site:
        migrate(site.database)
        claim_if_free(site.database, site.storage)
        site.storage.put(b"a file")
        assert site.database.truncate_log()
        with site.write() as db:
            add_user(db, "Zebulon", None)
        shutil.copytree(running, killed)
    assert b"Zebulon" not in (killed / "what").read_bytes()
    monkeypatch.setenv("MIDRIB_DATA_DIR", str(killed / "what?now"))
    return killed


def expect_moved(folder):
    with open_site(must_exist=True) as site, site.read() as db:
        assert db.scalars(select(User.username)).all() == ["Zebulon"]
        require_ownership(site.database, site.storage)
    assert [path.name for path in folder.iterdir()] == ["what?now"]


def test_it_moves_with_its_log_and_keeps_its_store(folder):
    expect_moved(folder)


def test_a_move_that_was_cut_short_is_done_again(folder, monkeypatch):
    replace = Path.replace

    def fail_at_the_last_step(source, target):
        if target.name == "midrib.db":
            raise OSError
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fail_at_the_last_step)
        with pytest.raises(OSError):  # noqa: PT011
            move_misplaced_database(Settings())
    expect_moved(folder)


def test_it_is_not_moved_from_under_a_server_that_has_it_open(folder, monkeypatch):
    monkeypatch.setattr("midrib.server.store.misplaced_database._WAIT_SECONDS", 0)
    with closing(sqlite3.connect(folder / "what")) as server:
        server.execute("SELECT * FROM users").fetchall()
        with pytest.raises(InputError, match="in use"):
            move_misplaced_database(Settings())
    expect_moved(folder)


@pytest.mark.parametrize("is_database", [False, True])
def test_another_programs_file_of_that_name_is_left_alone(tmp_path, is_database):
    (tmp_path / "what?now/files").mkdir(parents=True)
    if is_database:
        with closing(sqlite3.connect(tmp_path / "what")) as other:
            other.execute("CREATE TABLE notes (text)")
    else:
        (tmp_path / "what").write_text("Notes")
    before = (tmp_path / "what").read_bytes()
    move_misplaced_database(settings := Settings(data_dir=tmp_path / "what?now"))
    assert ((tmp_path / "what").read_bytes(), settings.embedded_database.exists()) == (
        before,
        False,
    )
