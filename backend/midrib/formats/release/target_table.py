"""`targets.parquet`: the rows of `measures.csv` with their types, for Croissant's readers.

They guess the types of a CSV, and so take the name `001` for the number 1, and `NA` for no value.
"""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from midrib.formats.gt.folder import FolderItem

TARGET_TABLE = "targets.parquet"
# Each column has its type in Croissant, and its description.
TARGET_COLUMNS = {
    "name": ("Text", "The item's name."),
    "target": ("Integer", "The object's place in its item, from 0."),
    "label": ("Text", "The object's class."),
    "endpoints": ("Integer", "The skeleton's endpoints."),
    "junctions": ("Integer", "The skeleton's junctions."),
    "reconstruction_error": ("Float", "The share of the shape that its discs do not cover."),
    "simplicity": ("Float", "The skeleton's simplicity."),
    "rule": ("Text", "The rule that decided it."),
    "hints": ("Integer", "The votes for exactly this skeleton."),
    "votes": ("Integer", "The votes that count."),
    "agreement": ("Float", "The mean agreement between two of its votes."),
    "split": ("Text", "train, val or test, or empty if it has none."),
    "unchecked": ("Boolean", "Whether a model made it, and no person checked it."),
}
_ARROW_TYPES = {"Text": "string", "Integer": "int64", "Float": "double", "Boolean": "bool"}


class TargetTable:
    def __init__(self) -> None:
        self._columns: dict[str, list[Any]] = {name: [] for name in TARGET_COLUMNS}

    def collect_rows(self, items: Iterable[FolderItem]) -> Iterator[FolderItem]:
        """Yield the items unchanged, and keep a row for each of their targets."""
        for item in items:
            for position, measures in enumerate(item.measures):
                row = {**measures, "name": item.name, "target": position, "split": item.split}
                row["unchecked"] = item.is_unchecked
                for name, values in self._columns.items():
                    values.append(row[name])
            yield item

    def encode(self) -> bytes:
        import pyarrow as pa
        from pyarrow.parquet import write_table

        schema = pa.schema({name: _ARROW_TYPES[kind] for name, (kind, _) in TARGET_COLUMNS.items()})
        write_table(pa.table(self._columns, schema), buffer := io.BytesIO())
        return buffer.getvalue()
