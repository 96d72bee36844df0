"""Reads labels and splits for items from a CSV file, as spreadsheet programs save it."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.files.documents import decode_text
from midrib.formats.files.names import name_key, normal_label, normal_path
from midrib.limits import MAX_FILES, MAX_LABEL_LENGTH

_HEADINGS = {
    "name": (
        *("name", "item", "file", "filename", "image", "path"),
        *("itemname", "imagename", "filepath", "imagepath"),
    ),
    "target": ("target",),
    "label": ("label", "class", "category", "labels", "classname"),
    "split": ("split", "set", "subset"),
}
_SPLITS: dict[Split, str] = {
    "train": "train(ing|val)?",
    "val": "val(id|idation)?",
    "test": "test(ing)?",
}
_BLANKS = ("", "-", "na", "n/a", "nan", "none", "null")  # as people, R and pandas write it
_FAILED_FORMULA = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|SPILL|DIV/0)!)")
_DELIMITERS = ",;\t"  # where the decimal mark is a comma, Excel writes semicolons
_MAX_ROWS_ABOVE = 50  # rows of titles and remarks above the header
_MAX_NOTES = 100


class LabelRow(NamedTuple):
    """Each property raises `InputError` if its cell cannot be used."""

    number: int  # as a spreadsheet shows it
    cells: dict[str, str]  # by column, for the known columns that the file has
    is_too_long: bool = False

    @property
    def label(self) -> str | None:
        if len(label := normal_label(self._cell("label"))) > MAX_LABEL_LENGTH:
            raise InputError(f"Its label is over {MAX_LABEL_LENGTH} characters.")
        return label or None

    @property
    def split(self) -> Split | None:
        if (text := _fold_case(self._cell("split"))) in _BLANKS:
            return None
        words = " ".join(re.findall(r"[^\W\d_]+", text))
        for split, pattern in _SPLITS.items():
            if re.fullmatch(f"(images? )?{pattern}( ?(set|data|dataset|split|images?))*", words):
                return split
        raise InputError(f"{self.cells['split'][:40]!r} is not train, val or test.")

    @property
    def target(self) -> int | None:
        if (text := _fold_case(self._cell("target"))) in _BLANKS:
            return None
        with suppress(ValueError):  # pandas writes 1.0 in a column that has an empty cell
            if (number := float(text.replace(",", "."))).is_integer() and 0 <= number < 10_000:
                return int(number)
        raise InputError(f"Its target is {text[:40]!r}, and not a number from 0.")

    def _cell(self, column: str) -> str:
        if self.is_too_long:
            raise InputError(
                "It has more cells than the header. Put text that holds a comma in quotation marks."
            )
        if _FAILED_FORMULA.fullmatch(text := self.cells.get(column, "")):
            raise InputError(f"Its {column} is {text}, which a failed formula leaves.")
        return text


class _HeaderRow(NamedTuple):
    known: int  # how many of its cells name a column
    filled: int
    number: int
    delimiter: str
    cells: list[str]


def read_label_table(data: bytes) -> list[LabelRow]:
    """Return the rows below the header, except those that are empty or that repeat it."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("It is a workbook. Save it as CSV UTF-8.")
    text = re.sub(r"^sep=.(\r\n?|\n)", "", decode_text(data))
    header = _find_header(text)
    columns, rows = _columns(header.cells), []
    headings = {key: header.cells[index] for key, index in columns.items()}
    for number, cells in _lines(text, header.delimiter, below=header.number):
        known = {key: cells[index] if index < len(cells) else "" for key, index in columns.items()}
        is_heading = _heading(known["name"]) in _HEADINGS["name"]
        if is_heading and known != headings and _is_header(_known_columns(cells)):
            raise InputError(f"Row {number} starts a second table. Save each in a file of its own.")
        is_fence = cells == ["```"]  # it was copied from Markdown
        has_values = any(text for key, text in known.items() if key != "target")
        if has_values and known != headings and not is_fence:
            rows.append(LabelRow(number, known, any(cells[len(header.cells) :])))
    return rows


def left_out_notes(faults: Iterable[tuple[int, str]]) -> list[str]:
    """Return notes for the user, given the number of each unused row and the reason."""
    ordered = sorted(faults)
    notes = [f"Row {number} is left out. {fault}" for number, fault in ordered[:_MAX_NOTES]]
    if len(ordered) > _MAX_NOTES:
        notes.append(f"So are {len(ordered) - _MAX_NOTES:,} more.")
    return notes


