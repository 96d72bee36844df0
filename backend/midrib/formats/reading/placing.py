"""Gives each new item its name, split and class, among those that the dataset already has.

A name starts below the folder or archive that was dropped, its **root**. The root still tells the
split and the class, so that those come out the same however the files are divided among drops.
"""

import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.names import item_name, name_key, normal_path
from midrib.formats.path_hints import PathHints, split_of
from midrib.formats.reading.legends import LEGEND_ROLES
from midrib.formats.reading.samples import Files, Sample
from midrib.formats.sources import Entry

# Folders that only divide a set, or that a browser or a file manager named.
_NO_CLASS = re.compile(
    r"((part|batch|chunk|upload|download|archive|file|data|dataset|set|new|more|extra|all)s?"
    r"|new folder|tmp\w*)?[\d ()_.-]*",
    re.IGNORECASE,
)


class Content(NamedTuple):
    picture: str
    annotation: str

    @classmethod
    def of_digests(cls, digests: Mapping[str, str]) -> "Content":
        others = (digests[role] for role in digests.keys() - LEGEND_ROLES - {"picture"})
        return cls(digests["picture"], " ".join(sorted(others)))

    @classmethod
    def of(cls, files: Files) -> "Content":
        return cls.of_digests(
            {role: hashlib.sha256(own).hexdigest() for role, own in files.items()}
        )


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    root: str
    split: Split | None
    label: str
    content: Content

    @property
    def full_name(self) -> str:
        return normal_path(f"{self.root}/{self.name}")


_Twins = dict[tuple[Content, str], list[Place]]  # by content, and the last part of the name


def told_apart(entries: Sequence[Entry]) -> list[Entry]:
    """A file that came twice counts once. Roots that have a path in common join their paths."""
    by_path, by_full_path = defaultdict(set), defaultdict[str, list[Entry]](list)
    kept = []
    for entry in entries:
        twins = by_full_path[normal_path(f"{entry.root}/{entry.path}")]
        if not any(_are_equal(entry, twin) for twin in twins[:1]):
            twins.append(entry)
            kept.append(entry)
            by_path[entry.path.casefold()].add(entry.root)
    clashing = {root for roots in by_path.values() if len(roots) > 1 for root in roots}
    shared = posixpath.commonpath(list(clashing) or [""])

    def told(entry: Entry) -> Entry:
        path = normal_path(f"{entry.root.removeprefix(shared)}/{entry.path}")
        return replace(entry, path=path, root=shared)

    return [told(entry) if entry.root in clashing else entry for entry in kept]


class Placer:
    def __init__(self, samples: Sequence[Sample], existing: Iterable[Place] = ()) -> None:
        self._existing = {name_key(place.name): place for place in existing}
        self._earlier: _Twins = defaultdict(list)
        self._new: _Twins = defaultdict(list)
        for place in self._existing.values():
            self._earlier[place.content, _last_part(place.name)].append(place)
        self._paths: dict[str, str] = {}
        self._origins: dict[str, tuple[str, str]] = {}
        self._hints = PathHints(sample.path for sample in samples)
        full_paths = (normal_path(f"{own.picture.root}/{own.path}") for own in samples)
        earlier = (place.full_name for place in self._existing.values())
        self._all_hints = _hints_for([*full_paths, *earlier])
        self._is_another_set: dict[str, bool] = {}
        self._has_a_class = all(sample.has_class for sample in samples)

    def place(self, sample: Sample, path: str, content: Content) -> Place | None:
        """None if the dataset has it already. `path` is the sample's, or one of its pages'."""
        root, name = sample.picture.root, item_name(path)
        split = self._hints.split(path) or sample.split or split_of(f"{root}/")
        place = Place(name, root, split, self.label_of(sample, path), content)
        key = content, _last_part(name)
        # Equal files in one folder are separate items, but a folder may hold a zip of itself.
        origin = root, sample.picture.archive
        beside = (own for own in self._new.get(key, []) if self._origins[own.name] != origin)
        if any(_are_one(place, own) for own in (*self._earlier.get(key, []), *beside)):
            self._is_another_set.setdefault(root, False)
            return None
        if self._needs_its_root(place):
            above, _, own = root.rpartition("/")
            place = replace(place, name=item_name(f"{own}/{path}"), root=above)
        self._claim(place, path)
        self._new[key].append(place)
        self._origins[place.name] = origin
        return place

    def label_of(self, sample: Sample, path: str) -> str:
        full_path = normal_path(f"{sample.picture.root}/{path}")
        label = self._hints.label(path) or _class_of(full_path, self._all_hints)
        return label if sample.has_class else ""

    def new_labels(self) -> Iterator[tuple[str, str]]:
        """Earlier items, by name, whose folder has turned out to be a class."""
        earlier = [place.full_name for place in self._existing.values()]
        added = (place.full_name for own in self._new.values() for place in own)
        before, after = _hints_for(earlier), _hints_for([*earlier, *added])
        for place in self._existing.values():
            label = _class_of(place.full_name, after) if self._has_a_class else ""
            if label and not place.label and not _class_of(place.full_name, before):
                yield place.name, label

    def _needs_its_root(self, place: Place) -> bool:
        """Its name is taken, and its root is not merely a later copy of the other's."""
        other = self._existing.get(name_key(place.name))
        if (
            other
            and place.root
            and not _is_tail(name_key(other.root), name_key(place.root))
            and (other.content.picture, other.split) != (place.content.picture, place.split)
        ):
            self._is_another_set.setdefault(place.root, True)
        return self._is_another_set.get(place.root, False)

    def _claim(self, place: Place, path: str) -> None:
        key = name_key(place.name)
        if other := self._existing.get(key):
            what = "annotation" if other.content.picture == place.content.picture else "picture"
            raise InputError(f"The dataset has another {what} under the name {other.name}.")
        if (taken_by := self._paths.get(key)) is not None:
            if taken_by == path:
                raise InputError("The upload has two different files of that path.")
            raise InputError(f"Its name, less the extension, is taken by {taken_by}.")
        self._paths[key] = path


def _class_of(path: str, hints: PathHints) -> str:
    label = hints.label(path)
    return "" if _NO_CLASS.fullmatch(label) else label


def _hints_for(paths: Iterable[str]) -> PathHints:
    """A loose file says nothing of the others' folders."""
    return PathHints(path for path in paths if "/" in path)


def _are_one(new: Place, old: Place) -> bool:
    """The same files, under paths that differ only in where they start."""
    if new.split and old.split and new.split != old.split:
        return False
    return _is_tail(name_key(new.name), name_key(old.name))


def _last_part(name: str) -> str:
    return name_key(posixpath.basename(name))


def _is_tail(first: str, second: str) -> bool:
    return f"/{first}".endswith(f"/{second}") or f"/{second}".endswith(f"/{first}")


def _are_equal(first: Entry, second: Entry) -> bool:
    try:
        return first.read() == second.read()
    except InputError:
        return False
