"""Puts a GT folder together: the items' files, then its lists, `measures.csv` and the manifest."""

import csv
import hashlib
import io
import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Literal, get_args
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from midrib.choices import NetworkPart, Part, Split, Structure
from midrib.errors import InputError
from midrib.formats.files.documents import parse_json, validated
from midrib.formats.files.names import name_key, normal_path, portable_name
from midrib.formats.files.zip_writer import FileContent, chunks_of
from midrib.formats.gt.networks.branches import COLUMNS
from midrib.formats.gt.scale import Scale, StatedScale, parse_scale
from midrib.formats.gt.splits import default_split
from midrib.formats.release.parquet import UNASSIGNED, ParquetTables
from midrib.limits import MAX_PART_BYTES, MAX_PATH_ENDPOINTS

if TYPE_CHECKING:
    from midrib.skeleton.pruned_skeleton import Skeleton

Origin = Literal["automatic", "boxed", "detected", "voted"]

MEASURE_COLUMNS = ("label", "endpoints", "junctions", "reconstruction_error", "simplicity")
VOTING_COLUMNS = ("rule", "hints", "votes", "agreement")
MAX_DILATION = 20
SHAPE, SKELETON, GRAPH = "shape/{}.png", "skeleton/{}.png", "graph/{}.json"
PICTURE = "picture"  # among an item's files, the one that goes only into its row of `parquet`
_TREES = ("swc", "rsml")
_ONLY_IF_ANY = ("renamed", "edited_splits", "edited_labels")  # in the manifest


class Manifest(BaseModel):
    format_version: Literal[1]
    origin: Origin
    settings: dict[str, Any]
    include: list[str]
    dilate: int = 0
    splits: dict[str, Split] = {}
    # Of the items whose scale is not the one in `settings`. Folders of earlier releases have none.
    scales: dict[str, StatedScale] | None = None
    # What a person has set in `measures.csv`: items' splits, and the labels of their targets.
    edited_splits: list[str] = []
    edited_labels: dict[str, list[int]] = {}
    without_targets: list[str] = []
    outlined_by_model: list[str] = []
    mat_without_paths: list[dict[str, Any]] = []
    # Files that could not have their usual path: the path that each has, and its item's name.
    renamed: dict[str, str] = {}
    alpha: float | None = None  # only a release has it
    files: dict[str, str]

    @property
    def stems(self) -> dict[str, str]:
        """Each item's name, and what stands for it in its files' paths."""
        graphs = (re.fullmatch(r"graph/(.+)\.json", normal_path(path)) for path in self.files)
        return {normal_path(self.renamed.get(own[0], own[1])): own[1] for own in graphs if own}

    def scale_of(self, name: str) -> Scale | None:
        """The item's, or else the folder's. None if it has neither."""
        if self.scales and (stated := self.scales.get(name)):
            return parse_scale(stated.pixel_size, stated.unit)
        return parse_scale(self.settings.get("pixel_size"), self.settings.get("unit"))


@dataclass(frozen=True)
class FolderContents:
    """What a GT folder holds beyond the basics."""

    parts: tuple[Part, ...] = ()
    dilate: int = 0  # the radius of a thickened copy of each skeleton

    @classmethod
    def parse(cls, names: str | Iterable[str], dilate: int = 0) -> "FolderContents":
        """From a list such as `mat,thumb`. The lists name images, so they bring them along."""
        known: dict[str, Part] = {part: part for part in get_args(Part)}
        names = names.split(",") if isinstance(names, str) else names
        asked = {name.strip().lower() for name in names} - {""}
        if unknown := sorted(asked - known.keys()):
            raise InputError(f"There is no part {unknown[0]!r}. The parts are {', '.join(known)}.")
        asked |= {"image"} if "lists" in asked else set()
        return cls(tuple(part for name, part in known.items() if name in asked), dilate)

    @property
    def has_networks(self) -> bool:
        return not set(self.parts).isdisjoint(get_args(NetworkPart))

    def check_for(self, structure: Structure) -> None:
        if structure != "tree" and (part := next((p for p in self.parts if p in _TREES), None)):
            raise InputError(f"The part {part} holds trees, so it needs the structure tree.")


