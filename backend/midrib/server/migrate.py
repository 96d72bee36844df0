"""Brings a database up to this version's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from midrib.errors import InputError
from midrib.server.database import Database

_PACKAGE = Path(__file__).parents[1]
_LOCK_KEY = 0x6D696472


def alembic_config() -> Config:
    in_wheel, in_checkout = _PACKAGE / "migrations", _PACKAGE.parents[1] / "migrations"
    config = Config()
    scripts = in_wheel if in_wheel.is_dir() else in_checkout
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def migrate(database: Database, revision: str = "head") -> None:
    """Safe to call from several processes at once: the first does the work."""
    config = alembic_config()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with database.engine.connect().execution_options(writes=True) as connection:
        if database.is_sqlite:
            # Altering a table rebuilds it, which would otherwise delete the rows that refer to it.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
            connection.detach()
        with connection.begin():
            if not database.is_sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK_KEY})")
            before = MigrationContext.configure(connection).get_current_revision()
            if before is not None and before not in known:
                raise InputError(
                    f"The database has schema {before}, from a newer Midrib. Upgrade Midrib."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, revision)
            changed = before != MigrationContext.configure(connection).get_current_revision()
            if changed and database.is_sqlite:
                broken = connection.exec_driver_sql("PRAGMA foreign_key_check").first()
                if broken:
                    raise RuntimeError(f"The migration would break a reference: {broken}")
