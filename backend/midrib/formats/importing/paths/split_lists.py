"""Reads text files such as `train.txt`, which list the pictures of a split."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.files.documents import decode_text
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import normal_path
from midrib.formats.importing.annotations.legends import read_lines
from midrib.formats.importing.file_pool import FilePool, is_picture_or_array
from midrib.formats.importing.paths.path_words import shared_depth, split_in, split_named, words_of
from midrib.formats.importing.samples import ImportReport

# YOLO's annotations, and VOC's lists for its other tasks.
_NO_LISTS = re.compile(r"(^|/)(labels|imagesets/(main|layout|action))/", re.IGNORECASE)
_NUMBERS = re.compile(r"[\d.e-]+( [\d.e-]+){4,}")
_TABLES = (".csv", ".tsv")

_PicturesByKey = dict[str, list[FileEntry]]


def take_split_lists(
    pool: FilePool, report: ImportReport
) -> dict[FileEntry, tuple[Split, FileEntry]]:
    """Returns each listed picture's split and list.

    A file that names no picture stays in the pool.
    """
    lists = {
        file: split
        for file in pool.remaining((".txt", ".lst", *_TABLES))
        if (split := split_in(stem := PurePosixPath(file.path).stem))
        and not _NO_LISTS.search(file.path)
        and not any(is_picture_or_array(other.path) for other in pool.named(stem))
    }
    index = _indexed(pool) if lists else {}
    listed: dict[FileEntry, dict[Split, FileEntry]] = defaultdict(dict)
    fallback: dict[FileEntry, tuple[Split, FileEntry]] = {}
    for file, split in lists.items():
        words = "".join(words_of(PurePosixPath(file.path).stem))
        with suppress(InputError):  # the other readers refuse it
            for picture in _pictures_in(file, index):
                pool.take(file)
                if "trainval" in words:  # it holds both, and other lists may tell them apart
                    fallback[picture] = split, file
                else:
                    listed[picture].setdefault(split, file)
    for picture, splits in listed.items():
        if len(splits) > 1:
            first, second, *_ = (file.path for file in splits.values())
            report.note(picture.path, f"Both {first} and {second} list it, so neither is used.")
            fallback.pop(picture, None)
    return fallback | {p: next(iter(s.items())) for p, s in listed.items() if len(s) == 1}


def _indexed(pool: FilePool) -> _PicturesByKey:
    """Indexes pictures by each ending of their path, and by their folder, as DAVIS lists videos."""
    index: _PicturesByKey = defaultdict(list)
    for entry in pool.remaining():
        if is_picture_or_array(entry.path):
            parts = posixpath.splitext(entry.path.casefold())[0].split("/")
            for key in (*_endings(parts), *(f"{folder}/" for folder in parts[-2:-1])):
                index[key].append(entry)
    return index


def _pictures_in(file: FileEntry, index: _PicturesByKey) -> Iterator[FileEntry]:
    def nearness(picture: FileEntry) -> tuple[bool, int]:
        paths = [file.path.split("/"), picture.path.split("/")]
        return picture.root == file.root, shared_depth(paths)

    for line in dict.fromkeys(_lines_of(file)):
        if not _NUMBERS.fullmatch(line):
            found = next((index[key] for key in _keys(line) if key in index), [])
            nearest = max(map(nearness, found), default=None)
            yield from (picture for picture in found if nearness(picture) == nearest)


def _lines_of(file: FileEntry) -> list[str]:
    """Returns the lines, or of a table each row's first picture.

    A table with a column of splits is not the list of one split, and gives nothing.
    """
    if not file.path.casefold().endswith(_TABLES):
        return read_lines(file.read())
    rows = [
        [cell.strip('" ') for cell in re.split("[,;\t]", line)]
        for line in decode_text(file.read()).splitlines()
    ]
    if any(cell.isalpha() and split_named(cell) for cells in rows[1:] for cell in cells):
        return []
    return list(filter(None, (next(filter(is_picture_or_array, cells), "") for cells in rows)))


def _keys(line: str) -> Iterator[str]:
    """A line may go on with a mask or a class, and its path may be from another machine."""
    first = line.split()[0]
    for text in [first] if is_picture_or_array(first) else [line, first]:
        path = normal_path(text).casefold()
        stem = posixpath.splitext(path)[0] if is_picture_or_array(path) else path
        yield from _endings(stem.split("/"))
        yield f"{path}/"


def _endings(parts: list[str]) -> list[str]:
    return ["/".join(parts[start:]) for start in range(len(parts))]
