"""Writes a GT folder: the items' files, then the files that cover all items, then the manifest."""

import csv
import hashlib
import io
import posixpath
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import PurePosixPath
from pkgutil import resolve_name

from midrib.formats.files.names import name_key, portable_name
from midrib.formats.files.spreadsheets import escape_spreadsheet_cell
from midrib.formats.files.zip_writer import FileContent, chunks_of
from midrib.formats.gt.folder import (
    GRAPH,
    MANIFEST,
    MEASURE_COLUMNS,
    MEASURES_CSV,
    VOTING_COLUMNS,
    FolderContents,
    FolderItem,
)
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.interface import FolderWriter
from midrib.formats.gt.scale import Scale, StatedScale


def folder_files(
    items: Iterable[FolderItem],
    manifest: Manifest,
    final_files: Callable[[], dict[str, bytes]] = dict,
) -> Iterator[tuple[str, FileContent]]:
    """Yield each path with its content, holding one item in memory at a time.

    `manifest` comes from `Manifest.new`. Each file is entered in it before the file is yielded.
    `final_files` is called once all other files are entered, and may still change the manifest.
    """
    for path, content in _listed_files(items, manifest, final_files):
        digest = hashlib.sha256()
        for chunk in chunks_of(content):
            digest.update(chunk)
        manifest.files[path] = digest.hexdigest()
        yield path, content
    yield MANIFEST, manifest.encode()


def _listed_files(
    items: Iterable[FolderItem], manifest: Manifest, final_files: Callable[[], dict[str, bytes]]
) -> Iterator[tuple[str, FileContent]]:
    parts = FolderContents.parse(manifest.include, manifest.dilate).chosen
    writers: list[FolderWriter] = [
        resolve_name(part.folder_writer)(manifest) for part in parts if part.folder_writer
    ]
    writers.append(_MeasuresTable(manifest))
    paths = _UniquePaths(manifest, is_portable=manifest.origin == "voted")
    for item in items:
        _enter_item(manifest, item)
        stem = paths.stem_of(item)
        yield from paths.assign(item, stem).items()
        for writer in writers:
            yield from writer.add(item, stem).items()
    for writer in writers:
        yield from writer.finish()
    yield from final_files().items()


def _enter_item(manifest: Manifest, item: FolderItem) -> None:
    if item.split:
        manifest.splits[item.name] = item.split
    is_set = item.is_scale_set_for_item
    if item.scale and (is_set or item.scale != (manifest.scale_of(item.name) or Scale())):
        assert manifest.scales is not None
        manifest.scales[item.name] = StatedScale(**item.scale.as_fields(), set_for_item=is_set)
    if item.is_outlined_by_model:
        manifest.outlined_by_model.append(item.name)
    if item.is_unchecked:
        assert manifest.unchecked is not None
        manifest.unchecked.append(item.name)
    if not item.measures:
        manifest.without_targets.append(item.name)


class _MeasuresTable(FolderWriter):
    """Writes `measures.csv`, which every GT folder has."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self._columns = [*MEASURE_COLUMNS, *(VOTING_COLUMNS if manifest.origin == "voted" else ())]
        self._text = io.StringIO()
        self._rows = csv.writer(self._text, lineterminator="\n")
        self._rows.writerow(
            ["name", "target", *self._columns, "split", *manifest.unchecked_heading]
        )

    def add(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        for position, measures in enumerate(item.measures):
            cells = [item.name, position, *(measures[name] for name in self._columns), item.split]
            cells += self.manifest.unchecked_cells(item)
            self._rows.writerow(map(escape_spreadsheet_cell, cells))
        return {}

    def finish(self) -> Iterator[tuple[str, FileContent]]:
        yield MEASURES_CSV, self._text.getvalue().encode()


class _UniquePaths:
    """Chooses paths so that no file has the path of another file, or of another file's folder.

    With `is_portable`, the paths are also valid on Windows, where a zip may be unpacked.
    """

    def __init__(self, manifest: Manifest, *, is_portable: bool) -> None:
        self._manifest, self._is_portable = manifest, is_portable
        self._files, self._folders = set[str](), set[str]()

    def stem_of(self, item: FolderItem) -> str:
        """Return the text that stands for the item in its paths. Usually that is its name."""
        stem = portable_name(item.name) if self._is_portable else item.name
        alternatives = (f"{stem.replace('/', '_')[-50:]}~{number}" for number in count(2))
        while self._clashes(stem, item):
            stem = next(alternatives)
        return stem

    def assign(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        """Return the item's files by path.

        Different stems can still give one path: `mat/a.0.mat` belongs both to the item `a.0` and
        to the first target of the item `a`.
        """
        files = {}
        for pattern, data in item.files.items():
            path = pattern.format(stem)
            start, extension = posixpath.splitext(path)
            alternatives = (f"{start}~{number}{extension}" for number in count(2))
            while name_key(path) in self._files:
                path = next(alternatives)
            if path != pattern.format(item.name):
                self._manifest.renamed[path] = item.name
            self._files.add(name_key(path))
            self._folders.update(map(str, PurePosixPath(name_key(path)).parents))
            files[path] = data
        return files

    def _clashes(self, stem: str, item: FolderItem) -> bool:
        paths = [PurePosixPath(name_key(pattern.format(stem))) for pattern in item.files]
        return GRAPH.format(name_key(stem)) in self._files or any(
            str(path) in self._folders or not self._files.isdisjoint(map(str, path.parents))
            for path in paths
        )
