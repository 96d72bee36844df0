"""Every feature's tables. A foreign key only resolves once the table that it names is imported."""

from importlib import import_module
from pathlib import Path

from midrib.server.database import Table

for _module in sorted(Path(__file__).parent.glob("*/tables.py")):
    import_module(f"midrib.server.{_module.parent.name}.tables")

TABLES = Table.metadata.sorted_tables  # each after those that it refers to
