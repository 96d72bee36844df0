"""Gives each new item its name, split and class, among those that the dataset already has.

A name starts below the folder or archive that was dropped, its **root**. The root still tells the
split and the class, so that those come out the same however the files are divided among drops.
"""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import item_name, name_key, normal_path
from midrib.formats.importing.annotations.legends import LEGEND_ROLES
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.paths.copies import Originals
from midrib.formats.importing.paths.layout import Layout, PathClues
from midrib.formats.importing.paths.path_words import split_ending, split_in, split_of
from midrib.formats.importing.samples import Sample, SampleFiles
from midrib.formats.stored.calibration import CALIBRATION
from midrib.formats.stored.extras import EXTRA_ROLES
from midrib.formats.stored.placement import PLACEMENT


class ContentDigests(NamedTuple):
    picture: str
    annotation: str

    @classmethod
    def of_digests(cls, digests: Mapping[str, str]) -> "ContentDigests":
        roles = digests.keys() - LEGEND_ROLES - EXTRA_ROLES - {"picture", CALIBRATION, PLACEMENT}
        return cls(digests["picture"], " ".join(sorted(digests[role] for role in roles)))

    @classmethod
    def of(cls, files: SampleFiles) -> "ContentDigests":
        return cls.of_digests(
            {role: hashlib.sha256(data).hexdigest() for role, data in files.items()}
        )


@dataclass(frozen=True, slots=True)
class NamedItem:
    """An item with the name, split and label that it has in its dataset."""

    name: str
    root: str
    split: Split | None
    label: str
    content: ContentDigests
    clues: PathClues
    # For the preview:
    split_source: str = ""
    label_source: str = ""
    size: tuple[int, int] | None = None  # width and height, where they are known

    @property
    def full_key(self) -> tuple[str, ...]:
        """A key that is the same for an item and for its counterpart in a copy of its folder."""
        return *map(name_key, self.clues.folders), _last_part(self.name)


class SplitLabelChange(NamedTuple):
    """The split and the label that an item has now that more folders are known."""

    named: NamedItem
    split: Split | None
    label: str


_Duplicates = dict[
    tuple[ContentDigests, str], list[NamedItem]
]  # by content, and the last part of the name


def disambiguate_paths(entries: Sequence[FileEntry]) -> list[FileEntry]:
    """Drops repeated files. Roots that hold the same path become part of their paths."""
    by_path, by_full_path = defaultdict(set), defaultdict[str, list[FileEntry]](list)
    kept = []
    for entry in entries:
        duplicates = by_full_path[normal_path(f"{entry.root}/{entry.path}")]
        if not any(_are_equal(entry, duplicate) for duplicate in duplicates[:1]):
            duplicates.append(entry)
            kept.append(entry)
            by_path[entry.path.casefold()].add(entry.root)
    clashing = {root for roots in by_path.values() if len(roots) > 1 for root in roots}
    shared = posixpath.commonpath(list(clashing) or [""])

    def with_root(entry: FileEntry) -> FileEntry:
        path = normal_path(f"{entry.root.removeprefix(shared)}/{entry.path}")
        return replace(entry, path=path, root=shared)

    return [with_root(entry) if entry.root in clashing else entry for entry in kept]


