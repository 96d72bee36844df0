"""Statements that SQLAlchemy compiles once, and that then go straight to the driver.

This is for the statements that every request of a volunteer runs. It is the only module that uses
SQLAlchemy's compiler and type processors directly, and the reason why that dependency has an upper
bound.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    ColumnElement,
    Connection,
    Dialect,
    FunctionElement,
    Insert,
    Select,
    SQLColumnExpression,
    TextClause,
    Update,
    bindparam,
)
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session
from sqlalchemy.sql.compiler import SQLCompiler

_Statement = Select[*tuple[Any, ...]] | Insert | Update | TextClause


_ID_LIST = ARRAY(BigInteger).with_variant(JSON, "sqlite")


class _IsAmong(FunctionElement[bool]):
    inherit_cache = True


def is_among(column: SQLColumnExpression[int], parameter: str) -> ColumnElement[bool]:
    """Like IN with a list of ids, but the statement is the same however long the list is."""
    return _IsAmong(column, bindparam(parameter, type_=_ID_LIST))


@compiles(_IsAmong)
def _compile_is_among(element: _IsAmong, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({ids}))"
    return f"{column} = ANY ({ids})"


class Prepared:
    """A faster `Connection.execute` for one statement. Its rows are named tuples.

    No parameter may be a list, as it is for IN, except with `is_among`.
    """

    def __init__(self, statement: _Statement) -> None:
        self._statement = statement
        self._forms: dict[tuple[str, ...], _CompiledStatement] = {}

    def run(self, db: Session | Connection, /, **parameters: Any) -> list[Any]:
        return self._run_alike(db, [parameters])

    def run_each(self, db: Session | Connection, each: Sequence[Mapping[str, Any]]) -> list[Any]:
        """Runs the statement once for each set of parameters.

        It returns the rows of all the runs, in order. PostgreSQL gets them in one round trip.
        """
        runs = groupby(each, tuple)  # other names make another statement
        return [row for _, alike in runs for row in self._run_alike(db, list(alike))]

    def first(self, db: Session | Connection, /, **parameters: Any) -> Any:
        return next(iter(self.run(db, **parameters)), None)

    def _run_alike(self, db: Session | Connection, each: list[Mapping[str, Any]]) -> list[Any]:
        connection = db.connection() if isinstance(db, Session) else db
        dialect = connection.dialect
        if (compiled_form := self._forms.get(key := (dialect.name, *each[0]))) is None:
            compiled_form = self._forms[key] = _CompiledStatement(
                self._statement, dialect, list(each[0])
            )
        try:
            # psycopg keeps its adapters for as long as a cursor runs the same statement.
            if (cursor := connection.info.get(compiled_form)) is None:
                cursor = connection.info[compiled_form] = connection.connection.cursor()
            return compiled_form.run_each(cursor, each)
        except dialect.loaded_dbapi.Error as error:
            if dialect.is_disconnect(error, connection.connection, None):
                connection.invalidate(error)
            raise DBAPIError.instance(
                compiled_form.sql, None, error, dialect.loaded_dbapi.Error
            ) from error


class _CompiledStatement:
    """A statement, compiled for one kind of database and one set of parameter names."""

    def __init__(self, statement: _Statement, dialect: Dialect, given: list[str]) -> None:
        compiled: Any = statement.compile(dialect=dialect, column_keys=given)
        self.sql, self._dialect, self._order = compiled.string, dialect, compiled.positiontup
        self._columns = (
            [] if isinstance(statement, TextClause) else list(statement.exported_columns)
        )
        self._make_row: Callable[[Sequence[Any]], Any] | None = None
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self._writers = {
            name: write
            for name, bind in binds.items()
            if (write := bind.type.dialect_impl(dialect).bind_processor(dialect))
        }
        self._constants, self._makers = _not_given(compiled, given)

    def run_each(self, cursor: Any, each: Sequence[Mapping[str, Any]]) -> list[Any]:
        rows = []
        if len(each) == 1 or self._dialect.name == "sqlite":
            for parameters in each:
                cursor.execute(self.sql, self._bound(parameters))
                rows += self._rows_of(cursor)
            return rows
        cursor.executemany(self.sql, map(self._bound, each), returning=bool(self._columns))
        rows += self._rows_of(cursor)
        while self._columns and cursor.nextset():
            rows += self._rows_of(cursor)
        return rows

    def _bound(self, parameters: Mapping[str, Any]) -> Mapping[str, Any] | Sequence[Any]:
        values = {**self._constants, **parameters}
        for name, make in self._makers.items():
            values[name] = make()
        for name, write in self._writers.items():
            values[name] = write(values[name])
        return values if self._order is None else [values[name] for name in self._order]

    def _rows_of(self, cursor: Any) -> list[Any]:
        if not self._columns:
            return []
        self._make_row = self._make_row or self._row_maker(cursor.description)
        return list(map(self._make_row, cursor.fetchall()))

    def _row_maker(self, description: Sequence[Any]) -> Callable[[Sequence[Any]], Any]:
        row = namedtuple("Row", [column[0] for column in description], rename=True)  # type: ignore[misc]
        types = [column.type.dialect_impl(self._dialect) for column in self._columns]
        readers = [
            (index, read)
            for index, (column_type, described) in enumerate(zip(types, description, strict=True))
            if (read := column_type.result_processor(self._dialect, described[1]))
        ]

        def make(raw: Sequence[Any]) -> Any:
            values = list(raw)
            for index, read in readers:
                if (value := values[index]) is not None:
                    values[index] = read(value)
            return row._make(values)

        return make


def _not_given(
    compiled: SQLCompiler, given: list[str]
) -> tuple[dict[str, Any], dict[str, Callable[[], Any]]]:
    """For the parameters that the caller leaves out, the constants and the default functions."""
    constants: dict[str, Any] = {}
    makers: dict[str, Callable[[], Any]] = {}
    defaults: dict[str, Any] = {column.key: column.default for column in compiled.insert_prefetch}
    for bind, name in compiled.bind_names.items():
        if name in given:
            continue
        if (default := defaults.get(name)) is not None and default.is_callable:
            makers[name] = partial(default.arg, None)
        elif default is not None:
            constants[name] = default.arg
        elif bind.callable:
            makers[name] = bind.callable
        elif not bind.required:
            constants[name] = bind.value
    return constants, makers
