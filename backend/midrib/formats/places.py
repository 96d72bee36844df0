"""What a file's path says of it: its split, its class, and whether it is a photograph or a mask."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Literal

from midrib.choices import Split

Role = Literal["picture", "mask", "skeleton"]

_SPLITS: dict[Split, str] = {
    "train": "train(ing|val)?",
    "val": "val(id|idation)?",
    "test": "test(ing)?",
}
_ROLES: dict[Role, str] = {
    "picture": "(jpeg)?image|img|im|rgb|photo(graph)?|picture|leftimg8bit",
    "mask": "mask|label|gt|ground[ _-]?truth|annotation|seg(m|mentation(object|class)?)?|instance"
    "|figure[ _-]?ground|silhouette|shape|matte|alpha",
    "skeleton": "skeleton|skel|ske|sym(metry)?",
}
_ANY_ROLE = f"(?:{'|'.join(_ROLES.values())})s?"
_SUFFIX = re.compile(f"[ _.-]({_ANY_ROLE})$")


def folders_of(path: str) -> list[str]:
    return path.split("/")[:-1]


def split_of(path: str) -> Split | None:
    """By the deepest folder such as `train`, `val2017` or `images_test`."""
    return next(filter(None, map(split_named, reversed(folders_of(path)))), None)


def split_named(text: str) -> Split | None:
    words = re.findall("[a-z]+", text.casefold())
    if not all(_is_role(word) or _split_word(word) or word in ("set", "data") for word in words):
        return None  # such as `test tube`
    return next(filter(None, map(_split_word, words)), None)


def role_of(path: str) -> Role | None:
    """By a suffix such as `_mask`, or else by the deepest folder that names one."""
    suffix = _SUFFIX.search(PurePosixPath(path).stem.casefold())
    folders = [re.split("[ _-]", f)[-1] if split_named(f) else f for f in folders_of(path)]
    for word in [*([suffix[1]] if suffix else []), *reversed(folders)]:
        for role, pattern in _ROLES.items():
            if re.fullmatch(f"({pattern})s?", word.casefold()):
                return role
    return None


def pairing_key(path: str) -> str:
    """The same for a photograph and its mask."""
    stem = _SUFFIX.sub("", PurePosixPath(path).stem.casefold())
    return re.sub(r"\.(jpe?g|png|bmp|tiff?|webp|gif)$", "", stem)  # as in `horse.jpg.png`


class Classes:
    """A file's class is its deepest folder that says nothing else, and that not all files share."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._shared = shared_depth({self._telling(path) for path in paths})

    def of(self, path: str) -> str:
        return next(reversed(self._telling(path)[self._shared :]), "")

    @staticmethod
    def _telling(path: str) -> tuple[str, ...]:
        return tuple(f for f in folders_of(path) if not (_is_role(f) or split_named(f)))


def shared_depth(paths: Iterable[Sequence[str]]) -> int:
    """How many leading parts the paths all have in common."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def _is_role(word: str) -> bool:
    return bool(re.fullmatch(_ANY_ROLE, word.casefold()))


def _split_word(word: str) -> Split | None:
    return next((split for split, pattern in _SPLITS.items() if re.fullmatch(pattern, word)), None)
