"""Reads and raises the last id that each table has handed out.

Once rows have been deleted, that id can be higher than any that is left.
"""

from collections.abc import Mapping

from sqlalchemy import Connection, inspect, text

_POSTGRES_COUNTERS = text(
    "SELECT owner.relname, pg_sequence_last_value(counter.oid) FROM pg_class counter"
    " JOIN pg_depend link ON link.objid = counter.oid AND link.classid = 'pg_class'::regclass"
    " JOIN pg_class owner ON owner.oid = link.refobjid AND link.refclassid = 'pg_class'::regclass"
    " WHERE counter.relkind = 'S' AND pg_table_is_visible(owner.oid)"
)
_SQLITE_COUNTERS = text("SELECT name, seq FROM sqlite_sequence")
_SQLITE_COUNTED = text("SELECT name, 0 FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")


def read_id_counters(connection: Connection) -> dict[str, int]:
    """The last id of each table that keeps a counter, by the table's name."""
    if connection.dialect.name == "postgresql":
        return {table: last or 0 for table, last in connection.execute(_POSTGRES_COUNTERS)}
    if not inspect(connection).has_table("sqlite_sequence"):
        return {}
    rows = [*connection.execute(_SQLITE_COUNTED), *connection.execute(_SQLITE_COUNTERS)]
    return {row[0]: row[1] for row in rows}


def raise_id_counters(connection: Connection, last_ids: Mapping[str, int]) -> None:
    """Raises the counters to `last_ids`. It lowers none, and skips tables that keep none."""
    for table, current in read_id_counters(connection).items():
        if (last := last_ids.get(table, 0)) <= current:
            continue
        statements = ["SELECT setval(pg_get_serial_sequence(:table, 'id'), :last)"]
        if connection.dialect.name == "sqlite":
            statements = [
                "DELETE FROM sqlite_sequence WHERE name = :table",
                "INSERT INTO sqlite_sequence (name, seq) VALUES (:table, :last)",
            ]
        for statement in statements:
            connection.execute(text(statement), {"table": table, "last": last})
