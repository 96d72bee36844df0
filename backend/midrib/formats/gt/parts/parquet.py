"""The part `parquet`: `data/SPLIT.parquet`, in the form that Hugging Face's `datasets` reads.

Each row is an item. pyarrow is imported only once there is a row.
"""

import json
import tempfile
from collections.abc import Iterator
from typing import IO, Any, get_args

from midrib.choices import Split
from midrib.formats.files.zip_writer import FileContent
from midrib.formats.gt.folder import GRAPH, SHAPE, SKELETON, FolderItem
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.interface import FolderWriter
from midrib.formats.gt.scale import Scale
from midrib.formats.gt.splits import UNASSIGNED, default_split

PICTURES = ("image", "shape", "skeleton")
TABLES = (*get_args(Split), UNASSIGNED)
_GROUP_BYTES, _GROUP_ROWS = 16 * 2**20, 1000  # a writer or reader keeps one group in memory


def parquet_path(table: str) -> str:
    return f"data/{table}.parquet"


class ParquetTables(FolderWriter):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self._tables: dict[Split | None, _ParquetFile] = {}

    def add(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        assert item.picture is not None
        scale = self.manifest.scale_of(item.name) or Scale()
        pictures, graph = (item.picture, item.files[SHAPE], item.files[SKELETON]), item.files[GRAPH]
        row: dict[str, Any] = {"name": item.name, "split": item.split, "labels": item.labels}
        for column, data in zip(PICTURES, pictures, strict=True):
            row[column] = {"bytes": data, "path": None}
        row |= {"graph": graph.decode(), **scale.as_fields()}
        row["unchecked"] = item.is_unchecked
        if item.split not in self._tables:
            self._tables[item.split] = _ParquetFile(self.manifest)
        self._tables[item.split].add(row, sum(map(len, (*pictures, graph))))
        return {}

    def finish(self) -> Iterator[tuple[str, FileContent]]:
        fallback = default_split(self._tables) or UNASSIGNED
        tables = {split or fallback: table for split, table in self._tables.items()}
        for name in TABLES:
            if name in tables:
                with tables[name].finish() as file:
                    yield parquet_path(name), file


class _ParquetFile:
    def __init__(self, manifest: Manifest) -> None:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

        text, picture = pa.string(), pa.struct({"bytes": pa.binary(), "path": pa.string()})
        columns = {"name": text, "split": text, "labels": pa.list_(text)}
        columns |= dict.fromkeys(PICTURES, picture) | {"graph": text}
        columns |= {"pixel_size": pa.float64(), "unit": text, "pixel_height": pa.float64()}
        columns |= dict.fromkeys(manifest.unchecked_heading, pa.bool_())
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
