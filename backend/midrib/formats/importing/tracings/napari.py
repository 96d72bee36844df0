"""Reads the lines of a CSV file that napari saves for a layer of shapes."""

import csv
import io
import re
from collections import defaultdict

import numpy as np

from midrib.errors import InputError
from midrib.formats.files.documents import decode_text
from midrib.formats.files.names import normal_label
from midrib.formats.importing.tracings.polyline_graph import LabelledLine
from midrib.formats.importing.tracings.tracing import has_decimal_commas, parse_number
from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats

_COLUMNS = ("index", "shape-type", "vertex-index", "axis-0", "axis-1")
_LINES = ("path", "line", "polyline")
_AREAS = ("polygon", "rectangle", "ellipse")
_LABEL_COLUMNS = ("label", "class", "name")  # napari writes none, but people add one
# R and spreadsheets put other marks in place of the hyphen.
_HEADER = re.compile(rb"vertex.index", re.IGNORECASE)
_HEADER_BYTES = 4096


def is_napari_shapes(data: bytes) -> bool:
    return bool(_HEADER.search(data[:_HEADER_BYTES].replace(b"\0", b"")))


def read_napari(data: bytes, notes: list[str]) -> list[LabelledLine]:
    """The last two axes are the row and the column. z counts slices."""
    check_tracing(size=len(data), points=data.count(b"\n") - 1)
    names, rows = _table(decode_text(data))
    axes = [name for name in map("axis-{}".format, range(len(names))) if name in names]
    label_column = next((name for name in _LABEL_COLUMNS if name in names), "")
    mark = "," if has_decimal_commas(row.get(a, "") for _, row in rows for a in axes) else "."
    shapes = defaultdict[float, dict[float, list[float]]](dict)
    labels: dict[float, str] = {}
    for line, row in rows:
        if (kind := row.get("shape-type", "").casefold()) in _AREAS:
            notes.append(f"Each {kind} is left out, because only lines are read.")
            continue
        if kind not in _LINES:
            raise InputError(f"The shape-type on line {line} is {kind[:40]!r}, which is unknown.")
        index, vertex, *point = (
            parse_number(row.get(name, "").replace(mark, "."), f"The {name} on line {line}")
            for name in ("index", "vertex-index", *axes)
        )
        if shapes[index].setdefault(vertex, point) != point:
            raise InputError(f"Line {line} repeats vertex {vertex:g} of shape {index:g}.")
        labels[index] = labels.get(index) or normal_label(row.get(label_column, ""))
    lines = {
        index: np.array([vertices[vertex] for vertex in sorted(vertices)])
        for index, vertices in sorted(shapes.items())
    }
    depth = _depth_axis(np.concatenate(list(lines.values()))) if lines else None
    return [
        LabelledLine(labels[index], np.column_stack([line[:, -1], line[:, -2], _z(line, depth)]))
        for index, line in lines.items()
    ]


def _table(text: str) -> tuple[list[str], list[tuple[int, dict[str, str]]]]:
    """Returns the columns' names, and each row with the number of its line."""
    for delimiter in ",;\t":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            headers = ([re.sub("[ ._]", "-", c.strip().casefold()) for c in row] for row in reader)
            if not (names := next((row for row in headers if set(_COLUMNS) <= set(row)), None)):
                continue
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"Line {reader.line_num} is not valid CSV: {error}.") from error
        if long := next((line for line, row in rows if any(row[len(names) :])), None):
            raise InputError(f"Line {long} has more cells than the header.")
        return names, [
            (line, dict(zip(names, row, strict=False))) for line, row in rows if any(row)
        ]
    raise InputError(f"It is not napari's table of shapes, which has {', '.join(_COLUMNS)}.")


def _depth_axis(points: Floats) -> int | None:
    """Of the axes before the row, those of time or channel must be the same for all lines."""
    varying = np.flatnonzero(np.ptp(points[:, :-2], axis=0))
    if len(varying) > 1:
        raise InputError(
            f"Its lines differ in both axis-{varying[0]} and axis-{varying[1]}, and only one can "
            "be z. Save the lines of one time point and channel."
        )
    if len(varying):
        return int(varying[0])
    return 0 if points.shape[1] == 3 else None


def _z(line: Floats, axis: int | None) -> Floats:
    return np.zeros(len(line)) if axis is None else line[:, axis]
