"""Reads SWC, which has a line for each point of a tree: https://github.com/INCF/swc-specification"""

import re
from math import isnan
from typing import NamedTuple

import numpy as np

from midrib.errors import InputError
from midrib.formats.importing.tracings.swc_header import SwcHeader, read_header
from midrib.formats.importing.tracings.tracing import (
    LARGEST_NUMBER,
    has_decimal_commas,
    parse_number,
    parse_optional,
)
from midrib.limits import check_tracing
from midrib.skeleton.arrays import Floats, Mask

# The columns in SWC's order, each with the names that it has in a table's first row.
_COLUMNS = {
    "index": ("index", "id", "n", "pointno", "nodeid", "sample", "sampleid"),
    "type": ("type", "t", "label", "structure"),
    "x": ("x",),
    "y": ("y",),
    "z": ("z",),
    "radius": ("radius", "r", "diameter"),
    "parent": ("parent", "p", "pid", "parentid"),
}
_BRACKETED_UNIT = re.compile(r"[(\[]\w+[)\]]")
_WHOLE = re.compile(r"(\d{1,20})(\.0*)?")


class SwcFile(NamedTuple):
    """The rows in the file's order and unit."""

    header: SwcHeader
    lines: list[int]  # the line's number
    indices: list[int]
    types: list[int]
    points: Floats  # N x 3
    radii: Floats
    parents: list[int]  # the parent's row, or -1


def read_swc(data: bytes, notes: list[str]) -> SwcFile:
    check_tracing(size=len(data))
    if not data:
        raise InputError("The file is empty.")
    # Only comments have other letters than ASCII's, and they come in any encoding.
    texts = re.split(r"\r\n?|\n", data.decode("utf-8-sig", errors="replace"))
    rows, comments = dict[int, str](), dict[int, str]()
    for line, text in enumerate(texts, 1):
        row, _, comment = text.partition("#")
        if row.strip(',; \t"\x1a'):
            rows[line] = row.strip(" ")
        elif comment:
            comments[line] = comment.lstrip("#")
    check_tracing(points=len(rows))
    if any("\0" in row for row in rows.values()):
        raise InputError("It is not UTF-8 text. Save it as UTF-8.")
    header, lines = read_header(comments, notes), list(rows)
    named = _columns_in_comments(comments, min(rows, default=0), notes)
    if named is None and (values := _plain_table(list(rows.values()))) is not None:
        indices, types, parents = values[:, [0, 1, 6]].astype(np.int64).T.tolist()
    else:
        table = _table(rows, named)
        lines = list(table)
        values = np.array(list(table.values()), float).reshape(-1, len(_COLUMNS))
        # These do not pass through floats, which would round a connectome's long ids.
        indices, types, parents = ([int(row[at]) for row in table.values()] for at in (0, 1, 6))
    parent_rows = _parent_rows(indices, parents, lines)
    points, radii = values[:, 2:5] + header.offset, values[:, 5]
    radii[radii == header.comments.unknown_radius] = np.nan
    radii[_is_unmeasured(radii, parent_rows)] = np.nan
    return SwcFile(header, lines, indices, types, points, radii, parent_rows)


def _is_unmeasured(radii: Floats, parents: list[int]) -> Mask:
    """A radius of 0 is a width only at a tip to which its strand tapers."""
    is_tapered = (radii[parents] > 0) & ~np.isin(np.arange(len(radii)), parents)
    return np.asarray((radii == 0) & ~is_tapered)


def _columns_in_comments(
    comments: dict[int, str], first_row: int, notes: list[str]
) -> dict[str, int] | None:
    """Returns the columns that a comment above the rows names, unless they are SWC's own."""
    for line, comment in comments.items():
        if line < first_row and (named := _named_columns(comment.rpartition(":")[2])):
            places = list(named.values())
            first, is_unbroken = min(places), max(places) - min(places) < len(places)
            is_usual = places == sorted(places) and "diameter" not in named
            # Other words both before and between the names make it a sentence.
            if not is_usual and (is_unbroken or not first):
                notes.append(f"Its tracing's columns are read as line {line} names them.")
                return {name: place - first for name, place in named.items()}
    return None


def _plain_table(rows: list[str]) -> Floats | None:
    """Reads the usual file many times as fast as `_table`. None leaves any other to that."""
    if not rows:
        return None
    separator = "\t" if any("\t" in row for row in rows) else None
    try:
        values = np.loadtxt(rows, delimiter=separator, usecols=range(len(_COLUMNS)), ndmin=2)
    except ValueError:
        return None
    is_in_range = len(values) == len(rows) and (abs(values) < LARGEST_NUMBER).all()
    return values if is_in_range and not (values[:, [0, 1, 6]] % 1).any() else None


