"""Connections and transactions, on SQLite or PostgreSQL.

Building a statement takes several times as long as running it, so those that every task needs are
built once, with parameters.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from sqlalchemy import (
    JSON,
    Connection,
    DateTime,
    Dialect,
    Executable,
    MetaData,
    Result,
    Select,
    String,
    Text,
    TypeDecorator,
    bindparam,
    create_engine,
    event,
    make_url,
)
from sqlalchemy.exc import InvalidatePoolError
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from sqlalchemy.pool import ConnectionPoolEntry

from midrib.errors import InputError

_Rows = TypeVar("_Rows", bound=Select[*tuple[Any, ...]])

_POOL_SIZE = 10
_PRAGMAS = ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON")


def now() -> datetime:
    return datetime.now(UTC)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would otherwise hand it back with no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


NOW = bindparam("now", type_=Moment(), callable_=now)  # read each time that a statement runs
Keyword = String(16)  # one of the values of a Literal
Json = JSON(none_as_null=True)


class Table(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {datetime: Moment, str: Text}

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=1)


class Database:
    def __init__(self, url: str) -> None:
        address = make_url(url)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        if address.get_backend_name() in ("postgres", "postgresql"):
            address = address.set(drivername="postgresql+psycopg")
        elif not self.is_sqlite:
            raise InputError("MIDRIB_DATABASE_URL must start with postgresql:// or sqlite://.")
        self.engine = create_engine(
            address,
            pool_size=_POOL_SIZE,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,  # errors are logged
        )
        self._writing_engine = self.engine.execution_options(writes=True)
        self._turn: Callable[[], AbstractContextManager[object]] = nullcontext
        if self.is_sqlite:
            self._turn = partial(_sqlite_turn, threading.Lock(), Path(f"{address.database}-turn"))
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            event.listen(self.engine, "checkout", self._ping_if_idle)

    def _ping_if_idle(self, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
        """`pool_pre_ping` would add a round trip to every request of a busy server."""
        last_used, entry.info["used"] = entry.info.get("used", 0), time.monotonic()
        if time.monotonic() - last_used > 1:
            try:
                self.engine.dialect.do_ping(connection)
            except self.engine.dialect.loaded_dbapi.Error as error:
                raise InvalidatePoolError from error

    def read(self) -> Session:
        return Session(self.engine)

    def snapshot(self) -> Connection:
        """Sees the database as it is at its first query, whatever is written meanwhile."""
        connection = self.engine.connect()
        if self.is_sqlite:
            return connection
        return connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Commits on leaving the block, unless it raised."""
        with self._turn(), Session(self._writing_engine, expire_on_commit=False) as db, db.begin():
            yield db


def run(db: Session, statement: Executable, **parameters: Any) -> Result[*tuple[Any, ...]]:
    """Gives plain rows, at a fraction of the ORM's cost. The session's objects are not flushed."""
    return db.connection().execute(statement, parameters)


def locking(rows: _Rows, *tables: type[Table], skip_locked: bool = False) -> _Rows:
    """Locks rows of those tables, or of all. SQLite's one writer needs no locks, and takes none."""
    return rows.with_for_update(key_share=True, skip_locked=skip_locked, of=tables or None)


def has_concurrent_writers(db: Session) -> bool:
    return db.get_bind().dialect.name != "sqlite"


@contextmanager
def _sqlite_turn(among_threads: threading.Lock, among_processes: Path) -> Iterator[None]:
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
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
