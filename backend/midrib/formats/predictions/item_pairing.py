"""Finds the item of a dataset that a file is named after."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.files.names import name_key, normal_path, portable_name
from midrib.formats.importing.paths.path_words import (
    folders_of,
    is_role,
    non_role_folders,
    split_named,
    split_of,
)
from midrib.formats.importing.paths.patterns import Pattern
from midrib.formats.importing.samples import as_list
from midrib.formats.predictions.name_index import NameIndex, Names, starts_of

# Besides the words for a mask, those that say how a file was made, and not what it shows.
_MADE = (
    r"manual\d*|pred(?:ict(?:ed|ion))?s?|prob(?:s|a|abilit(?:y|ies))?|soft|map|out(?:put)?|result"
    r"|corrected|fixed|edited|bin(?:ary)?|\d(?:st|nd)(?:ho)?|png|jpe?g|tiff?"
)
_PREFIX = re.compile(f"(?<![^/])(?:{_MADE})[ _.-](?=[^/]+$)")
_ENDING = re.compile(r"(.*\d.*)([ _.-](?:0000|\D[^ _.-]*))")  # 0000 is nnU-Net's first channel
_MOST_NAMESAKES = 100  # only folders tell more apart, and comparing with them all is slow
_NO_ITEM = "The dataset has no item of that name."


@dataclass(frozen=True, eq=False, slots=True)
class KnownItem:
    """An item that a dataset has already."""

    id: int
    name: str
    root: str  # the folder that its name starts from
    splits: Collection[Split | None]  # the one that it has, and the one that it came with
    read: Callable[[str], bytes | None]  # one of its files, by role


class ItemPairing:
    """Files are given by their names: whole paths, with no extension.

    All of an upload's names are known from the start, since the others show what a folder or a
    suffix means. `pictures` is a pattern whose `{name}` takes the place of an item's own name.
    """

    def __init__(
        self, items: Sequence[KnownItem], names: Sequence[str], pictures: str = ""
    ) -> None:
        self._items = defaultdict[str, list[KnownItem]](list)
        pattern = Pattern(re.sub(r"\.\w+$|\.\*$", "", pictures)) if pictures else None
        for item in items:
            name = name_in(pattern, f"{item.root}/{item.name}") if pattern else item.name
            if name:
                self._items[name_key(name)].append(item)
        self._index, self._by_start = NameIndex(self._items), _by_numbered_start(self._items)
        self._by_folder = defaultdict[str, set[str]](set)
        for key, named in self._items.items():
            for folder in chain.from_iterable(map(_folders_of, named)):
                self._by_folder[folder].add(key)
        self._dividing = {folder for key in self._items for folder in _named_folders(key)}
        # Beside `cat/`, which items lie in, `bird/` is no mere folder of predictions.
        self._parents = {parent for name in names for parent, _ in self._dividing_in(name)}
        self._suffixes = Counter(
            suffix for name in names for _, suffix in starts_of(name_key(name))
        )
        self._is_alone = len(names) == 1

    def item_of(self, name: str) -> KnownItem:
        """Raises `InputError` with the cause, unless just one item fits."""
        key, cause = name_key(normal_path(name)), _NO_ITEM
        folders = [folder for _, folder in self._dividing_in(key, self._parents)]
        for suffix, keys in self._similar(key):
            if not (items := self._in_folders(key, folders, keys)):
                other = self._items[next(iter(keys))][0].name
                cause = f"It is named like {other}, which is of another folder or split."
            elif not (_is_usual(suffix) or self._suffixes[suffix] > 1 or self._is_alone):
                raise InputError(
                    f"It is named like {items[0].name}, but {suffix} may mean another picture. "
                    "Rename it, or give its pattern as --annotations."
                )
            elif len(items) > 1:
                raise InputError(
                    f"It could belong to {as_list(sorted(item.name for item in items), 'or')}. "
                    "Give it the folders and the name of its item."
                )
            else:
                return items[0]
        raise InputError(cause)

    def _similar(self, key: str) -> Iterator[tuple[str, Names]]:
        yield from self._index.similar(key)
        yield from self._index.similar(_PREFIX.sub("", key))
        if _is_usual(posixpath.basename(key)):  # a folder for each picture, as in `case7/pred`
            yield from self._index.similar("mask")
        # `21_manual1` belongs to `21_training`, but `01_dr` is another picture than `01_h`.
        for start, suffix in starts_of(key):
            if start in self._by_start and _is_usual(suffix):
                yield suffix, self._by_start[start]

    def _dividing_in(self, name: str, parents: Collection[str] = ()) -> Iterator[tuple[str, str]]:
        """Yields each folder that tells items apart or lies in those parents, after its parent."""
        folders = folders_of(name_key(portable_name(name)))
        for depth, folder in enumerate(folders):
            parent = "/".join(folders[:depth])
            if folder in self._dividing or (parent in parents and _named_folders(f"{folder}/")):
                yield parent, folder

    def _in_folders(self, key: str, folders: list[str], keys: Names) -> list[KnownItem]:
        """Of the items that no folder or split rules out, those whose paths are most alike."""
        if folders and len(within := self._by_folder[folders[-1]]) < len(keys):
            keys = {other: None for other in within if other in keys}  # as in `case7/image`
        elif not folders and len(keys) > _MOST_NAMESAKES:
            return [self._items[other][0] for other in islice(keys, 2)]
        split, its_folders = split_of(key), set(folders_of(portable_name(key)))
        ranks = {
            item: (
                bool(folders_of(other)) and f"/{_folder(key)}".endswith(f"/{_folder(other)}"),
                bool(split) and split in splits,
                len(its_folders & set(theirs)),
                _folder(other) == "" == _folder(key),
            )
            for other in keys
            for item in self._items[other]
            for theirs, splits in [(_folders_of(item), {*item.splits, split_of(other)} - {None})]
            if set(folders) <= set(theirs) and (not (split and splits) or split in splits)
        }
        best = max(ranks.values(), default=None)
        return [item for item, rank in ranks.items() if rank == best]


def name_in(pattern: Pattern, path: str) -> str | None:
    """The path's folders, and then what stands for `{name}`. None if it does not fit."""
    if not (match := pattern.match(path)):
        return None
    name = match.name or posixpath.splitext(posixpath.basename(path))[0]
    return "/".join([*(each for each in folders_of(path) if each and name_key(each) != name), name])


def _is_usual(suffix: str) -> bool:
    words = filter(None, re.split("[ _.-]+", suffix))
    return all(is_role(word) or re.fullmatch(_MADE, word) for word in words)


def _folder(key: str) -> str:
    return portable_name(key).rpartition("/")[0]


def _folders_of(item: KnownItem) -> list[str]:
    return folders_of(name_key(portable_name(normal_path(f"{item.root}/{item.name}"))))


def _named_folders(path: str) -> list[str]:
    return [folder for folder in non_role_folders(portable_name(path)) if not split_named(folder)]


def _by_numbered_start(keys: Collection[str]) -> dict[str, Names]:
    """Lists names such as `21_training` under what comes before their ending."""
    by_start = defaultdict[str, Names](dict)
    for key in keys:
        if found := _ENDING.fullmatch(portable_name(key.rpartition("/")[2])):
            by_start[found[1]][key] = None
    return dict(by_start)
