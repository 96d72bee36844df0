"""Moves a SQLite database into its data folder, if an earlier version put it beside that.

Those versions read the database's path as a URL, which ends at a `?`. They therefore kept the
database of the folder `a?b` in a file `a`.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from midrib.errors import InputError
from midrib.server.settings import Settings
from midrib.server.store.database import Database
from midrib.server.store.ownership import follow_moved_database
from midrib.server.store.storage import Storage

_SQLITE_SIGNATURE = b"SQLite format 3\0"
_WAIT_SECONDS = 1


def move_misplaced_database(settings: Settings) -> None:
    """Does nothing for any other site. If it is cut short, the next start does it again."""
    new = settings.embedded_database
    old = Path(str(new).partition("?")[0])
    was_used = (new.parent / "files").is_dir()
    if settings.database_url or new.exists() or not was_used or not _is_sqlite_file(old):
        return
    # A server and a worker may start together.
    with closing(Database(new)) as database, database.write_lock():
        if not new.exists():
            _move(old, new, Storage(settings.storage_location))


def _is_sqlite_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE_SIGNATURE)) == _SQLITE_SIGNATURE
    except OSError:
        return False


def _move(old: Path, new: Path, storage: Storage) -> None:
    """SQLite makes the copy, so it includes what was only in the write-ahead log."""
    partial = new.with_suffix(".partial")
    with closing(sqlite3.connect(old, _WAIT_SECONDS, isolation_level=None)) as source:
        try:
            source.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise InputError(
                f"The database {old} must be moved to {new}, but it is in use. "
                "Stop the earlier version of Midrib, and try again."
            ) from error
        if not source.execute("SELECT 1 FROM sqlite_master WHERE name = 'submissions'").fetchall():
            return  # it is another program's
        partial.unlink(missing_ok=True)
        partial.touch(old.stat().st_mode)
        with closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
        follow_moved_database(storage, old, new)
        partial.replace(new)
    for suffix in ("", "-wal", "-shm", "-turn", "-sweep"):
        Path(f"{old}{suffix}").unlink(missing_ok=True)
