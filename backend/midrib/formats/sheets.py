"""Labels and splits for items, from a CSV as spreadsheets save it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.documents import decode_text
from midrib.formats.names import name_key, normal_label, normal_path
from midrib.formats.path_hints import split_named
from midrib.limits import MAX_FILES, MAX_LABEL_LENGTH

_HEADINGS = {
    "name": ("name", "item", "file", "filename", "image", "path"),
    "target": ("target",),
    "label": ("label", "class", "category"),
    "split": ("split", "set", "subset"),
}
_DELIMITERS = ",;\t"  # where the decimal mark is a comma, Excel writes semicolons


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]

    @property
    def label(self) -> str | None:
        if len(label := normal_label(self.cells.get("label", ""))) > MAX_LABEL_LENGTH:
            raise InputError(f"Its label is over {MAX_LABEL_LENGTH} characters.")
        return label or None

    @property
    def split(self) -> Split | None:
        if (text := self.cells.get("split")) and not split_named(text):
            raise InputError(f"{text[:40]!r} is not train, val or test.")
        return split_named(text or "")

    @property
    def target(self) -> int | None:
        if (text := self.cells.get("target")) and not re.fullmatch(r"[0-9]{1,4}", text):
            raise InputError(f"Its target is {text[:40]!r}, and not a number from 0.")
        return int(text) if text else None


def read_sheet(data: bytes) -> list[Row]:
    """Rows that are empty are left out."""
    if data.startswith(b"PK\x03\x04"):
        raise InputError("It is a workbook. Save it as CSV UTF-8.")
    text = re.sub(r"^sep=.\r?\n", "", decode_text(data))
    for delimiter in _DELIMITERS:
        columns = _columns(next(_lines(text, delimiter, is_strict=False), (0, []))[1])
        if "name" in columns and columns.keys() & {"label", "split"}:
            return [
                Row(number, {key: cells[at] for key, at in columns.items() if at < len(cells)})
                for number, cells in islice(_lines(text, delimiter, is_strict=True), 1, None)
            ]
    raise InputError("Its first row must name the columns: name, and label or split.")


def _lines(text: str, delimiter: str, *, is_strict: bool) -> Iterator[tuple[int, list[str]]]:
    # Strict, or a quotation mark that is left open would make one cell of all the rows after it.
    lines = io.StringIO(text, newline="")
    table = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=is_strict)
    try:
        for number, cells in enumerate(table, 1):
            if number > 5 * MAX_FILES:
                raise InputError(f"It is over the limit of {5 * MAX_FILES:,} rows.")
            # Our own tables put an apostrophe before what a spreadsheet would run.
            if any(plain := [re.sub(r"^'(?=\s*[=+\-@'])", "", own).strip() for own in cells]):
                yield number, plain
    except csv.Error as error:
        raise InputError(f"It is not valid CSV by line {table.line_num}: {error}.") from error


def _columns(headings: list[str]) -> dict[str, int]:
    plain = [re.sub(r"[ _]", "", own.casefold()) for own in headings]
    found = {key: [own for own in words if own in plain] for key, words in _HEADINGS.items()}
    if twice := next((own[0] for own in found.values() if own and plain.count(own[0]) > 1), None):
        raise InputError(f"It has two columns called {twice}.")
    return {key: plain.index(own[0]) for key, own in found.items() if own}


class Names:
    """Finds the item that a cell means, with or without its folders and its extension."""

    def __init__(self, items: Iterable[tuple[int, str]]) -> None:
        self._exact: dict[str, int] = {}
        self._by_last_part = defaultdict[str, list[str]](list)
        for item_id, name in items:
            self._exact[key := name_key(name)] = item_id
            self._by_last_part[_last_part(key)].append(key)

    def find(self, cell: str) -> int:
        given = name_key(normal_path(cell))
        keys = [given, given.removesuffix(PurePosixPath(given).suffix)]
        if exact := next((key for key in keys if key in self._exact), None):
            return self._exact[exact]
        for key in keys:
            alike = [n for n in self._by_last_part.get(_last_part(key), []) if _may_be(key, n)]
            if len(alike) == 1:
                return self._exact[alike[0]]
            if alike:
                raise InputError(f"{len(alike)} items are called {cell}. Give its folders too.")
        if re.fullmatch(r"\d[.,]\d+e\+\d+", given):
            raise InputError(f"A spreadsheet has rounded its name to {cell}. Format names as text.")
        raise InputError(f"The dataset has no item {cell[:400]!r}.")


def _last_part(key: str) -> str:
    """A spreadsheet takes `000123` for a number, and saves it as `123`."""
    last = key.rpartition("/")[2]
    return last.lstrip("0") if last.isdigit() else last


def _may_be(first: str, second: str) -> bool:
    folders = (reversed(own.split("/")[:-1]) for own in (first, second))
    return all(one == other for one, other in zip(*folders, strict=False))
