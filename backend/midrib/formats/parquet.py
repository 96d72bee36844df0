"""`data/SPLIT.parquet`: a row an item, with pictures as Hugging Face's `datasets` has them.

pyarrow is loaded only once there is a row.
"""

import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, get_args

from midrib.choices import Split

PICTURES = ("image", "shape", "skeleton")
_GROUP_BYTES, _GROUP_ROWS = 16 * 2**20, 1000  # which a writer and a reader hold at once


def parquet_path(split: Split) -> str:
    return f"data/{split}.parquet"


class ParquetTables:
    def __init__(self) -> None:
        self._tables: dict[Split, _Table] = {}

    def add(
        self,
        name: str,
        split: Split | None,
        labels: list[str],
        image: bytes,
        shape: bytes,
        skeleton: bytes,
        graph: bytes,
    ) -> None:
        """An item with no split goes with `train`, as in the lists."""
        row: dict[str, Any] = {"name": name, "split": split, "labels": labels}
        for column, data in zip(PICTURES, (image, shape, skeleton), strict=True):
            row[column] = {"bytes": data, "path": None}
        if (side := split or "train") not in self._tables:
            self._tables[side] = _Table()
        size = sum(map(len, (image, shape, skeleton, graph)))
        self._tables[side].add(row | {"graph": graph.decode()}, size)

    @contextmanager
    def finished(self) -> Iterator[dict[str, IO[bytes]]]:
        with ExitStack() as stack:
            yield {
                parquet_path(split): stack.enter_context(self._tables[split].finish())
                for split in get_args(Split)
                if split in self._tables
            }


class _Table:
    def __init__(self) -> None:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

        text, picture = pa.string(), pa.struct({"bytes": pa.binary(), "path": pa.string()})
        columns = {"name": text, "split": text, "labels": pa.list_(text)}
        columns |= dict.fromkeys(PICTURES, picture) | {"graph": text}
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
