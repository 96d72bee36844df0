"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from sqlalchemy import (
    JSON,
    URL,
    ColumnElement,
    Connection,
    DateTime,
    Dialect,
    Engine,
    Executable,
    Integer,
    MetaData,
    Result,
    Select,
    String,
    Text,
    TypeDecorator,
    bindparam,
    create_engine,
    event,
    literal_column,
    make_url,
    text,
)
from sqlalchemy.exc import InvalidatePoolError
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from sqlalchemy.pool import ConnectionPoolEntry

from midrib.errors import InputError
from midrib.server.store.prepared import Prepared

_Rows = TypeVar("_Rows", bound=Select[*tuple[Any, ...]])

BRIEF_CONNECTIONS = 3  # enough to keep a process busy while some wait for the database
_POOL_SIZE = 10
_CHECKPOINT_SECONDS = 0.1  # for which it waits for readers, while all writers wait for it
# Planning these statements takes longer than running them. A plan that is kept must use the
# indexes even if it was made while the tables were small.
_BRIEF_PLANS = (
    "plan_cache_mode = force_generic_plan",
    "enable_seqscan = off",
    "enable_incremental_sort = off",
    "max_parallel_workers_per_gather = 0",
)
_PRAGMAS = (
    "busy_timeout=30000",
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
)
_BEGIN, _BEGIN_WRITING = Prepared(text("BEGIN")), Prepared(text("BEGIN IMMEDIATE"))


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(TypeDecorator[datetime]):
    """A time in UTC. SQLite would otherwise hand it back with no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


NOW = bindparam("now", type_=UtcDateTime(), callable_=now)  # read each time that a statement runs
Keyword = String(16)  # one of the values of a Literal
NullableJson = JSON(none_as_null=True)
# SQLite would give a deleted row's id to the next, and whatever still has that id would find it.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class BaseTable(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {datetime: UtcDateTime, str: Text}

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=1)


class Database:
    def __init__(self, location: str | Path) -> None:
        """A string is a URL. A path is SQLite's file, and may have `?` or `%` in it."""
        is_file = isinstance(location, Path)
        address = (
            URL.create("sqlite", database=str(location)) if is_file else make_url(str(location))
        )
        self.is_sqlite = address.get_backend_name() == "sqlite"
        if address.get_backend_name() in ("postgres", "postgresql"):
            address = address.set(drivername="postgresql+psycopg")
        elif not self.is_sqlite:
            raise InputError("MIDRIB_DATABASE_URL must start with postgresql:// or sqlite://.")
        self.engine = _create_engine(address, _POOL_SIZE)
        self._writing_engine = self.engine.execution_options(writes=True)
        self._brief_engine: Engine = self._writing_engine
        # Whatever writes to SQLite, or empties its log, waits for its turn.
        self.write_lock: Callable[[], AbstractContextManager[object]] = nullcontext
        if self.is_sqlite:
            self.write_lock = partial(
                _sqlite_write_lock, threading.Lock(), Path(f"{address.database}-turn")
            )
        else:
            # Apart, since a rollback, as after a read, drops its prepared statements.
            self._brief_engine = _create_engine(address, BRIEF_CONNECTIONS)
            event.listen(self._brief_engine, "connect", partial(_configure, _BRIEF_PLANS))

    def close(self) -> None:
        self.engine.dispose()
        self._brief_engine.dispose()

    def truncate_log(self) -> bool:
        """SQLite's log has their earlier pages until it is emptied. False if it is being read."""
        if not self.is_sqlite:
            return True
        path = str(self.engine.url.database)
        # Beside a writer, a checkpoint can corrupt the database in SQLite 3.7.0 to 3.51.2.
        with self.write_lock(), closing(sqlite3.connect(path, _CHECKPOINT_SECONDS)) as connection:
            is_busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not is_busy

    def autocommit_connection(self) -> Connection:
        """For one statement. A transaction around it would triple the round trips."""
        connection = self.engine.connect()
        if self.is_sqlite:
            return connection
        return connection.execution_options(isolation_level="AUTOCOMMIT")

    def read(self) -> Session:
        return Session(self.engine)

    def snapshot(self) -> Connection:
        """Sees the database as it is at its first query, whatever is written meanwhile."""
        connection = self.engine.connect()
        if self.is_sqlite:
            return connection
        return connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def write(self, *, is_brief: bool = False) -> Iterator[Session]:
        """Commits on leaving the block, unless it raised. A brief one reads only a few rows."""
        engine = self._brief_engine if is_brief else self._writing_engine
        with self.write_lock(), Session(engine, expire_on_commit=False) as db, db.begin():
            yield db


def execute_core(db: Session, statement: Executable, **parameters: Any) -> Result[*tuple[Any, ...]]:
    """Gives plain rows, at a fraction of the ORM's cost. The session's objects are not flushed."""
    return db.connection().execute(statement, parameters)


def inline_integer(number: int) -> ColumnElement[int]:
    """Written into the statement. PostgreSQL plans for a tenth of all rows if a limit is bound."""
    return literal_column(str(number), Integer)


def for_update(rows: _Rows, *tables: type[BaseTable], skip_locked: bool = False) -> _Rows:
    """Locks rows of those tables, or of all. SQLite's one writer needs no locks, and takes none."""
    return rows.with_for_update(key_share=True, skip_locked=skip_locked, of=tables or None)


def has_concurrent_writers(db: Session) -> bool:
    return db.get_bind().dialect.name != "sqlite"


def _create_engine(address: URL, connections: int) -> Engine:
    engine = create_engine(
        address,
        pool_size=connections,
        max_overflow=0,
        pool_use_lifo=True,
        hide_parameters=True,  # errors are logged
    )
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    else:
        # Compiling a page's query takes longer than running it.
        event.listen(engine, "connect", partial(_configure, ["jit = off"]))
        event.listen(engine, "checkout", partial(_ping_if_idle, engine.dialect))
    return engine


def _ping_if_idle(dialect: Dialect, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """`pool_pre_ping` would add a round trip to every request of a busy server."""
    last_used, entry.info["used"] = entry.info.get("used", 0), time.monotonic()
    if time.monotonic() - last_used > 1:
        try:
            dialect.do_ping(connection)
        except dialect.loaded_dbapi.Error as error:
            raise InvalidatePoolError from error


def _configure(settings: Iterable[str], connection: Any, _: object) -> None:
    for setting in settings:
        connection.execute(f"SET {setting}")
    connection.commit()


@contextmanager
def _sqlite_write_lock(among_threads: threading.Lock, among_processes: Path) -> Iterator[None]:
    """SQLite waits by sleeping and retrying, which lets a busy server starve its workers."""
    with among_threads, among_processes.open("ab", buffering=0) as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads first and then writes fails at once if another wrote meanwhile.
    writes = connection.get_execution_options().get("writes")
    (_BEGIN_WRITING if writes else _BEGIN).run(connection)
