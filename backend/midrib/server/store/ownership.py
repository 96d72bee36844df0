"""Makes sure that a store of files belongs to one database, which `owner.json` names.

A sweep deletes the files that its database does not refer to, so a second database would delete the
first one's files. Unreferenced files that were in the store before it was claimed may also be
another database's. They are listed in `foreign.txt`, and no sweep deletes them.

`read_owner` is the only reader of `owner.json`, so an older format is to be upgraded there.
"""

import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, select, text, update

from midrib.errors import InputError
from midrib.server.store.database import Database
from midrib.server.store.references import unreferenced_among
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, StoreClaim

_OWNER, _FOREIGN = "owner.json", "foreign.txt"
# A copy by pg_dump or from a template gets other ids. A failover or a renaming keeps them.
_POSTGRES_LOCATION = text(
    "SELECT oid || '/' || 'store_claims'::regclass::oid FROM pg_database"
    " WHERE datname = current_database()"
)


class ForeignStoreError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The store of files belongs to another database. Check MIDRIB_DATABASE_URL, "
            "MIDRIB_STORAGE_URL and MIDRIB_DATA_DIR. If the site has moved to this database, "
            "stop the old server and run `midrib claim-store`."
        )


class OwnerRecord(BaseModel):
    format_version: Literal[1] = 1
    site: str
    token: str
    # This tells the database from a copy of it that was made with other tools.
    location: str


def claim_if_free(database: Database, storage: Storage) -> None:
    """Claims the store at a start, or raises ForeignStoreError if it is another database's."""
    if (owner := read_owner(storage)) == _expected_owner(database, storage):
        return
    files = storage.digests()
    with database.read() as db:
        has_datasets = db.scalar(select(Dataset.id).limit(1)) is not None
    # A store with files but no owner belongs to a site that has just been upgraded.
    if files and (owner or not has_datasets):
        raise ForeignStoreError
    claim(database, storage, files)


def claim(database: Database, storage: Storage, earlier_files: Iterable[str]) -> set[str]:
    """Takes the store, whoever owns it.

    Returns the earlier files that may be another database's.
    """
    foreign = unreferenced_among(database, set(earlier_files) - storage.pins.pinned_digests())
    storage.write_record(_FOREIGN, "\n".join(sorted(foreign)).encode())
    storage.write_record(_OWNER, _expected_owner(database, storage).model_dump_json().encode())
    return foreign


def require_ownership(database: Database, storage: Storage) -> None:
    if read_owner(storage) != _expected_owner(database, storage):
        raise ForeignStoreError


def verify_claim(database: Database, storage: Storage) -> None:
    """Checks that a running site still owns its store.

    Unlike `claim_if_free`, it never takes even an empty store from another database.
    """
    if (owner := read_owner(storage)) is None:  # the store was unreachable at the start
        claim_if_free(database, storage)
    elif owner != _expected_owner(database, storage):
        raise ForeignStoreError


def follow_moved_database(storage: Storage, old: Path, new: Path) -> None:
    """Keeps the store with a SQLite database whose file is being moved."""
    owner = read_owner(storage)
    if owner and owner.location == _sqlite_location(old, storage):
        owner.location = _sqlite_location(new, storage)
        storage.write_record(_OWNER, owner.model_dump_json().encode())


def foreign_files(storage: Storage) -> set[str]:
    return set((storage.read_record(_FOREIGN) or b"").decode().split())


def read_owner(storage: Storage) -> OwnerRecord | None:
    if (record := storage.read_record(_OWNER)) is None:
        return None
    with suppress(ValidationError):
        return OwnerRecord.model_validate_json(record)
    raise InputError(
        f"The store's {_OWNER} is damaged, or from a newer Midrib. "
        "If the store is this database's, run `midrib claim-store`."
    )


def site_of(connection: Connection) -> str:
    return connection.execute(select(StoreClaim.site)).scalar_one()


def renew_token(connection: Connection) -> None:
    """Changes the token, so that the original of a restored database is no longer the owner."""
    connection.execute(update(StoreClaim).values(token=secrets.token_hex(16)))


def _expected_owner(database: Database, storage: Storage) -> OwnerRecord:
    with database.read() as db:
        site, token = db.execute(select(StoreClaim.site, StoreClaim.token)).one()
        if database.is_sqlite:
            location = _sqlite_location(Path(str(database.engine.url.database)), storage)
        else:
            location = db.execute(_POSTGRES_LOCATION).scalar_one()
    return OwnerRecord(site=site, token=token, location=location)


def _sqlite_location(file: Path, storage: Storage) -> str:
    """The path relative to a local store, so that a data folder can be moved as a whole."""
    file = file.resolve()
    if storage.folder and storage.folder.drive == file.drive:
        file = Path(os.path.relpath(file, storage.folder.resolve()))
    return file.as_posix()
