"""`data/SPLIT.parquet`: a row an item, with pictures as Hugging Face's `datasets` has them.

pyarrow is loaded only once there is a row.
"""

import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, get_args

from midrib.choices import Split
from midrib.formats.gt.scale import Scale
from midrib.formats.gt.splits import default_split

PICTURES = ("image", "shape", "skeleton")
UNASSIGNED = "unassigned"  # the table and the list of the items with no split, beside real splits
TABLES = (*get_args(Split), UNASSIGNED)
_GROUP_BYTES, _GROUP_ROWS = 16 * 2**20, 1000  # which a writer and a reader hold at once


def parquet_path(table: str) -> str:
    return f"data/{table}.parquet"


class ParquetTables:
    def __init__(self) -> None:
        self._tables: dict[Split | None, _Table] = {}

    def add(
        self,
        name: str,
        split: Split | None,
        labels: list[str],
        scale: Scale,
        image: bytes,
        shape: bytes,
        skeleton: bytes,
        graph: bytes,
    ) -> None:
        row: dict[str, Any] = {"name": name, "split": split, "labels": labels, **scale._asdict()}
        for column, data in zip(PICTURES, (image, shape, skeleton), strict=True):
            row[column] = {"bytes": data, "path": None}
        if split not in self._tables:
            self._tables[split] = _Table()
        size = sum(map(len, (image, shape, skeleton, graph)))
        self._tables[split].add(row | {"graph": graph.decode()}, size)

    @contextmanager
    def finished(self) -> Iterator[dict[str, IO[bytes]]]:
        rest = default_split(self._tables) or UNASSIGNED
        tables = {split or rest: table for split, table in self._tables.items()}
        with ExitStack() as stack:
            yield {
                parquet_path(name): stack.enter_context(tables[name].finish())
                for name in TABLES
                if name in tables
            }


class _Table:
    def __init__(self) -> None:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

        text, picture = pa.string(), pa.struct({"bytes": pa.binary(), "path": pa.string()})
        columns = {"name": text, "split": text, "labels": pa.list_(text)}
        columns |= dict.fromkeys(PICTURES, picture) | {"graph": text}
        columns |= {"pixel_size": pa.float64(), "unit": text}
        features = {"info": {"features": {name: {"_type": "Image"} for name in PICTURES}}}
        schema = pa.schema(columns, {"huggingface": json.dumps(features)})
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._writer = ParquetWriter(self._file, schema, use_dictionary=False)
        self._rows: list[dict[str, Any]] = []
        self._size = 0

    def add(self, row: dict[str, Any], size: int) -> None:
        self._rows.append(row)
        self._size += size
        if self._size >= _GROUP_BYTES or len(self._rows) >= _GROUP_ROWS:
            self._flush()

    def finish(self) -> IO[bytes]:
        self._flush()
        self._writer.close()
        return self._file

    def _flush(self) -> None:
        import pyarrow as pa

        if self._rows:
            self._writer.write_table(pa.Table.from_pylist(self._rows, self._writer.schema))
        self._rows, self._size = [], 0
