"""Finds the names that a file's name resembles, such as `a` for `a_pred`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from midrib.formats.files.names import portable_name
from midrib.formats.importing.paths.path_words import pairing_key

Names = dict[str, None]  # a set that keeps its order

# A suffix starts with a letter, or as `1st` does, since `a_1` is more likely another picture.
_SUFFIX_START = re.compile(r"[ _.-]+([^\W\d_]|\d+(st|nd|rd|th))")


class NameIndex:
    """Holds names by their keys, which have no extension. Folders play no part here."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._by_stem = defaultdict[str, Names](dict)
        self._by_key = defaultdict[str, Names](dict)
        for key in keys:
            self._by_stem[_stem(key)][key] = None
            self._by_key[pairing_key(f"{key.rpartition('/')[2]}.png")][key] = None

    def similar(self, key: str) -> Iterator[tuple[str, Names]]:
        """Yields ever looser matches: the suffix that is passed over, and the names that fit."""
        starts = list(starts_of(key))
        without_role = pairing_key(f"{_stem(key)}.png"), ""
        for names, forms in ((self._by_stem, starts), (self._by_key, [*starts, without_role])):
            yield from ((suffix, names[start]) for start, suffix in forms if start in names)


def starts_of(key: str) -> Iterator[tuple[str, str]]:
    """Yields a name's last part, and then each shorter start of it, with the suffix after that."""
    yield (stem := _stem(key)), ""
    for match in reversed(list(_SUFFIX_START.finditer(stem))):
        yield stem[: match.start()], stem[match.start() :]


def _stem(key: str) -> str:
    return portable_name(key.rpartition("/")[2])