@dataclass(frozen=True)
class FolderItem:
    name: str
    files: Mapping[str, bytes]  # by path, with `{}` for the name
    measures: Sequence[Mapping[str, Any]]  # one for each target
    split: Split | None = None
    is_outlined_by_model: bool = False
    branches: Sequence[Mapping[str, Any]] = ()  # rows of `branches.csv`
    scale: Scale | None = None  # if None, it has the folder's

    @property
    def labels(self) -> list[str]:
        return [own["label"] for own in self.measures]


def read_manifest(data: bytes) -> Manifest:
    return validated(Manifest, parse_json(data), "as the manifest of a GT folder")


def measure(label: str, skeleton: "Skeleton") -> dict[str, Any]:
    return {
        "label": label,
        "endpoints": len(skeleton.endpoints),
        "junctions": len(skeleton.junctions),
        "reconstruction_error": round(skeleton.reconstruction_error, 6),
        "simplicity": round(skeleton.simplicity, 6),
    }


def folder_files(
    items: Iterable[FolderItem],
    origin: Origin,
    settings: Mapping[str, Any],
    contents: FolderContents,
    closing: Callable[[Manifest], dict[str, bytes]] = lambda manifest: {},
) -> Iterator[tuple[str, FileContent]]:
    """Yield each path with its content, holding one item in memory at a time.

    `closing` gives further files once all others are in the manifest, to which it may add.
    """
    manifest = Manifest(
        format_version=1,
        origin=origin,
        settings=dict(settings),
        include=list(contents.parts),
        dilate=contents.dilate,
        scales={},
        files={},
    )

    def listed(files: Mapping[str, FileContent]) -> Iterator[tuple[str, FileContent]]:
        for path, data in files.items():
            digest = hashlib.sha256()
            for piece in chunks_of(data):
                digest.update(piece)
            manifest.files[path] = digest.hexdigest()
            yield path, data

    columns = [*MEASURE_COLUMNS, *(VOTING_COLUMNS if origin == "voted" else ())]
    table = io.StringIO()
    rows = csv.writer(table, lineterminator="\n")
    rows.writerow(["name", "target", *columns, "split"])
    branch_table = io.StringIO()
    branch_rows = csv.writer(branch_table, lineterminator="\n")
    branch_rows.writerow(["name", *COLUMNS])
    lists: dict[Split | None, list[str]] = {}
    paths = _Paths(manifest, is_zipped=origin == "voted")
    tables = ParquetTables()
    for item in items:
        _note(manifest, item)
        if picture := item.files.get(PICTURE):
            drawn = (item.files[path] for path in (SHAPE, SKELETON, GRAPH))
            scale = manifest.scale_of(item.name) or Scale()
            tables.add(item.name, item.split, item.labels, scale, picture, *drawn)
            item = replace(item, files={p: own for p, own in item.files.items() if p != PICTURE})
        stem = paths.stem_of(item)
        yield from listed(paths.place(item, stem))
        if "lists" in contents.parts:
            pair, copies = _pair(item, stem, contents)
            lists.setdefault(item.split, []).append(f"{pair}\n")
            yield from listed(copies)
        for position, measures in enumerate(item.measures):
            cells = [item.name, position, *(measures[column] for column in columns), item.split]
            rows.writerow(map(escape_spreadsheet_cell, cells))
        for row in item.branches:
            branch_rows.writerow(map(escape_spreadsheet_cell, (item.name, *row.values())))

    if "branches" in contents.parts:
        yield from listed({"branches.csv": branch_table.getvalue().encode()})
    if "lists" in contents.parts:
        yield from listed(_list_files(lists))
    with tables.finished() as files:
        yield from listed(files)
    yield from listed({"measures.csv": table.getvalue().encode()})
    yield from listed(closing(manifest))
    unset = {name for name in _ONLY_IF_ANY if not getattr(manifest, name)}
    document = manifest.model_dump(exclude=unset | ({"alpha"} - manifest.model_fields_set))
    yield "manifest.json", json.dumps(document, indent=1, ensure_ascii=False).encode()


