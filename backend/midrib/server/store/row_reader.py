"""Reads named tuples from query results by name, so that the order of fields never matters."""

from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import Label, SQLColumnExpression

from midrib.server.store.database import BaseTable

_Record = TypeVar("_Record", bound=NamedTuple)


class RowReader(Generic[_Record]):
    """Select `columns`, among any others, and give each row of the result to `read`.

    A field comes from the table's attribute of the same name, unless a keyword gives its column.
    """

    def __init__(
        self, record: type[_Record], table: type[BaseTable], /, **columns: SQLColumnExpression[Any]
    ) -> None:
        if unknown := columns.keys() - record._fields:
            raise TypeError(f"{record.__name__} has no field {min(unknown)!r}.")
        self._record = record
        # The prefix lets one query hold the columns of several records.
        self.columns: list[Label[Any]] = [
            (columns[name] if name in columns else getattr(table, name)).label(
                f"{record.__name__.lower()}_{name}"
            )
            for name in record._fields
        ]
        self._values_of = attrgetter(*(column.name for column in self.columns))

    def read(self, row: object) -> _Record:
        return self._record._make(self._values_of(row))
