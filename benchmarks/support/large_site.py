"""Fills a site with items and people in seconds, by copying rows that the API has made.

Importing 20,000 shapes and hashing 4,000 passwords would take many times as long as measuring.
The tables are read from the database, so this works with any version of the schema.
"""

import hashlib
import secrets
from datetime import UTC, datetime, timedelta
from itertools import count
from math import ceil
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Engine,
    MetaData,
    Table,
    func,
    insert,
    literal,
    select,
)

_STRIDE = 10**6  # between the ids of a row's copies, which leaves the server room for its own


class Stock:
    """Imports the shapes once, into a dataset that is only ever copied."""

    def __init__(self, admin: Any, database: Engine, shapes: bytes) -> None:
        self._admin, self._database, self._copies = admin, database, count(1)
        self._original = admin.with_dataset({"shapes.zip": shapes})
        self._size = self._original.progress()["items"]
        self._schema = MetaData()
        self._schema.reflect(database)

    def new_dataset(self, items: int, people: int) -> tuple[Any, list[str]]:
        """With at least that many items. Returns its manager, and its annotators' sessions."""
        manager = self._admin.with_dataset()
        model = f"model{manager.dataset}"
        manager.invite(model)
        with self._database.begin() as db:
            tokens = self._copy_person(db, model, people)
        copies, owned = ceil(items / self._size), self._rows_of_items()
        for _ in range(copies):
            with self._database.begin() as db:
                self._copy_items(db, owned, manager.dataset)
                self._copy_totals(db, manager.dataset)
        if self._database.dialect.name == "postgresql":
            with self._database.begin() as db:  # as autovacuum would during a real import
                names = ["users", "tokens", "members", *(table.name for table in owned)]
                db.exec_driver_sql(f"ANALYZE {', '.join(names)}")
        assert manager.progress()["items"] == copies * self._size
        return manager, tokens

    def _copy_person(self, db: Connection, username: str, times: int) -> list[str]:
        users, tokens, members = (self._schema.tables[n] for n in ("users", "tokens", "members"))

        def copy(table: Table, original: ColumnElement[bool], changes: list[Any]) -> None:
            row = dict(db.execute(select(table).where(original)).mappings().one())
            del row["id"]
            db.execute(insert(table), [row | change for change in changes])

        model = db.scalar(select(users.c.id).filter_by(username=username))
        names = [f"{username}-{index}" for index in range(times)]
        copy(users, users.c.id == model, [{"username": n, "username_key": n} for n in names])
        ids = db.scalars(select(users.c.id).where(users.c.username.in_(names))).all()
        copy(members, members.c.user_id == model, [{"user_id": user} for user in ids])
        sessions = {user: secrets.token_urlsafe(24) for user in ids}
        lasting = {"kind": "session", "expires_at": datetime.now(UTC) + timedelta(days=1)}
        rows = [
            lasting | {"user_id": user, "digest": hashlib.sha256(secret.encode()).hexdigest()}
            for user, secret in sessions.items()
        ]
        copy(tokens, tokens.c.user_id == model, rows)
        return list(sessions.values())

    def _rows_of_items(self) -> dict[Table, ColumnElement[bool]]:
        """The original items and the rows that belong to them, such as targets, parents first."""
        items = self._schema.tables["items"]
        owned = {items: items.c.dataset_id == self._original.dataset}
        with self._database.connect() as db:
            for parent in (parents := [items]):
                for table in self._schema.tables.values():
                    key = next((k for k in table.foreign_keys if k.column.table is parent), None)
                    if key is None or table in owned:
                        continue
                    belongs = key.parent.in_(select(key.column).where(owned[parent]))
                    if db.scalar(select(key.parent).where(belongs).limit(1)) is not None:
                        owned[table] = belongs
                        parents.append(table)
        return owned

    def _copy_items(
        self, db: Connection, owned: dict[Table, ColumnElement[bool]], dataset: int
    ) -> None:
        copy = next(self._copies)

        def value_of(column: Column[Any]) -> ColumnElement[Any]:
            if column.name == "dataset_id":
                return literal(dataset)
            if column.table.name == "items" and column.name in ("name", "name_key"):
                return column + f"-{copy}"
            is_shifted = any(key.column.table in owned for key in column.foreign_keys)
            return column + copy * _STRIDE if is_shifted or column.name == "id" else column

        for table, belongs in owned.items():
            rows = select(*map(value_of, table.columns)).where(belongs)
            db.execute(insert(table).from_select(list(table.columns), rows))

    def _copy_totals(self, db: Connection, dataset: int) -> None:
        """Copies the dataset's counters, if the schema has any."""
        if (tallies := self._schema.tables.get("tallies")) is None:
            return
        counts = [c for c in tallies.columns if c.name not in ("id", "dataset_id", "created_at")]
        sums = select(literal(dataset), func.max(tallies.c.created_at), *map(func.sum, counts))
        sums = sums.where(tallies.c.dataset_id == self._original.dataset)
        db.execute(insert(tallies).from_select(["dataset_id", "created_at", *counts], sums))
