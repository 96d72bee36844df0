"""Finds the pictures of tracings that a program has named in its own way."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection

from midrib.formats.files.file_listing import FileEntry
from midrib.formats.importing.paths.path_words import pairing_key

# SNT saves each tree of a picture in a file of its own, and numbers them from 000.
_SNT_TREE = re.compile(r"(.+?)(?:-exported)?-(\d{3})(\.swc)", re.IGNORECASE)
_NAPARI_LAYER = re.compile(r"shapes\.csv", re.IGNORECASE)


def numbered_trees(
    tracings: Collection[FileEntry], picture_names: set[str]
) -> dict[FileEntry, list[FileEntry]]:
    """Returns each series such as `a-000.swc` and `a-001.swc` of a picture `a`, by its first file.

    Files are no series if one has a picture of its own, or if `a` has a tracing of its own.
    """
    series = defaultdict[tuple[str, str], dict[str, FileEntry]](dict)
    for file in tracings:
        if found := _SNT_TREE.fullmatch(file.path):
            series[file.root, found[1]][found[2]] = file
    untraced = picture_names - {pairing_key(file.path) for file in tracings}
    return {
        files["000"]: [files[number] for number in sorted(files)]
        for files in series.values()
        if "000" in files
        and series_name(files["000"]) in untraced
        and picture_names.isdisjoint(pairing_key(file.path) for file in files.values())
    }


def series_name(first: FileEntry) -> str:
    return pairing_key(_SNT_TREE.sub(r"\1\3", first.path))


def unnamed_layers(
    tracings: Collection[FileEntry], pictures: Collection[FileEntry]
) -> dict[FileEntry, str]:
    """Returns each `Shapes.csv` of napari that lies beside only one picture, with its name."""
    beside = defaultdict[tuple[str, str], list[FileEntry]](list)
    for picture in pictures:
        beside[_folder_of(picture)].append(picture)
    return {
        file: pairing_key(beside[_folder_of(file)][0].path)
        for file in tracings
        if _NAPARI_LAYER.fullmatch(posixpath.basename(file.path))
        and len(beside[_folder_of(file)]) == 1
    }


def _folder_of(file: FileEntry) -> tuple[str, str]:
    return file.root, posixpath.dirname(file.path)
