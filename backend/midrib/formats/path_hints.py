"""What a file's path says of it: its split, its class, and whether it is a photograph or a mask."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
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


def split_of(path: str) -> Split | None:
    """By the deepest folder such as `train`, `val2017` or `images_test`."""
    return next(filter(None, map(split_named, reversed(folders_of(path)))), None)


@lru_cache(maxsize=4096)
def split_named(text: str) -> Split | None:
    words = re.findall("[a-z]+", text.casefold())
    if not all(is_role(word) or _split_word(word) or word in ("set", "data") for word in words):
        return None  # such as `test tube`
    return next(filter(None, map(_split_word, words)), None)


def role_of(path: str) -> Role | None:
    """By a suffix such as `_mask`, else by the deepest folder that names one, else by a prefix."""
    stem = PurePosixPath(path).stem.casefold()
    folders = [re.split("[ _-]", f)[-1] if split_named(f) else f for f in folders_of(path)]
    for word in [*_SUFFIX.findall(stem), *reversed(folders), *_PREFIX.findall(f"{stem}_")]:
        for role, pattern in _ROLES.items():
            if re.fullmatch(f"({pattern})s?", word.casefold()):
                return role
    return None


def telling_folders(path: str) -> tuple[str, ...]:
    """Its folders, less those that only say what kind of file it is."""
    return tuple(folder.casefold() for folder in folders_of(path) if not is_role(folder))


def pairing_key(path: str) -> str:
    """The same for a photograph and its mask."""
    stem = PurePosixPath(path).stem.casefold()
    if is_role(stem) and not is_role(PurePosixPath(path).parent.name):
        # A folder for each pair, as in `horse/image.jpg` and `horse/mask.png`.
        return f"{PurePosixPath(path).parent}/".casefold()
    stem = _SUFFIX.sub("", stem)
    stem = _PREFIX.sub("", stem)
    return re.sub(r"\.(jpe?g|png|bmp|tiff?|webp|gif)$", "", stem)  # as in `horse.jpg.png`


class PathHints:
    """Reads each path among its fellows, since a folder that they all share tells none apart."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._shared = shared_depth({tuple(folders_of(path)) for path in paths})

    def split(self, path: str) -> Split | None:
        """The outermost of its own, because a deeper `train` is a class."""
        own = filter(None, map(split_named, folders_of(path)[self._shared :]))
        return next(own, None) or split_of(path)

    def label(self, path: str) -> str:
        """Its deepest folder that says nothing else."""
        own = [folder for folder in folders_of(path)[self._shared :] if not is_role(folder)]
        if named_split := next((folder for folder in own if split_named(folder)), None):
            own.remove(named_split)
        return own[-1] if own else ""


def shared_depth(paths: Iterable[Sequence[str]]) -> int:
    """How many leading parts the paths all have in common."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def is_role(word: str) -> bool:
    return bool(re.fullmatch(_ANY_ROLE, word.casefold()))


def _split_word(word: str) -> Split | None:
    return next((split for split, pattern in _SPLITS.items() if re.fullmatch(pattern, word)), None)
