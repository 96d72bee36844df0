"""Restores a backup into an empty site: wholly, or not at all."""

import json
import shutil
import zlib
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from zipfile import BadZipFile, ZipFile

from sqlalchemy import Connection, Table, func, insert, select, text
from sqlalchemy.exc import IntegrityError

from midrib.errors import InputError
from midrib.server.store.backups.layout import Header, Tracker, read_header, stored_tables
from midrib.server.store.database import Database, Moment
from midrib.server.store.migrate import (
    changing_schema,
    check_references,
    refuse_unknown,
    revision_of,
    upgrade,
)
from midrib.server.store.storage import Storage

_BATCH = 500


def restore_backup(
    database: Database, storage: Storage, path: Path, track: Tracker = iter
) -> Header:
    try:
        with ZipFile(path) as archive:
            header = read_header(archive)
            refuse_unknown(header.revision, "The backup")
            with changing_schema(database) as connection:
                _clear(connection)
                _restore_files(storage, archive, header, track)
                upgrade(connection, header.revision)
                for table in stored_tables(connection):
                    _restore_table(connection, archive, table, header.rows[table.name])
                check_references(connection)
                upgrade(connection)
                if not database.is_sqlite:
                    connection.execute(text("ANALYZE"))
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, IntegrityError) as error:
        raise InputError(f"{path} is not a backup, or it is damaged: {error}") from error
    return header


def _clear(connection: Connection) -> None:
    """A site that has only ever been started has its tables and an admin, and counts as empty."""
    tables = {table.name: table for table in stored_tables(connection)}
    if (revision := revision_of(connection)) is None:
        if tables:
            raise InputError("The database has tables of another program. Use an empty one.")
        return
    refuse_unknown(revision, "The database")
    if _count(connection, tables["datasets"]) or _count(connection, tables["users"]) > 1:
        raise InputError("This site has datasets or people. Restore into an empty one.")
    for table in reversed(tables.values()):
        table.drop(connection)
    connection.execute(text("DROP TABLE alembic_version"))


def _restore_files(storage: Storage, archive: ZipFile, header: Header, track: Tracker) -> None:
    names = [name for name in archive.namelist() if name.startswith("files/") and name != "files/"]
    if len(names) != header.files:
        raise ValueError(f"it has {len(names)} files of {header.files}")
    for name in track(names):
        with archive.open(name) as source, SpooledTemporaryFile(2**23) as copy:
            shutil.copyfileobj(source, copy)
            if f"files/{storage.put_file(copy)}" != name:
                raise ValueError(f"{name} has other content than its name says")


def _restore_table(connection: Connection, archive: ZipFile, table: Table, expected: int) -> None:
    moments = [column.name for column in table.columns if isinstance(column.type, Moment)]
    with archive.open(f"tables/{table.name}.jsonl") as lines:
        while rows := [json.loads(line) for line in islice(lines, _BATCH)]:
            for row in rows:
                row.update({key: datetime.fromisoformat(row[key]) for key in moments if row[key]})
            connection.execute(insert(table), rows)
    if (count := _count(connection, table)) != expected:
        raise ValueError(f"the table {table.name} has {count} rows of {expected}")
    if connection.dialect.name == "postgresql":
        # Its counter does not follow ids that are given. A table with no counter gives null here.
        counter = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(counter, func.max(table.c.id))))


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
