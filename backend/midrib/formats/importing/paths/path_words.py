"""Recognises the words in a path that give a file's split, its class and its role.

The role says whether the file is a photograph, a mask or a skeleton.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from midrib.choices import Split

FileRole = Literal["picture", "mask", "skeleton"]
Folders = tuple[str, ...]

_WORD = re.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SPLITS: dict[Split, str] = {
    "train": "train(ing|val)?(set|data)?|tr",
    "val": "(mini)?val(id|idation)?(set|data)?|vd",
    "test": "test(ing)?(set|data)?|te|ts",
}
ANY_SPLIT = "|".join(_SPLITS.values())
# How strong the evidence is that a folder is a split: it only ends in a split's word, it is nothing
# but such a word, or it stands beside another split.
_ALONE, _PLAIN, _PAIRED = 1, 2, 3
# Words for folders that only divide a set, or that a browser or a file manager named.
_NO_CLASS = re.compile(
    "(part|batch|chunk|upload|download|archive|data|dataset|set|folder|extra|input|output"
    "|original)s?|files|new|more|all|raw|dev|eval(uation)?|holdout|unlabell?ed|untitled"
)
_NUMBERED = re.compile(
    r"(case|patient|subject|sample|fold|seq|sequence|video|scene|session|run|day|file|v)"
    r"[ _.-]*\d[\d _.-]*|tmp\w*|\d+p",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"(?<=[^ _.-])([ _.-]+(v\d+(\.\d+)*|copy( \d+)?|backup|fixed|corrected|updated|\(\d+\)))+$",
    re.IGNORECASE,
)
_PART = re.compile(
    r"(?<=[^ _.-])[ _.-]+(dev|eval(uation)?|holdout|extra|unlabell?ed|pred|part[ _.-]?\d+)$",
    re.IGNORECASE,
)
_LONG_SPLIT = "train(?:ing|val)?|val(?:id(?:ation)?)?|test(?:ing)?"
_JOINED_SPLIT = re.compile(
    f"({_LONG_SPLIT})([a-z]{{3,}}.*)|(.*[a-z]{{3}})({_LONG_SPLIT})", re.IGNORECASE
)
# Below these, Cityscapes has its cities, and DAVIS and its successors their videos.
_HOLDS_SCENES = re.compile(
    r"gt(fine|coarse)|leftimg8bit|jpegimages|\d{3,4}p|full-resolution", re.IGNORECASE
)
_NUMBERED_CLASS = re.compile(
    r"(class|category|label|type|species|grade|stage|digit|character|c)[ _.-]*\d|n\d{8}",
    re.IGNORECASE,
)
_ROLES: dict[FileRole, str] = {
    "picture": "(?:jpeg)?image|img|im|rgb|photo(?:graph)?|picture|sat",
    "mask": "mask|label|gt|ground[ _-]?truth|annotation|seg(?:m|mentation(?:object|class)?)?"
    "|instance|figure[ _-]?ground|silhouette|shape|matte|alpha",
    "skeleton": "skeleton|skel|ske|sym(?:metry)?",
}
_ANY_ROLE = f"(?:{'|'.join(_ROLES.values())})s?"
_SUFFIX = re.compile(f"[ _.-]({_ANY_ROLE})$")
_PREFIX = re.compile(f"^({_ANY_ROLE})[ _.-]")


def folders_of(path: str) -> list[str]:
    return path.split("/")[:-1]


class SplitWord(NamedTuple):
    split: Split
    start: int
    end: int
    is_short: bool  # as in `imagesTr`, which is weaker evidence


def words_of(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def split_words(name: str) -> tuple[SplitWord, ...]:
    return tuple(
        SplitWord(split, *word.span(), is_short=len(word[0]) == 2)
        for word in _WORD.finditer(name)
        for split, pattern in _SPLITS.items()
        if re.fullmatch(pattern, word[0].casefold())
    )


def split_in(name: str) -> Split | None:
    """Finds a split's word anywhere in a name. `train_val` gives train, and `train_test` None."""
    words = split_words(name)
    splits = {word.split for word in words if not word.is_short} or {word.split for word in words}
    return "train" if splits == {"train", "val"} else splits.pop() if len(splits) == 1 else None


