"""What a backup holds: `backup.json`, `tables/NAME.jsonl` and `files/DIGEST`."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any
from zipfile import ZipFile

from pydantic import BaseModel, ValidationError
from sqlalchemy import JSON, Connection, DateTime, MetaData, Table, event

from midrib.errors import InputError
from midrib.server.store.database import NullableJson, UtcDateTime

FORMAT_VERSION = 1
HEADER = "backup.json"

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


def stored_tables(connection: Connection) -> list[Table]:
    """As the database has them, which may be older than the code. Each follows those it needs."""
    metadata = MetaData()

    @event.listens_for(metadata, "column_reflect")
    def read_alike_everywhere(_: object, __: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], DateTime):
            column["type"] = UtcDateTime()
        elif isinstance(column["type"], JSON):
            column["type"] = NullableJson

    metadata.reflect(connection, only=lambda name, _: name != "alembic_version")
    return metadata.sorted_tables
