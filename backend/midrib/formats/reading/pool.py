"""The files of an upload that no reader has taken yet."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from midrib.formats.names import normal_path
from midrib.formats.path_hints import shared_depth
from midrib.formats.sources import Entry

_PICTURES = (".png", ".gif", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp")


def is_picture(path: str) -> bool:
    return path.casefold().endswith(_PICTURES)


class Pool:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._left = dict.fromkeys(entries)
        self._by_stem: dict[str, list[Entry]] = defaultdict(list)
        self._by_folder: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._left:
            self._by_folder[posixpath.dirname(entry.path)].append(entry)
            self._by_stem[PurePosixPath(entry.path).stem.casefold()].append(entry)

    def left(self, ending: str | tuple[str, ...] = "") -> list[Entry]:
        return [entry for entry in self._left if entry.path.casefold().endswith(ending)]

    def take(self, entry: Entry) -> Entry:
        self._left.pop(entry, None)
        return entry

    def take_folders(self, *folders: str) -> None:
        for entry in (entry for folder in folders for entry in self._by_folder.get(folder, [])):
            if not entry.path.casefold().endswith(".json"):
                self.take(entry)

    def named(self, stem: str) -> list[Entry]:
        return self._by_stem.get(stem.casefold(), [])

    def take_picture(self, written: str, beside: str, hint: str = "") -> Entry | None:
        """The picture that the file `beside` refers to, by a path from whatever machine wrote it.

        Of several with that name, the one whose path is most like it. `hint` may name its folder.
        """
        path = normal_path(written).casefold()
        exact = posixpath.normpath(posixpath.join(posixpath.dirname(beside.casefold()), path))

        def likeness(entry: Entry) -> tuple[object, ...]:
            own = entry.path.casefold()
            return (
                own == exact,
                f"/{own}".endswith(f"/{path}"),
                own.endswith(posixpath.splitext(path)[1]),
                any(folder in hint for folder in own.split("/")[:-1]),
                shared_depth([own.split("/"), exact.split("/")]),
            )

        found = [entry for entry in self.named(PurePosixPath(path).stem) if is_picture(entry.path)]
        best = max(map(likeness, found), default=None)
        found = [entry for entry in found if likeness(entry) == best]
        return self.take(found[0]) if len(found) == 1 else None
