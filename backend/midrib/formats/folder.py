"""Puts a GT folder together: the items' files, then `measures.csv` and `manifest.json`."""

import csv
import hashlib
import io
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

from midrib.choices import Part
from midrib.errors import InputError
from midrib.limits import MAX_PATH_ENDPOINTS

if TYPE_CHECKING:
    from midrib.skeleton.pixels import Skeleton

FORMAT_VERSION = 1
MEASURES = ("label", "endpoints", "junctions", "reconstruction_error", "simplicity")
VOTING = ("rule", "hints", "votes")


@dataclass(frozen=True)
class FolderItem:
    name: str
    files: Mapping[str, bytes]  # by path, with `{}` for the name
    measures: Sequence[Mapping[str, Any]]  # one for each target


def measure(label: str, skeleton: "Skeleton") -> dict[str, Any]:
    return {
        "label": label,
        "endpoints": len(skeleton.endpoints),
        "junctions": len(skeleton.junctions),
        "reconstruction_error": round(skeleton.reconstruction_error, 6),
        "simplicity": round(skeleton.simplicity, 6),
    }


def parse_parts(names: str) -> list[Part]:
    """Read a list such as `mat,thumb`."""
    known: dict[str, Part] = {part: part for part in get_args(Part)}
    asked = {name.strip().lower() for name in names.split(",")} - {""}
    if unknown := sorted(asked - known.keys()):
        raise InputError(f"There is no part {unknown[0]!r}. The parts are {', '.join(known)}.")
    return [part for name, part in known.items() if name in asked]


def folder_files(
    items: Iterable[FolderItem],
    settings: Mapping[str, Any],
    parts: Collection[Part],
    *,
    voted: bool,
) -> Iterator[tuple[str, bytes]]:
    """Yield each path with its content, holding one item in memory at a time."""
    columns = [*MEASURES, *(VOTING if voted else ())]
    table = io.StringIO()
    rows = csv.writer(table, lineterminator="\n")
    rows.writerow(["name", "target", *columns])
    digests, without_paths = {}, []
    for item in items:
        for pattern, data in item.files.items():
            path = pattern.format(item.name)
            digests[path] = hashlib.sha256(data).hexdigest()
            yield path, data
        for position, measures in enumerate(item.measures):
            rows.writerow(map(_as_text, [item.name, position, *(measures[c] for c in columns)]))
            if "mat" in parts and measures["endpoints"] > MAX_PATH_ENDPOINTS:
                without_paths.append({"name": item.name, "target": position})

    data = table.getvalue().encode()
    digests["measures.csv"] = hashlib.sha256(data).hexdigest()
    yield "measures.csv", data
    manifest = {
        "format_version": FORMAT_VERSION,
        "origin": "voted" if voted else "automatic",
        "settings": settings,
        "include": list(parts),
        **({"mat_without_paths": without_paths} if without_paths else {}),
        "files": dict(sorted(digests.items())),
    }
    yield "manifest.json", json.dumps(manifest, indent=1, ensure_ascii=False).encode()


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@'")) else cell
    )
