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

BRIEF_CONNECTIONS = 3  # enough to keep a process busy while some of them wait for the database
_POOL_SIZE = 10
# How long a checkpoint waits for readers. All writers wait for it meanwhile.
_CHECKPOINT_SECONDS = 0.1
# PostgreSQL takes longer to plan a brief transaction's statements than to run them, so it keeps
# their plans. A kept plan must use the indexes even if it was made while the tables were small.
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
    """A time in UTC. SQLite would otherwise return it with no time zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


NOW = bindparam("now", type_=UtcDateTime(), callable_=now)  # read each time that a statement runs
Keyword = String(16)  # the column type of a Literal
NullableJson = JSON(none_as_null=True)
# SQLite would give a deleted row's id to the next row, and a stale id would then find that row.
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
        """`location` is a URL if it is a string.

        A path is SQLite's file, and may contain `?` or `%`.
        """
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
        # Everything that writes to SQLite, or truncates its log, takes this lock first.
        self.write_lock: Callable[[], AbstractContextManager[object]] = nullcontext
        if self.is_sqlite:
            self.write_lock = partial(
                _sqlite_write_lock, threading.Lock(), Path(f"{address.database}-turn")
            )
        else:
            # Brief writes have their own pool, because the rollback that ends a read would drop a
            # connection's prepared statements.
            self._brief_engine = _create_engine(address, BRIEF_CONNECTIONS)
            event.listen(self._brief_engine, "connect", partial(_configure, _BRIEF_PLANS))

    def close(self) -> None:
        self.engine.dispose()
        self._brief_engine.dispose()

    def truncate_log(self) -> bool:
        """Empties SQLite's write-ahead log, which still has the content of deleted rows.

        Returns False if a reader has prevented that.
        """
        if not self.is_sqlite:
            return True
        path = str(self.engine.url.database)
        # Beside a writer, a checkpoint can corrupt the database in SQLite 3.7.0 to 3.51.2.
        with self.write_lock(), closing(sqlite3.connect(path, _CHECKPOINT_SECONDS)) as connection:
            is_busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not is_busy

    def autocommit_connection(self) -> Connection:
        """A connection for a single statement. A transaction would triple the round trips."""
        connection = self.engine.connect()
        if self.is_sqlite:
            return connection
        return connection.execution_options(isolation_level="AUTOCOMMIT")

    def read(self) -> Session:
        return Session(self.engine)

    def snapshot(self) -> Connection:
        """A connection that sees the database as it was at its first query."""
        connection = self.engine.connect()
        if self.is_sqlite:
            return connection
        return connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def write(self, *, is_brief: bool = False) -> Iterator[Session]:
        """Opens a transaction, and commits it unless the block raises.

        A brief transaction is one that reads only a few rows, all by an index.
        """
        engine = self._brief_engine if is_brief else self._writing_engine
        with self.write_lock(), Session(engine, expire_on_commit=False) as db, db.begin():
            yield db


def execute_core(db: Session, statement: Executable, **parameters: Any) -> Result[*tuple[Any, ...]]:
    """Runs a statement without the ORM, which is much cheaper. The session is not flushed first."""
    return db.connection().execute(statement, parameters)


def inline_integer(number: int) -> ColumnElement[int]:
    """A number in the SQL text.

    If a limit is a parameter, PostgreSQL plans for a tenth of all rows.
    """
    return literal_column(str(number), Integer)


def for_update(rows: _Rows, *tables: type[BaseTable], skip_locked: bool = False) -> _Rows:
    """Locks the selected rows of those tables, or of all tables.

    It does nothing on SQLite, which has only one writer at a time.
    """
    return rows.with_for_update(key_share=True, skip_locked=skip_locked, of=tables or None)


def has_concurrent_writers(db: Session) -> bool:
    return db.get_bind().dialect.name != "sqlite"


def _create_engine(address: URL, connections: int) -> Engine:
    engine = create_engine(
        address,
        pool_size=connections,
        max_overflow=0,
        pool_use_lifo=True,
        hide_parameters=True,  # errors are logged, and parameters may be secret
    )
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    else:
        # Just-in-time compilation takes longer than the queries that it would speed up.
        event.listen(engine, "connect", partial(_configure, ["jit = off"]))
        event.listen(engine, "checkout", partial(_ping_if_idle, engine.dialect))
    return engine


def _ping_if_idle(dialect: Dialect, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """Checks a connection that has been idle. `pool_pre_ping` would check it at every request."""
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
    """Makes writers queue.

    SQLite's own lock is waited for by sleeping and retrying, so a busy server could starve its
    workers.
    """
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
