"""The layout of a backup: `backup.json`, `tables/NAME.jsonl` and `files/DIGEST`.

What an older backup lacks is made up for here. Its rows are restored into the schema that they had,
and are then upgraded by the migrations.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any
from zipfile import ZipFile

from pydantic import BaseModel, ValidationError
from sqlalchemy import JSON, Connection, DateTime, MetaData, Table, event

from midrib.errors import InputError
from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, NullableJson, UtcDateTime
from midrib.server.store.tables import StoreClaim

FORMAT_VERSION = 1
HEADER = "backup.json"
# Where a backup does not say which ids had been used, new ones start this far above its rows.
_ID_GAP = 1_000_000

FileTracker = Callable[[list[str]], Iterable[str]]  # shows progress through the files


class _Versioned(BaseModel):
    format_version: int


class BackupHeader(_Versioned):
    revision: str  # of the database's schema
    created_at: datetime
    rows: dict[str, int]
    files: int
    last_ids: dict[str, int] | None = None  # by table; missing if made before schema 0008


def read_header(archive: ZipFile) -> BackupHeader:
    try:
        text = archive.read(HEADER)
        if _Versioned.model_validate_json(text).format_version > FORMAT_VERSION:
            raise InputError("The backup is from a newer Midrib. Upgrade Midrib.")
        return BackupHeader.model_validate_json(text)
    except (KeyError, ValidationError) as error:
        raise InputError(f"It is not a Midrib backup: it has no valid {HEADER}.") from error


def read_last_ids(header: BackupHeader, highest_ids: Mapping[str, int]) -> Mapping[str, int]:
    """The last id that each table had handed out. `highest_ids` are those of the restored rows."""
    if header.last_ids is not None:
        return header.last_ids
    return {
        name: highest_ids[name] + _ID_GAP
        for name, table in BaseTable.metadata.tables.items()
        if name in highest_ids and NEVER_REUSE_IDS.items() <= dict(table.kwargs).items()
    }


def read_site(archive: ZipFile) -> str | None:
    """The id of the site that was backed up, or None if sites had no id yet."""
    path = f"tables/{StoreClaim.__tablename__}.jsonl"
    return json.loads(archive.read(path))["site"] if path in archive.namelist() else None


def stored_tables(connection: Connection) -> list[Table]:
    """The tables as the database has them, which may be older than the code. Parents come first."""
    metadata = MetaData()

    @event.listens_for(metadata, "column_reflect")
    def read_alike_everywhere(_: object, __: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], DateTime):
            column["type"] = UtcDateTime()
        elif isinstance(column["type"], JSON):
            column["type"] = NullableJson

    metadata.reflect(connection, only=lambda name, _: name != "alembic_version")
    return metadata.sorted_tables