class ItemNamer:
    """Names the samples of one upload, and recognises those that the dataset already has."""

    def __init__(
        self,
        samples: Sequence[Sample],
        options: ImportOptions,
        existing: Iterable[NamedItem],
        contents_of: Callable[[Sample], Collection[ContentDigests]],
    ) -> None:
        self._options = options
        self._existing = {name_key(item.name): item for item in existing}
        self._by_full_key = {item.full_key: item for item in self._existing.values()}
        self._earlier: _Duplicates = defaultdict(list)
        self._new: _Duplicates = defaultdict(list)
        for item in self._existing.values():
            self._earlier[item.content, _last_part(item.name)].append(item)
        self._paths: dict[str, str] = {}
        self._origins: dict[str, tuple[str, str]] = {}
        self._other_sets: set[str] = set()
        self._clues = {sample.picture: _clues_of(sample, options) for sample in samples}
        if self._existing:
            self._map_copies(samples, contents_of)
        self.layout = self._layout_of(self._existing.values(), self._clues.values())

    def clues_of(self, sample: Sample) -> PathClues:
        return self._clues[sample.picture]

    def label_of(self, sample: Sample) -> str:
        return self.layout.label(self.clues_of(sample))

    def name_item(
        self,
        sample: Sample,
        path: str,
        content: ContentDigests,
        size: tuple[int, int] | None = None,
    ) -> NamedItem | None:
        """Names a sample, or returns None if the dataset has it already.

        `path` is the path of the sample, or of one of its pages.
        """
        root, clues, layout = sample.picture.root, self.clues_of(sample), self.layout
        split, label = layout.split(clues), layout.label(clues)
        item = NamedItem(
            item_name(path),
            root,
            split,
            label,
            content,
            clues,
            _source(split, layout.split_folder(clues)) or _stated_in(sample),
            _source(label, layout.class_folder(clues)) or "the pattern",
            size,
        )
        if sample.is_from_gt_folder and self._is_downloaded(item):
            return None
        key = content, _last_part(item.name)
        # Equal files in one folder are separate items, but a folder may hold a zip of itself.
        origin = root, sample.picture.archive
        beside = (
            duplicate
            for duplicate in self._new.get(key, [])
            if self._origins[duplicate.name] != origin
        )
        if any(
            _is_same_item(item, duplicate) for duplicate in (*self._earlier.get(key, []), *beside)
        ):
            return None
        if original := self._by_full_key.get(item.full_key):
            if original.content == content:
                return None
            raise _name_taken(item, original)
        if self._needs_its_root(item):
            above, _, last = root.rpartition("/")
            item = replace(item, name=item_name(f"{last}/{path}"), root=above)
        self._claim(item, path)
        self._new[key].append(item)
        self._origins[item.name] = origin
        return item

    def twin_in_another_split(self, item: NamedItem) -> NamedItem | None:
        """Finds a copy of the item in another split, which would leak test data into training."""
        key = item.content, _last_part(item.name)
        duplicates = (*self._earlier.get(key, []), *self._new.get(key, []))
        return next(
            (t for t in duplicates if item.split and t.split not in (None, item.split)), None
        )

    def changed_items(
        self, others: Iterable[NamedItem] | None = None
    ) -> Iterator[SplitLabelChange]:
        """Yields the changes to items whose folder is now read as another class or split.

        `others` holds the items of other uploads, if some may have been added meanwhile.
        """
        earlier = list(self._existing.values() if others is None else others)
        added = [item for duplicates in self._new.values() for item in duplicates]
        before, after = self._layout_of(earlier), self._layout_of([*earlier, *added])
        final = self._layout_of(earlier, self._clues.values())
        for items, old, new in ((earlier, before, after), (added, self.layout, final)):
            for item in items:
                # A split or label that did not come from the folders stays as it is.
                clues, split, label = item.clues, item.split, item.label
                split = new.split(clues) if split == old.split(clues) else split
                label = new.label(clues) if label == old.label(clues) else label
                if (split, label) != (item.split, item.label):
                    yield SplitLabelChange(item, split, label)

    def _layout_of(self, items: Iterable[NamedItem], more: Iterable[PathClues] = ()) -> Layout:
        has_photographs = self._options.source in ("image", "image_and_shape")
        return Layout([*(item.clues for item in items), *more], has_photographs=has_photographs)

    def _map_copies(
        self, samples: Sequence[Sample], contents_of: Callable[[Sample], Collection[ContentDigests]]
    ) -> None:
        """A renamed copy's files count as lying in the original's folders."""
        originals = Originals(
            (item.clues.folders, _last_part(item.name), item.content)
            for item in self._existing.values()
        )

        def map_folders(dropped: list[Sample]) -> None:
            files = [(self.clues_of(s).folders, PurePosixPath(s.path).stem) for s in dropped]
            if found := originals.mapping_of(files, lambda at: contents_of(dropped[at])):
                for sample in dropped:
                    clues = self.clues_of(sample)
                    self._clues[sample.picture] = replace(
                        clues, folders=found.applied(clues.folders)
                    )

        by_origin = defaultdict(list)
        for sample in samples:
            by_origin[sample.picture.root, sample.picture.archive].append(sample)
        for dropped in by_origin.values():
            map_folders(dropped)

    def _is_downloaded(self, item: NamedItem) -> bool:
        """Recognises an item of a downloaded GT folder by name and size, as its files differ."""
        other = self._existing.get(name_key(item.name))
        if other is None or (other.size and other.size != item.size):
            return False
        if (other.content, other.split) == (item.content, item.split):
            return True
        raise InputError(
            "The dataset has an item of this name, and an import changes no item. To take over "
            "its label and split, apply measures.csv with “From a CSV” above the gallery. "
            "--as replacements takes over its shape."
        )

    def _needs_its_root(self, item: NamedItem) -> bool:
        """Tells whether an item of another set has the name, so that the root must be added."""
        other = self._existing.get(name_key(item.name))
        if (
            other
            and item.root
            and not _is_tail(name_key(other.root), name_key(item.root))
            and (other.content.picture, other.split) != (item.content.picture, item.split)
        ):
            self._other_sets.add(item.root)
        return item.root in self._other_sets

    def _claim(self, item: NamedItem, path: str) -> None:
        key = name_key(item.name)
        if other := self._existing.get(key):
            raise _name_taken(item, other)
        if (taken_by := self._paths.get(key)) is not None:
            if taken_by == path:
                raise InputError("The upload has two different files of that path.")
            raise InputError(f"Its name, less the extension, is taken by {taken_by}.")
        self._paths[key] = path


