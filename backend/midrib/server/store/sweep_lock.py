"""The lock that keeps backups and sweeps apart. Backups share it, and a sweep needs it alone.

It is released when its process ends, even by a kill.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import func, select

from midrib.server.store.database import Database

_KEY = 0x6D696473
_TIMEOUT_SECONDS = 24 * 3600


@contextmanager
def block_sweeps(database: Database) -> Iterator[None]:
    """Waits for a running sweep to end, and lets none begin during the block."""
    if database.is_sqlite:
        with _lock_file(database, _TIMEOUT_SECONDS) as lock:
            lock.execute("BEGIN")
            lock.execute("SELECT * FROM sqlite_master")
            yield
    else:
        with database.engine.begin() as connection:
            connection.execute(select(func.pg_advisory_xact_lock_shared(_KEY)))
            yield


@contextmanager
def try_sweep_lock(database: Database) -> Iterator[bool]:
    """Yields whether it got the lock. It does not while a backup or another sweep is running."""
    if database.is_sqlite:
        with _lock_file(database, 0) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            yield lock.in_transaction
    else:
        with database.engine.begin() as connection:
            yield bool(connection.scalar(select(func.pg_try_advisory_xact_lock(_KEY))))


def _lock_file(database: Database, timeout: float) -> closing[sqlite3.Connection]:
    """Opens an empty SQLite database as a lock file, since SQLite's locks work on every system."""
    path = f"{database.engine.url.database}-sweep"
    return closing(sqlite3.connect(path, timeout, isolation_level=None))