def _table(rows: dict[int, str], named: dict[str, int] | None) -> dict[int, list[float]]:
    table, named = dict[int, list[str]](), named or {name: at for at, name in enumerate(_COLUMNS)}
    for line, row in rows.items():
        if table or re.search(r"\d", row):
            table[line] = _fields(row, line, list(named.values()), is_first=not table)
        else:
            named = _named_columns(row) or named
    order = list(named.values())
    if rows and not table:
        raise InputError("It is not SWC, which has seven numbers on each line.")
    _refuse_stray_commas(rows, table, max(order) + 1)
    if len(table) > 1 and not any(re.search(r"\d", fields[order[6]]) for fields in table.values()):
        raise InputError(
            "Its column of parents is empty, so nothing says how its points are linked."
        )
    texts = (fields[at] for fields in table.values() for at in order[2:6])
    mark = "," if has_decimal_commas(texts) else "."
    columns = list(zip(_COLUMNS, order, strict=True))
    values = {
        line: [_value(fields[at].replace(mark, "."), name, line) for name, at in columns]
        for line, fields in table.items()
    }
    if "diameter" in named:
        for numbers in values.values():
            numbers[5] /= 2
    return values


def _refuse_stray_commas(rows: dict[int, str], table: dict[int, list[str]], least: int) -> None:
    """Where commas part the columns, one inside a number would shift those after it."""
    counts = {
        line: max(len(",".join(fields).rstrip(",").split(",")), least)
        for line, fields in table.items()
        if rows[line].count(",") >= len(fields) - 1
    }
    if len(set(counts.values())) > 1:
        longest, shortest = max(counts, key=counts.__getitem__), min(counts, key=counts.__getitem__)
        raise InputError(
            f"Line {longest} has more columns than line {shortest}. Write numbers with no comma."
        )


def _named_columns(row: str) -> dict[str, int] | None:
    """Returns the name and the place of each of SWC's columns, if the row names them all."""
    row = _BRACKETED_UNIT.sub("", row)
    separator = next((mark for mark in ";,\t" if mark in row), None)
    names = [re.sub("[^a-z]", "", name.casefold()) for name in row.split(separator)]
    found = [[names.index(name) for name in known if name in names] for known in _COLUMNS.values()]
    return {names[places[0]]: places[0] for places in found} if all(found) else None


def _fields(row: str, line: int, order: list[int], *, is_first: bool) -> list[str]:
    """Only one separator counts, so that a decimal comma never passes for two columns."""
    count, parent = max(order) + 1, order[6]
    for separator in (";", "\t", None, ","):
        if len(fields := row.split(separator)) >= count:
            fields = [field.strip(' \t,"') for field in fields]
            # Two tabs may stand for a missing radius, or only line the columns up.
            has_parent = fields[parent] or len(fields) == count
            if separator != "\t" or (all(fields[at] for at in order[:5]) and has_parent):
                return fields
    # Between spaces, a root's empty parent leaves no trace. After a -1, another column is missing.
    fields = row.split()
    if is_first and len(fields) == parent == count - 1 and not fields[-1].startswith("-"):
        return [*fields, ""]
    raise InputError(f"Line {line} lacks some of SWC's columns: {', '.join(_COLUMNS)}.")


def _value(text: str, column: str, line: int) -> float:
    what = f"The {column} on line {line}"
    if column == "radius":
        return parse_optional(text, what)
    if column in ("index", "parent") and (whole := _WHOLE.fullmatch(text)):
        return int(whole[1])
    if column == "parent" and isnan(parse_optional(text, what)):
        return -1
    number = parse_number(text, what)
    if column not in "xyz" and not number.is_integer():
        raise InputError(f"{what} is {number}, which is not whole.")
    return number


def _parent_rows(indices: list[int], parents: list[int], lines: list[int]) -> list[int]:
    rows: dict[int, int] = {}
    for row, index in enumerate(indices):
        if (first := rows.setdefault(index, row)) != row:
            raise InputError(f"Lines {lines[first]} and {lines[row]} both have the index {index}.")
    for line, parent in zip(lines, parents, strict=True):
        if parent > 0 and parent not in rows:  # some programs write 0 for -1
            raise InputError(f"The parent on line {line} is {parent}, which no line has.")
    # Others mark a root by making it its own parent.
    pairs = zip(indices, parents, strict=True)
    return [-1 if parent == index else rows.get(parent, -1) for index, parent in pairs]
