"""Finds out whether a dropped folder is a copy of one that was imported under another name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from midrib.formats.files.names import name_key
from midrib.formats.importing.paths.path_words import (
    Folders,
    shared_depth,
    split_ending,
    without_version,
)

PAGE_NUMBER = re.compile(r"_page\d+$")


class FolderMapping(NamedTuple):
    """Maps the leading folders of a copy's paths to those of the original in the dataset."""

    copy: Folders
    original: Folders

    def applied(self, folders: Folders) -> Folders:
        return self.original + folders[len(self.copy) :]


class Originals:
    """An index of a dataset's items by their folders and file names."""

    def __init__(self, items: Iterable[tuple[Folders, str, Hashable]]) -> None:
        self._by_tail: dict[Folders, list[tuple[Folders, Hashable]]] = defaultdict(list)
        self._sizes = Counter[Folders]()
        for folders, stem, content in items:
            for depth in range(len(folders) + 1):
                self._by_tail[_key(folders[depth:], stem)].append((folders[:depth], content))
                self._sizes[folders[:depth]] += 1

    def mapping_of(
        self,
        files: Sequence[tuple[Folders, str]],
        contents_of: Callable[[int], Collection[Hashable]],
    ) -> FolderMapping | None:
        """Returns the mapping to the folder of which these files are a copy, if there is one.

        A copy shares at least half of that folder's file names. It also shares a file's content, or
        has a name such as `NAME_v2`. `contents_of` reads the file at a position, and returns the
        content of each of its pages.
        """
        same_names: dict[FolderMapping, list[tuple[int, Hashable]]] = defaultdict(list)
        for depth in range(shared_depth({folders for folders, _ in files}) + 1):
            for position, (folders, stem) in enumerate(files):
                for original, content in self._by_tail.get(_key(folders[depth:], stem), []):
                    same_names[FolderMapping(folders[:depth], original)].append((position, content))
        contents = cache(contents_of)
        for mapping, pairs in sorted(same_names.items(), key=lambda found: -len(found[1])):
            if mapping.copy == mapping.original:
                return None
            if 2 * len(pairs) < min(len(files), self._sizes[mapping.original]):
                continue
            if _splits(mapping.copy) <= _splits(mapping.original) and (
                _is_version(mapping)
                or any(content in contents(position) for position, content in pairs)
            ):
                return mapping
        return None


def _key(folders: Folders, stem: str) -> Folders:
    return tuple(map(name_key, (*folders, PAGE_NUMBER.sub("", stem))))


def _splits(folders: Folders) -> set[str]:
    return {split for split in map(split_ending, folders) if split}


def _is_version(mapping: FolderMapping) -> bool:
    copy, original = ([without_version(name_key(name)) for name in side] for side in mapping)
    return copy == original
