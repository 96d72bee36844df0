"""Restores a backup into an empty site, either wholly or not at all."""

import json
import shutil
import zlib
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import BadZipFile, ZipFile

from sqlalchemy import Connection, Table, func, insert, inspect, select, text
from sqlalchemy.exc import IntegrityError

from midrib.errors import InputError
from midrib.server.store import ownership
from midrib.server.store.backups.layout import (
    BackupHeader,
    FileTracker,
    read_header,
    read_last_ids,
    read_site,
    stored_tables,
)
from midrib.server.store.database import Database, UtcDateTime
from midrib.server.store.id_counters import raise_id_counters
from midrib.server.store.migrate import (
    check_references,
    require_known_revision,
    revision_of,
    schema_transaction,
    upgrade,
)
from midrib.server.store.storage import Storage
from midrib.server.store.tables import StoreClaim

_BATCH = 500


def restore_backup(
    database: Database, storage: Storage, source: Path | IO[bytes], track: FileTracker = iter
) -> BackupHeader:
    """Restores the backup and claims the store, even from the database that was backed up."""
    try:
        with ZipFile(source) as archive:
            header = read_header(archive)
            require_known_revision(header.revision, "The backup")
            with schema_transaction(database) as connection:
                earlier_files = storage.digests()
                if earlier_files:
                    _refuse_another_sites_store(connection, storage, archive)
                _clear(connection)
                _restore_files(storage, archive, header, track)
                _restore_tables(connection, archive, header)
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, IntegrityError) as error:
        raise InputError(f"The file is not a backup, or it is damaged: {error}") from error
    ownership.claim(database, storage, earlier_files)
    return header


def _refuse_another_sites_store(connection: Connection, storage: Storage, archive: ZipFile) -> None:
    if (owner := ownership.read_owner(storage)) is None:
        return
    sites = {read_site(archive)}
    if inspect(connection).has_table(StoreClaim.__tablename__):
        sites.add(ownership.site_of(connection))
    if owner.site not in sites:
        raise InputError(
            "The store of files belongs to a database that this backup may not be of. Name an "
            "empty store in MIDRIB_STORAGE_URL: the backup has all its files. Or, if that "
            "database is no longer used, run `midrib claim-store` first."
        )


def _restore_tables(connection: Connection, archive: ZipFile, header: BackupHeader) -> None:
    upgrade(connection, header.revision)
    highest = {}
    for table in stored_tables(connection):
        _restore_table(connection, archive, table, header.rows[table.name])
        highest[table.name] = connection.scalar(select(func.max(table.c.id))) or 0
    check_references(connection)
    raise_id_counters(connection, highest)
    upgrade(connection)
    raise_id_counters(connection, read_last_ids(header, highest))
    ownership.renew_token(connection)
    if connection.dialect.name == "postgresql":
        connection.execute(text("ANALYZE"))


def _clear(connection: Connection) -> None:
    """Drops the tables of an empty site. A site that has only an admin and no dataset is empty."""
    tables = {table.name: table for table in stored_tables(connection)}
    if (revision := revision_of(connection)) is None:
        if tables:
            raise InputError("The database has tables of another program. Use an empty one.")
        return
    require_known_revision(revision, "The database")
    if _count(connection, tables["datasets"]) or _count(connection, tables["users"]) > 1:
        raise InputError("This site has datasets or people. Restore into an empty one.")
    for table in reversed(tables.values()):
        table.drop(connection)
    connection.execute(text("DROP TABLE alembic_version"))


def _restore_files(
    storage: Storage, archive: ZipFile, header: BackupHeader, track: FileTracker
) -> None:
    names = [name for name in archive.namelist() if name.startswith("files/") and name != "files/"]
    if len(names) != header.files:
        raise ValueError(f"it has {len(names)} files of {header.files}")
    for name in track(names):
        with archive.open(name) as source, SpooledTemporaryFile(2**23) as copy:
            shutil.copyfileobj(source, copy)
            if f"files/{storage.put_file(copy)}" != name:
                raise ValueError(f"{name} has other content than its name says")


def _restore_table(connection: Connection, archive: ZipFile, table: Table, expected: int) -> None:
    time_columns = [column.name for column in table.columns if isinstance(column.type, UtcDateTime)]
    connection.execute(table.delete())  # a migration may have put a first row there
    with archive.open(f"tables/{table.name}.jsonl") as lines:
        while rows := [json.loads(line) for line in islice(lines, _BATCH)]:
            for row in rows:
                row.update(
                    {key: datetime.fromisoformat(row[key]) for key in time_columns if row[key]}
                )
            connection.execute(insert(table), rows)
    if (count := _count(connection, table)) != expected:
        raise ValueError(f"the table {table.name} has {count} rows of {expected}")


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
