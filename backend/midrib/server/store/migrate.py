"""Brings a database up to this version's schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from midrib.errors import InputError
from midrib.server.store.database import Database
from midrib.server.store.id_counters import raise_id_counters, read_id_counters

_PACKAGE = Path(__file__).parents[2]
_LOCK_KEY = 0x6D696472


def alembic_config() -> Config:
    in_wheel, in_checkout = _PACKAGE / "migrations", _PACKAGE.parents[1] / "migrations"
    config = Config()
    scripts = in_wheel if in_wheel.is_dir() else in_checkout
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Upgrades the schema. Several processes may call it at once: the first does the work."""
    with schema_transaction(database) as connection:
        upgrade(connection)


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def require_known_revision(revision: str | None, subject: str) -> None:
    scripts = ScriptDirectory.from_config(alembic_config()).walk_revisions()
    if revision is not None and all(script.revision != revision for script in scripts):
        raise InputError(f"{subject} has schema {revision}, from a newer Midrib. Upgrade Midrib.")


@contextmanager
def schema_transaction(database: Database) -> Iterator[Connection]:
    """A transaction for changing the schema. Only one process can be in it at a time."""
    with (
        database.write_lock(),
        database.engine.connect().execution_options(writes=True) as connection,
    ):
        if database.is_sqlite:
            # Altering a table rebuilds it, which would otherwise delete the rows that refer to it.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
            connection.detach()
        with connection.begin():
            if not database.is_sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK_KEY})")
            yield connection


def upgrade(connection: Connection, revision: str = "head") -> None:
    before, config = revision_of(connection), alembic_config()
    require_known_revision(before, "The database")
    config.attributes["connection"] = connection
    last_ids = read_id_counters(connection)
    command.upgrade(config, revision)
    if before != revision_of(connection):
        # SQLite forgets the counter of a table that a migration has rebuilt.
        raise_id_counters(connection, last_ids)
        check_references(connection)


def check_references(connection: Connection) -> None:
    is_unchecked = connection.dialect.name == "sqlite"
    if is_unchecked and (row := connection.exec_driver_sql("PRAGMA foreign_key_check").first()):
        raise InputError(f"A row of the table {row[0]} refers to one that is missing.")
