"""Backs up a site while it runs."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic_core import to_json
from sqlalchemy import Connection, Table, select

from midrib.errors import InputError
from midrib.server.store.backups.layout import (
    FORMAT_VERSION,
    HEADER,
    BackupHeader,
    FileTracker,
    read_header,
    stored_tables,
)
from midrib.server.store.database import Database, now
from midrib.server.store.id_counters import read_id_counters
from midrib.server.store.migrate import revision_of
from midrib.server.store.storage import Storage
from midrib.server.store.sweep_lock import block_sweeps


def write_backup(
    database: Database, storage: Storage, path: Path, track: FileTracker = iter
) -> BackupHeader:
    """Writes a backup that only its owner can read.

    It replaces an existing file only if that is a backup, and only once the new one is complete.
    """
    if path.exists():
        try:
            with ZipFile(path) as earlier:
                read_header(earlier)
        except (BadZipFile, InputError, IsADirectoryError) as error:
            raise InputError(f"{path} exists, and is not a backup. Choose another name.") from error
    handle, partial = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            header = stream_backup(database, storage, file, track)
            file.flush()
            os.fsync(file.fileno())
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    return header


def stream_backup(
    database: Database, storage: Storage, file: IO[bytes], track: FileTracker
) -> BackupHeader:
    """Writes a backup to an open file, which may be a pipe."""
    with block_sweeps(database), ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        return _fill(database, storage, archive, track)


def _fill(
    database: Database, storage: Storage, archive: ZipFile, track: FileTracker
) -> BackupHeader:
    created_at = now()
    with database.snapshot() as connection:
        if (revision := revision_of(connection)) is None:
            raise InputError("The database holds no Midrib site. Use the server's settings.")
        rows = {t.name: _add_table(archive, connection, t) for t in stored_tables(connection)}
        last_ids = read_id_counters(connection)
    # A file is stored before any row refers to it, so listing the files afterwards misses none.
    digests = storage.digests()
    if rows["items"] and not digests:
        raise InputError("The site has items, but no files were found. Use the server's settings.")
    for digest in track(digests):
        with (
            storage.open(digest) as source,
            archive.open(f"files/{digest}", "w", force_zip64=True) as target,
        ):
            shutil.copyfileobj(source, target)
    header = BackupHeader(
        format_version=FORMAT_VERSION,
        revision=revision,
        created_at=created_at,
        rows=rows,
        files=len(digests),
        last_ids=last_ids,
    )
    archive.writestr(HEADER, header.model_dump_json(indent=1))
    return header


def _add_table(archive: ZipFile, connection: Connection, table: Table) -> int:
    rows = select(table).order_by(*table.primary_key).execution_options(yield_per=500)
    count = 0
    with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
        for row in connection.execute(rows):
            file.write(to_json(row._asdict()) + b"\n")
            count += 1
    return count