def split_ending(name: str) -> Split | None:
    """Finds a split that ends a name: `horse_train` or `DUTS-TR-Image`, but not `test tube`."""
    if not (words := split_words(name)):
        return None
    last = words[-1]
    if last.is_short and (not last.start or name[last.start].islower()):
        return split_named(name)
    return split_in(name) if _is_filler(name[last.end :]) else None


@lru_cache(maxsize=4096)
def split_named(name: str) -> Split | None:
    """Finds the split in a name that says nothing else: `train`, `val2017` or `imagesTr`."""
    words = split_words(name)
    if not words or not _is_filler(_without(words, name)):
        return None
    return None if words[0].is_short and len(words_of(name)) == 1 else split_in(name)


def split_of(path: str) -> Split | None:
    """Returns the split of the deepest folder whose name says nothing but a split."""
    return next(filter(None, map(split_named, reversed(folders_of(path)))), None)


@lru_cache(maxsize=4096)
def without_split(name: str) -> str:
    """Removes the split from a name: `horse_train2017` and `horse-test-images` give `horse`."""
    rest = _without(split_words(name), name)
    rest = _WORD.sub(lambda word: "" if _is_filler(word[0]) else word[0], rest)
    return re.sub("([ _.-])[ _.-]+", r"\1", rest).strip(" _.-")


def _without(words: Sequence[SplitWord], name: str) -> str:
    for word in reversed(words):
        name = name[: word.start] + re.sub(r"^[ _.-]?\d+", "", name[word.end :])
    return name


def _is_filler(text: str) -> bool:
    return all(is_role(word) or word in ("set", "data", "dataset") for word in words_of(text))


@lru_cache(maxsize=4096)
def can_be_class(folder: str) -> bool:
    """Tells whether a folder can be a class, as `cat` and `7` can, but not `masks` or `part 2`."""
    if any(character.isalpha() for character in _WORD.sub("", folder)):
        return True
    if not (words := words_of(folder)):
        return bool(re.fullmatch(r"\d{1,3}", folder))
    if is_role(folder) or _NUMBERED.fullmatch(folder):
        return False
    return not all(is_role(word) or _NO_CLASS.fullmatch(word) for word in words)


def separate_split_words(folders: Iterable[str]) -> dict[str, str]:
    """Maps `traincrop` to `crop_train`, if another folder such as `testcrop` is written alike."""
    by_rest = defaultdict[str, dict[str, tuple[str, str]]](dict)
    for folder in folders:
        if not split_words(folder) and (found := _JOINED_SPLIT.fullmatch(folder)):
            word, rest = found[1] or found[4], found[2] or found[3]
            by_rest[rest.casefold()][folder] = word.casefold(), rest
    return {
        folder: f"{rest}_{word}"
        for alike in by_rest.values()
        if len({split_in(word) for word, _ in alike.values()}) > 1
        for folder, (word, rest) in alike.items()
    }


def holds_scenes(folder: str) -> bool:
    return bool(_HOLDS_SCENES.fullmatch(folder))


def are_identifiers(names: Collection[str]) -> bool:
    """Tells whether the names are ids, such as `P01` and `P02`, or each hold a long number.

    `7` and `class7` are not ids.
    """
    if any(name.isdigit() or _NUMBERED_CLASS.match(name) for name in names):
        return False
    is_counted = len({re.sub(r"\d+", "0", name) for name in names}) == 1
    return is_counted or all(len(re.findall(r"\d", name)) > 4 for name in names)


def without_part(folder: str) -> str:
    """Turns `horse_dev` and `horse_holdout`, which stand beside `horse_train`, into `horse`."""
    return _PART.sub("", folder)


def without_version(folder: str) -> str:
    """Turns `horses_v2`, `horses copy` and `horses (1)` into `horses`."""
    return _VERSION.sub("", folder)


def stem_of(path: str) -> str:
    """Returns the name in lower case, without its extension. That may be double: `.ome.tif`."""
    return PurePosixPath(path).stem.casefold().removesuffix(".ome").removesuffix(".swc")