class _Paths:
    """Keeps the items' files from being each other's, or each other's folders."""

    def __init__(self, manifest: Manifest, *, is_zipped: bool) -> None:
        self._manifest, self._is_zipped = manifest, is_zipped
        self._files, self._folders = set[str](), set[str]()

    def stem_of(self, item: FolderItem) -> str:
        """Its name, if it can be. A zip may be unpacked on Windows."""
        stem = portable_name(item.name) if self._is_zipped else item.name
        others = (f"{stem.replace('/', '_')[-50:]}~{number}" for number in count(2))
        while self._clashes(stem, item):
            stem = next(others)
        return stem

    def _clashes(self, stem: str, item: FolderItem) -> bool:
        paths = [PurePosixPath(name_key(pattern.format(stem))) for pattern in item.files]
        return f"graph/{name_key(stem)}.json" in self._files or any(
            str(path) in self._folders or not self._files.isdisjoint(map(str, path.parents))
            for path in paths
        )

    def place(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        """`mat/a.0.mat` is the path both of the item `a.0` and of the first of `a`'s targets."""
        files = {}
        for pattern, data in item.files.items():
            path = pattern.format(stem)
            start, extension = posixpath.splitext(path)
            others = (f"{start}~{number}{extension}" for number in count(2))
            while name_key(path) in self._files:
                path = next(others)
            if path != pattern.format(item.name):
                self._manifest.renamed[path] = item.name
            self._files.add(name_key(path))
            self._folders.update(map(str, PurePosixPath(name_key(path)).parents))
            files[path] = data
        return files


def _note(manifest: Manifest, item: FolderItem) -> None:
    if item.split:
        manifest.splits[item.name] = item.split
    if item.scale and item.scale != (manifest.scale_of(item.name) or Scale()):
        assert manifest.scales is not None
        with suppress(ValidationError):  # a tracing may state one that no reader would take
            manifest.scales[item.name] = StatedScale(**item.scale._asdict())
    if item.is_outlined_by_model:
        manifest.outlined_by_model.append(item.name)
    if not item.measures:
        manifest.without_targets.append(item.name)
    for position, measures in enumerate(item.measures):
        if "mat" in manifest.include and measures["endpoints"] > MAX_PATH_ENDPOINTS:
            manifest.mat_without_paths.append({"name": item.name, "target": position})


def _list_files(lines: Mapping[Split | None, list[str]]) -> dict[str, bytes]:
    """Trainers open `train` and `test`, so those two are there even if they are empty."""
    rest = default_split(lines) or UNASSIGNED
    named = {"train": [], "test": [], **{split or rest: pairs for split, pairs in lines.items()}}
    return {f"{name}_pair.lst": "".join(pairs).encode() for name, pairs in named.items()}


def _pair(item: FolderItem, stem: str, contents: FolderContents) -> tuple[str, dict[str, bytes]]:
    """An item's line in a list. Trainers split it at spaces, so such a name is given copies."""
    image = next(path for path in item.files if path.startswith("image/"))
    paths = (image, "dilated/{}.png" if contents.dilate else "skeleton/{}.png")
    if not re.search(r"\s", stem):
        return " ".join(path.format(stem) for path in paths), {}
    name = re.sub(r"[\s%]", lambda found: quote(found[0]), stem)
    if any(len(part.encode()) > MAX_PART_BYTES for part in name.split("/")):
        name = hashlib.sha256(stem.encode()).hexdigest()[:16]
    copies = {f"pairs/{path.format(name)}": item.files[path] for path in paths}
    return " ".join(copies), copies


def escape_spreadsheet_cell(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    starts_a_formula = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@'"))
    return f"'{cell}" if starts_a_formula else cell
