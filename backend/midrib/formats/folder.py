"""Puts a GT folder together: the items' files, then its lists, `measures.csv` and the manifest."""

import csv
import hashlib
import io
import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any, Literal, get_args
from urllib.parse import quote

from pydantic import BaseModel

from midrib.choices import Part, Split
from midrib.errors import InputError
from midrib.formats.documents import parse_json, validated
from midrib.formats.names import name_key, normal_path
from midrib.limits import MAX_PATH_ENDPOINTS

if TYPE_CHECKING:
    from midrib.skeleton.pixels import Skeleton

Origin = Literal["automatic", "boxed", "voted"]

MEASURES = ("label", "endpoints", "junctions", "reconstruction_error", "simplicity")
VOTING = ("rule", "hints", "votes", "agreement")
MAX_DILATION = 20


class Manifest(BaseModel):
    format_version: Literal[1]
    origin: Origin
    settings: dict[str, Any]
    include: list[str]
    dilate: int = 0
    splits: dict[str, Split] = {}
    without_targets: list[str] = []
    outlined_by_model: list[str] = []
    mat_without_paths: list[dict[str, Any]] = []
    # Files whose usual path was another item's: the path that each has, and its item's name.
    renamed: dict[str, str] = {}
    files: dict[str, str]

    @property
    def names(self) -> list[str]:
        paths = (normal_path(path) for path in self.files)
        return [found[1] for path in paths if (found := re.fullmatch(r"graph/(.+)\.json", path))]


@dataclass(frozen=True)
class Contents:
    """What a GT folder holds beyond the basics."""

    parts: tuple[Part, ...] = ()
    dilate: int = 0  # the radius of a thickened copy of each skeleton

    @classmethod
    def parse(cls, names: str | Iterable[str], dilate: int = 0) -> "Contents":
        """From a list such as `mat,thumb`. The lists name images, so they bring them along."""
        known: dict[str, Part] = {part: part for part in get_args(Part)}
        names = names.split(",") if isinstance(names, str) else names
        asked = {name.strip().lower() for name in names} - {""}
        if unknown := sorted(asked - known.keys()):
            raise InputError(f"There is no part {unknown[0]!r}. The parts are {', '.join(known)}.")
        asked |= {"image"} if "lists" in asked else set()
        return cls(tuple(part for name, part in known.items() if name in asked), dilate)


@dataclass(frozen=True)
class FolderItem:
    name: str
    files: Mapping[str, bytes]  # by path, with `{}` for the name
    measures: Sequence[Mapping[str, Any]]  # one for each target
    split: Split | None = None
    is_outlined_by_model: bool = False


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
    contents: Contents,
    closing: Callable[[], dict[str, bytes]] = dict,
) -> Iterator[tuple[str, bytes]]:
    """Yield each path with its content, holding one item in memory at a time.

    `closing` gives further files, once all items have been read.
    """
    manifest = Manifest(
        format_version=1,
        origin=origin,
        settings=dict(settings),
        include=list(contents.parts),
        dilate=contents.dilate,
        files={},
    )

    def listed(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
        for path, data in files.items():
            manifest.files[path] = hashlib.sha256(data).hexdigest()
            yield path, data

    columns = [*MEASURES, *(VOTING if origin == "voted" else ())]
    table = io.StringIO()
    rows = csv.writer(table, lineterminator="\n")
    rows.writerow(["name", "target", *columns, "split"])
    lists: dict[str, list[str]] = {"train": [], "test": []} if "lists" in contents.parts else {}
    taken: set[str] = set()
    for item in items:
        yield from listed(_placed(item, taken, manifest))
        if lists:
            pair, copies = _pair(item, contents)
            lists.setdefault(item.split or "train", []).append(f"{pair}\n")
            yield from listed(copies)
        for position, measures in enumerate(item.measures):
            cells = [item.name, position, *(measures[column] for column in columns), item.split]
            rows.writerow(map(as_spreadsheet_text, cells))
        _note(manifest, item)

    yield from listed({f"{split}_pair.lst": "".join(v).encode() for split, v in lists.items()})
    yield from listed({"measures.csv": table.getvalue().encode(), **closing()})
    document = manifest.model_dump(exclude=None if manifest.renamed else {"renamed"})
    yield "manifest.json", json.dumps(document, indent=1, ensure_ascii=False).encode()


def _placed(item: FolderItem, taken: set[str], manifest: Manifest) -> dict[str, bytes]:
    """`mat/a.0.mat` is the path both of the item `a.0` and of the first of `a`'s targets."""
    files = {}
    for pattern, data in item.files.items():
        path = pattern.format(item.name)
        stem, extension = posixpath.splitext(path)
        others = (f"{stem}~{number}{extension}" for number in count(2))
        while name_key(path) in taken:
            path = next(others)
        if path != stem + extension:
            manifest.renamed[path] = item.name
        taken.add(name_key(path))
        files[path] = data
    return files


def _note(manifest: Manifest, item: FolderItem) -> None:
    if item.split:
        manifest.splits[item.name] = item.split
    if item.is_outlined_by_model:
        manifest.outlined_by_model.append(item.name)
    if not item.measures:
        manifest.without_targets.append(item.name)
    for position, measures in enumerate(item.measures):
        if "mat" in manifest.include and measures["endpoints"] > MAX_PATH_ENDPOINTS:
            manifest.mat_without_paths.append({"name": item.name, "target": position})


def _pair(item: FolderItem, contents: Contents) -> tuple[str, dict[str, bytes]]:
    """An item's line in a list. Trainers split it at spaces, so such a name is given copies."""
    image = next(path for path in item.files if path.startswith("image/"))
    paths = (image, "dilated/{}.png" if contents.dilate else "skeleton/{}.png")
    if not re.search(r"\s", item.name):
        return " ".join(path.format(item.name) for path in paths), {}
    name = re.sub(r"[\s%]", lambda found: quote(found[0]), item.name)
    copies = {f"pairs/{path.format(name)}": item.files[path] for path in paths}
    return " ".join(copies), copies


def as_spreadsheet_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    starts_a_formula = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@'"))
    return f"'{cell}" if starts_a_formula else cell
