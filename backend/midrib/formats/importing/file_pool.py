"""The files of an upload that no reader has taken yet."""

import html
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import unquote

from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import normal_path
from midrib.formats.importing.paths.path_words import (
    folders_of,
    role_of,
    shared_depth,
    split_ending,
    split_in,
)
from midrib.formats.importing.samples import TRACING_ROLES

_PICTURES: tuple[str, ...] = (".png", ".gif", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp")
_PICTURES += (".pgm", ".pbm", ".ppm", ".pnm", ".jfif")
_ARRAYS = (".mat", ".npy", ".npz")
TRACING_EXTENSIONS = tuple(f".{extension}" for extension in TRACING_ROLES)


def is_picture(path: str) -> bool:
    return path.casefold().endswith(_PICTURES)


def is_picture_or_array(path: str) -> bool:
    return path.casefold().endswith(_PICTURES + _ARRAYS)


def is_tracing(path: str) -> bool:
    return path.casefold().endswith(TRACING_EXTENSIONS)


class FilePool:
    def __init__(self, entries: Iterable[FileEntry]) -> None:
        self._remaining = dict.fromkeys(entries)
        self._by_stem: dict[str, list[FileEntry]] = defaultdict(list)
        self._by_folder: dict[str, list[FileEntry]] = defaultdict(list)
        for entry in self._remaining:
            self._by_folder[posixpath.dirname(entry.path)].append(entry)
            self._by_stem[PurePosixPath(entry.path).stem.casefold()].append(entry)

    def remaining(self, ending: str | tuple[str, ...] = "") -> list[FileEntry]:
        return [entry for entry in self._remaining if entry.path.casefold().endswith(ending)]

    def is_remaining(self, entry: FileEntry) -> bool:
        return entry in self._remaining

    def take(self, entry: FileEntry) -> FileEntry:
        self._remaining.pop(entry, None)
        return entry

    def take_folders(self, *folders: str) -> None:
        for entry in (entry for folder in folders for entry in self._by_folder.get(folder, [])):
            if not entry.path.casefold().endswith(".json"):
                self.take(entry)

    def named(self, stem: str) -> list[FileEntry]:
        return self._by_stem.get(stem.casefold(), [])

    def find_picture(self, written: str, beside: FileEntry, hint: str = "") -> FileEntry | None:
        """Find the picture that the file `beside` refers to, by a path from another machine.

        Of several pictures with that name, the one with the most similar path wins. `hint` may name
        its folder.
        """
        forms = (
            written,
            unquote(written),
            html.unescape(written),
            unquote(written.partition("?")[0]),
        )
        for path in dict.fromkeys(normal_path(form).casefold() for form in forms):
            if candidates := [
                entry for entry in self.named(PurePosixPath(path).stem) if is_picture(entry.path)
            ]:
                return _most_similar(candidates, path, beside, hint)
        return None


def _most_similar(
    candidates: list[FileEntry], path: str, beside: FileEntry, hint: str
) -> FileEntry:
    exact = posixpath.normpath(posixpath.join(posixpath.dirname(beside.path.casefold()), path))
    stem, extension = posixpath.splitext(path)

    def similarity(entry: FileEntry) -> tuple[object, ...]:
        candidate = entry.path.casefold()
        return (
            candidate == exact,
            f"/{candidate}".endswith(f"/{path}"),
            f"/{posixpath.splitext(candidate)[0]}".endswith(f"/{stem}") and "/" in stem,
            candidate.endswith(extension),
            any(folder in hint for folder in candidate.split("/")[:-1]),
            split_in(hint) in {*map(split_ending, folders_of(entry.path))} - {None},
            shared_depth([candidate.split("/"), exact.split("/")]),
            entry.root == beside.root,
            role_of(candidate) != "mask",
        )

    best = max(map(similarity, candidates))
    first, *others = (entry for entry in candidates if similarity(entry) == best)
    if others:
        raise InputError(
            f"{beside.path} could mean {first.path} or {others[0].path}. Give its folder there."
        )
    return first