def _clues_of(sample: Sample, options: ImportOptions) -> PathClues:
    full_path = normal_path(f"{sample.picture.root}/{sample.path}")
    clues = PathClues.of_name(posixpath.splitext(full_path)[0])
    if sample.is_from_gt_folder or options.splits == "none":
        clues = replace(clues, split=(options.splits != "none" and sample.split) or "")
    elif sample.split:
        clues = replace(clues, split=sample.split)
    elif not any(map(split_ending, clues.folders)):
        clues = replace(clues, split=split_of(sample.annotation))
    elif sample.label:  # in `{label}/{name}.png`, the folder `train` is a class
        hints = [folder for folder in clues.folders if folder != sample.label]
        if len(hints) < len(clues.folders) and split_in(sample.label):
            clues = replace(clues, split=split_of("/".join([*hints, ""])) or "")
    if sample.label or sample.is_from_gt_folder or options.labels == "none" or not sample.has_class:
        clues = replace(clues, label=sample.label)
    return clues


def _stated_in(sample: Sample) -> str:
    if sample.is_from_gt_folder:
        return "the GT folder"
    return sample.split_source or f"the folder {posixpath.dirname(sample.annotation)}"


def _source(value: str | None, folder: str) -> str:
    return folder and ("folder names" if folder == value else f"the folder {folder}")


def _name_taken(item: NamedItem, other: NamedItem) -> InputError:
    what = "annotation" if other.content.picture == item.content.picture else "picture"
    return InputError(f"The dataset has another {what} under the name {other.name}.")


def _is_same_item(new: NamedItem, old: NamedItem) -> bool:
    """Tells whether two items with the same files differ only in where their paths start."""
    if new.split and old.split and new.split != old.split:
        return False
    return _is_tail(name_key(new.name), name_key(old.name))


def _last_part(name: str) -> str:
    return name_key(posixpath.basename(name))


def _is_tail(first: str, second: str) -> bool:
    return f"/{first}".endswith(f"/{second}") or f"/{second}".endswith(f"/{first}")


def _are_equal(first: FileEntry, second: FileEntry) -> bool:
    try:
        return first.read() == second.read()
    except InputError:
        return False
