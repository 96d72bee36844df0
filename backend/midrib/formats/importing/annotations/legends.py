"""Reads legends: files of LabelMe, VOC, CVAT and Roboflow that name the values of masks."""

import csv
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from midrib.errors import InputError
from midrib.formats.files.documents import decode_text
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import normal_label
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.samples import MASK_LABELS, ImportReport, SampleFiles

_ROLES = {
    "class_names.txt": "class_names",
    "label_names.txt": "class_names",
    "labelmap.txt": "labelmap",
    "_classes.csv": "csv",
}
LEGEND_ROLES = frozenset([*_ROLES.values(), MASK_LABELS])


@dataclass(frozen=True)
class Legend:
    by_number: dict[int, str]
    by_colour: dict[int, str] = field(default_factory=dict)


class Legends:
    """The legends of an upload. Each applies to the masks in its folder and below."""

    def __init__(self, pool: FilePool, report: ImportReport) -> None:
        self._by_folder: dict[tuple[str, str], dict[str, FileEntry]] = {}
        for entry in pool.remaining(tuple(_ROLES)):
            folder, name = posixpath.split(entry.path)
            if role := _ROLES.get(name.casefold()):
                with report.refuse_on_error(pool.take(entry).path):
                    legend_in({role: entry.read()})
                    self._by_folder[entry.root, folder] = {role: entry}
        for drawing in pool.named("label_viz"):  # LabelMe's preview of the mask beside it
            if (drawing.root, posixpath.dirname(drawing.path)) in self._by_folder:
                pool.take(drawing)

    def of(self, mask: FileEntry) -> dict[str, FileEntry]:
        folder = mask.path
        while folder:
            if found := self._by_folder.get((mask.root, folder := posixpath.dirname(folder))):
                return found
        return {}


def legend_in(files: SampleFiles) -> Legend | None:
    return next((_parse(role, files[role]) for role in _PARSERS if role in files), None)


@lru_cache(maxsize=4)
def _parse(role: str, data: bytes) -> Legend:
    if not any((legend := _PARSERS[role](data)).by_number.values()):
        raise InputError("It names no class.")
    return legend


def read_lines(data: bytes) -> list[str]:
    return list(filter(None, map(normal_label, decode_text(data).splitlines())))


def _read_list(data: bytes) -> Legend:
    return Legend(dict(enumerate(read_lines(data))))


def _read_labelmap(data: bytes) -> Legend:
    names, by_colour = [], {}
    for line in (line for line in read_lines(data) if line.lstrip('"')[:1] not in ("#", ",")):
        name, colon, rest = line.replace('"', "").partition(":")
        channels = re.findall(r"[^,; ]+", rest.partition(":")[0])
        if not colon or len(channels) not in (0, 3):
            raise InputError(f"Its line {line!r} is not in CVAT's form, name:red,green,blue::.")
        names.append(name.strip())
        if channels:
            red, green, blue = (_parse_integer(channel, "colour") for channel in channels)
            by_colour[red << 16 | green << 8 | blue] = names[-1]
    return Legend(dict(enumerate(names)), by_colour)


def _parse_integer(text: str, what: str) -> int:
    with suppress(ValueError):
        if (number := float(text.replace(",", "."))).is_integer():
            return int(number)
    raise InputError(f"Its {what} {text!r} is not a whole number.")


def _read_table(data: bytes) -> Legend:
    """Reads the columns `Pixel Value` and `Class`."""
    lines = decode_text(data).splitlines()
    for start, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            header = [
                cell.strip('" ').casefold().replace("_", " ") for cell in line.split(delimiter)
            ]
            if {"pixel value", "class"} <= {*header}:
                return _read_rows(lines[start:], delimiter, header)
    raise InputError("It lacks the columns Pixel Value and Class, so it names no mask's values.")


def _read_rows(lines: list[str], delimiter: str, header: list[str]) -> Legend:
    try:
        rows = list(
            csv.DictReader(lines, header, restval="", delimiter=delimiter, skipinitialspace=True)
        )
    except csv.Error as error:
        raise InputError(f"It is not valid CSV: {error}.") from error
    names: dict[int, str] = {}
    for row in rows:
        value, name = normal_label(row["pixel value"]), normal_label(row["class"])
        if (value or name) and names.setdefault(_parse_integer(value, "Pixel Value"), name) != name:
            raise InputError(f"It gives the Pixel Value {value} two classes.")
    return Legend(names)


_PARSERS: dict[str, Callable[[bytes], Legend]] = {
    "class_names": _read_list,
    "labelmap": _read_labelmap,
    "csv": _read_table,
}