def role_of(path: str) -> FileRole | None:
    """Finds the role in a suffix such as `_mask`, else in the deepest folder, else in a prefix."""
    stem = stem_of(path)
    folders = [
        word
        for folder in folders_of(path)
        for word in (words_of(folder) if split_ending(folder) else [folder])
    ]
    for word in [*_SUFFIX.findall(stem), *reversed(folders), *_PREFIX.findall(f"{stem}_")]:
        for role, pattern in _ROLES.items():
            if re.fullmatch(f"({pattern})s?", word.casefold()):
                return role
    return None


def non_role_folders(path: str) -> tuple[str, ...]:
    """Returns a path's folders, without those that only say what kind of file it is."""
    return tuple(folder.casefold() for folder in folders_of(path) if not is_role(folder))


def pairing_key(path: str) -> str:
    """Returns a key that is the same for a photograph and its mask."""
    stem = stem_of(path)
    if is_role(stem) and not is_role(PurePosixPath(path).parent.name):
        # A folder for each pair, as in `horse/image.jpg` and `horse/mask.png`.
        return f"{PurePosixPath(path).parent}/".casefold()
    stem = _SUFFIX.sub("", stem)
    stem = _PREFIX.sub("", stem)
    stem = re.sub(r"\.(jpe?g|png|bmp|tiff?|webp|gif)$", "", stem)  # as in `horse.jpg.png`
    return stem.removesuffix(".ome")  # as in `cell.ome_mask.png`


class SplitFolders:
    """Finds the folder that gives each path its split, by comparing it with its sibling folders."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._within: dict[Folders, set[str]] = defaultdict(set)
        self._holds_split: set[Folders] = set()
        self._ranks: dict[Folders, dict[str, int]] = {}
        for folders in {tuple(folders_of(path)) for path in paths}:
            for depth, folder in enumerate(folders):
                self._within[folders[:depth]].add(folder)
                if any(map(split_ending, folders[depth + 1 :])):
                    self._holds_split.add(folders[: depth + 1])

    def split(self, path: str) -> Split | None:
        folders = tuple(folders_of(path))
        depths = self.split_depths(folders)
        return split_in(folders[depths[0]]) if depths else None

    def split_depths(self, folders: Folders) -> list[int]:
        """Returns the depths of the folders that name a split and no class.

        The first one decides.
        """
        ranks = {
            depth: rank
            for depth, folder in enumerate(folders)
            if split_words(folder) and (rank := self._ranks_in(folders[:depth]).get(folder))
        }
        # Beside another split the outermost counts, since a deeper `train` is a class.
        return sorted(
            ranks, key=lambda depth: (-ranks[depth], depth if ranks[depth] == _PAIRED else -depth)
        )

    def _ranks_in(self, parent: Folders) -> dict[str, int]:
        if parent in self._ranks:
            return self._ranks[parent]
        splits = {folder: split_in(folder) for folder in self._within.get(parent, ())}
        classes = sum(
            not split and can_be_class(folder) and (*parent, folder) not in self._holds_split
            for folder, split in splits.items()
        )
        named = {folder: split for folder, split in splits.items() if split}
        rests = {folder: classes and without_split(folder).casefold() for folder in named}
        counts = Counter(rest for rest, _ in {(rests[folder], named[folder]) for folder in named})
        # Among class folders, `train` may be the vehicle. No other split's name is ambiguous.
        is_among_classes = classes > (0 if any(map(split_named, parent)) else 1)
        ranks = self._ranks[parent] = {}
        for folder in named:
            if counts[rests[folder]] > 1:
                ranks[folder] = _PAIRED
            elif split_named(folder):
                ranks[folder] = 0 if is_among_classes and folder.casefold() == "train" else _PLAIN
            elif split_ending(folder) and not classes:
                ranks[folder] = _ALONE
        return ranks


def shared_depth(paths: Iterable[Sequence[str]]) -> int:
    """Returns how many leading parts the paths all have in common."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def is_role(word: str) -> bool:
    return bool(re.fullmatch(_ANY_ROLE, word.casefold()))