def _find_header(text: str) -> _HeaderRow:
    """Find the row that names the most columns. A title row may name some of them too."""
    found = []
    for delimiter in _DELIMITERS:
        with suppress(InputError):  # the right delimiter meets the same fault again, in the rows
            for number, cells in islice(_lines(text, delimiter), _MAX_ROWS_ABOVE):
                if _is_header(known := _known_columns(cells)):
                    filled = sum(map(bool, cells))
                    found.append(_HeaderRow(len(known), filled, number, delimiter, cells))
    if not found:
        raise InputError(
            "It has no header: a row must name the columns name, and label or split."
            if text.strip()
            else "It is empty."
        )
    return max(found, key=lambda header: (header.known, header.filled, -header.number))


def _known_columns(cells: list[str]) -> set[str]:
    plain = set(map(_heading, cells))
    return {key for key, words in _HEADINGS.items() if plain.intersection(words)}


def _is_header(known: set[str]) -> bool:
    return "name" in known and bool(known & {"label", "split"})


def _lines(text: str, delimiter: str, below: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Yield the numbered rows. With `below`, yield only later rows, which must be valid CSV."""
    lines = io.StringIO(text, newline="")
    above = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    # Strict, or a quotation mark that is left open would make one cell of all the rows after it.
    table = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=below > 0)
    number = below
    try:
        list(islice(above, below))
        for number, cells in enumerate(table, below + 1):
            if number > 5 * MAX_FILES:
                raise InputError(f"It is over the limit of {5 * MAX_FILES:,} rows.")
            # Our own tables put an apostrophe before what a spreadsheet would run.
            if any(plain := [re.sub(r"^'(?=\s*[=+\-@'])", "", cell).strip() for cell in cells]):
                yield number, plain
    except csv.Error as error:
        raise InputError(
            f"Row {number + 1} is not valid CSV: {error}. Check its quotation marks."
        ) from error


def _fold_case(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", _fold_case(cell))


def _columns(headings: list[str]) -> dict[str, int]:
    plain, columns = list(map(_heading, headings)), {}
    for key, words in _HEADINGS.items():
        if word := next((word for word in words if word in plain), None):
            if plain.count(word) > 1:
                raise InputError(f"It has two columns called {word}.")
            columns[key] = plain.index(word)
    return columns


class NameMatcher:
    """Finds the item that a cell means, with or without its folders, zeros and extension."""

    def __init__(self, items: Iterable[tuple[int, str]]) -> None:
        self._exact = defaultdict[str, list[int]](list)
        self._by_whole = defaultdict[str, list[int]](list)
        self._by_tail = defaultdict[str, list[int]](list)
        for item_id, name in items:
            self._exact[key := name_key(name).strip()].append(item_id)
            whole, *tails = _tails(key)
            self._by_whole[whole].append(item_id)
            for tail in tails:
                self._by_tail[tail].append(item_id)

    def find(self, cell: str) -> int:
        if not (given := name_key(normal_path(cell))):
            raise InputError("It names no item.")
        # `.0` is no extension, but pandas adds it to a name that it took for a number.
        keys = [given, re.sub(r"(?<=[^/])\.[a-z][a-z0-9]*$|(?<=\d)\.0$", "", given)]
        keys.append(_fold_case(given).rstrip("."))  # as typed in full-width letters, or with a stop
        for candidates in (*map(self._exact.get, keys), *map(self._similar, keys)):
            if candidates and len(candidates) == 1:
                return candidates[0]
            if candidates:
                raise InputError(
                    f"{len(candidates)} items could be {cell[:400]}. "
                    "Give its whole name, with any folders and leading zeros."
                )
        if re.fullmatch(r"\d([.,]\d+)?e\+\d+", given):
            raise InputError(f"A spreadsheet has rounded its name to {cell}. Format names as text.")
        raise InputError(f"The dataset has no item {cell[:400]!r}.")

    def differing_in_zeros(self, name: str) -> list[int]:
        """Return the items, including this one, whose names a spreadsheet would save alike."""
        return self._by_whole.get(_tails(name_key(name).strip())[0], [])

    def _similar(self, key: str) -> list[int]:
        """Return the items whose name ends with the key, or is the end of the key."""
        tails = _tails(key)
        shorter = [item_id for tail in tails for item_id in self._by_whole.get(tail, [])]
        longer = self._by_tail.get(tails[0], [])
        return longer + shorter if shorter else longer


def _tails(key: str) -> list[str]:
    """`a/b/007` gives `a/b/7`, `b/7` and `7`, since a spreadsheet takes `007` for a number."""
    *folders, last = key.split("/")
    parts = [*folders, (last.lstrip("0") or "0") if last.isdigit() else last]
    return ["/".join(parts[start:]) for start in range(len(parts))]
