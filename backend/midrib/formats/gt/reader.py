"""The one reader of a GT folder or its zip, of any age.

It works out each item's name, split, labels and scale. People edit `measures.csv`, so its values
win over those of the manifest and the graphs.
"""

import hashlib
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path

import numpy as np

from midrib.choices import Split, Structure
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry, FileListing
from midrib.formats.files.folder_walk import walk
from midrib.formats.files.names import is_junk, name_key, normal_path
from midrib.formats.files.pictures import open_picture
from midrib.formats.gt.folder import (
    GRAPH,
    IGNORE,
    IMAGE_JPEG,
    IMAGE_PNG,
    MANIFEST,
    MEASURES_CSV,
    SHAPE,
    SKELETON,
)
from midrib.formats.gt.graph import TargetTruth, decode_graph
from midrib.formats.gt.manifest import Manifest, parse_manifest
from midrib.formats.gt.measures_edits import StatedValues, TargetLabels, read_measures
from midrib.formats.gt.older_folders import FolderScales, RecoveredScale
from midrib.formats.gt.scale import Scale
from midrib.formats.gt.splits import default_split, left_out_note
from midrib.skeleton.arrays import Mask

_WORKBOOKS = ("measures.xlsx", "measures.xls", "measures.ods", "measures.numbers")


@dataclass(frozen=True)
class GtItem:
    name: str
    stem: str  # the text that stands for the name in its files' paths
    given_split: Split | None  # as the folder states it
    split: Split | None  # where it belongs, by `default_split` if none is stated
    graph: FileEntry
    stated_labels: TargetLabels
    structure: Structure
    _scales: FolderScales = field(repr=False, compare=False)
    _files: Mapping[str, FileEntry] = field(repr=False, compare=False)

    def file(self, pattern: str) -> FileEntry | None:
        """Return one of its files, by a path with `{}` for the name."""
        return self._files.get(pattern.format(self.stem))

    @property
    def shape(self) -> FileEntry | None:
        return self.file(SHAPE)

    @property
    def skeleton(self) -> FileEntry | None:
        return self.file(SKELETON)

    @property
    def ignore(self) -> FileEntry | None:
        return self.file(IGNORE)

    @property
    def image(self) -> FileEntry | None:
        return self.file(IMAGE_JPEG) or self.file(IMAGE_PNG)

    @property
    def scale(self) -> Scale | None:
        return self.read_scale().scale

    def read_scale(self) -> RecoveredScale:
        """Return its scale, with a warning if an older folder has lost it."""
        return self._scales.of(self.name, self.stem)

    def label_of(self, position: int, in_graph: str) -> str:
        return self.stated_labels.get(position, self.stated_labels.get(None, in_graph))

    def read_targets(self) -> list[TargetTruth]:
        targets = decode_graph(self.graph.read())
        if any(
            len(points) != len(radii) for target in targets for points, radii in target.branches
        ):
            raise InputError("A branch of it does not have a radius for each point.")
        return [
            replace(target, label=self.label_of(position, target.label))
            for position, target in enumerate(targets)
        ]

    def read_named_targets(self) -> dict[str, TargetTruth]:
        """Return its targets by name, which is `NAME#TARGET` if the item has several."""
        targets = self.read_targets()
        for target in targets:
            if not (target.shape.any() and any(len(points) for points, _ in target.branches)):
                raise InputError("A target of it has no shape or no skeleton.")
        if len(targets) == 1:
            return {self.name: targets[0]}
        return {f"{self.name}#{position}": target for position, target in enumerate(targets)}


@dataclass(frozen=True)
class GtFolder:
    manifest: Manifest
    root: str  # what the paths of its entries start with
    files: Mapping[str, FileEntry]  # by their paths below the root
    items: list[GtItem]  # in order of name
    missing: list[str]  # the items that the manifest lists, and whose files are gone
    notes: list[str]  # about the rows of `measures.csv` that are not used

    @property
    def table(self) -> FileEntry | None:
        return _find_ignoring_case(self.files, MEASURES_CSV)

    @property
    def warnings(self) -> list[str]:
        """Everything that the user should be told about the folder."""
        missing = (f"The files of {name} are missing, so it is left out." for name in self.missing)
        warnings = [*(f"{MEASURES_CSV}: {note}" for note in self.notes), *missing]
        regions = {IGNORE.format(item.stem) for item in self.items}
        added = (path for path in self.files if path not in self.manifest.files)
        warnings += [
            f"{path} is not used. An ignore region is a PNG with the path of its item's shape."
            for path in added
            if path.startswith("ignore/") and path not in regions
        ]
        names = {item.name for item in self.items}
        if unchecked := len(names.intersection(map(normal_path, self.manifest.unchecked or ()))):
            warnings.append(
                f"A model made {unchecked:,} of its {len(names):,} items, and no person checked "
                f"them. {MANIFEST} lists them under `unchecked`."
            )
        return warnings

    @property
    def split_warnings(self) -> list[str]:
        """The same, for a use that depends on the splits."""
        left_out = sum(item.split is None for item in self.items)
        return self.warnings + ([left_out_note(left_out)] if left_out else [])

    def find_target(self, name: str) -> TargetTruth:
        wanted = name_key(normal_path(name))
        for item in self.items:
            if name_key(item.name) in (wanted, wanted.rpartition("#")[0]):
                targets = item.read_named_targets()
                if found := [target for key, target in targets.items() if name_key(key) == wanted]:
                    return found[0]
                raise InputError(f"The targets of {item.name} are: {', '.join(targets) or 'none'}.")
        nearest = get_close_matches(name, [item.name for item in self.items], n=1, cutoff=0)
        example = f", such as {nearest[0]!r}" if nearest else ""
        raise InputError(f"It has no item {name!r}. Give its path without the extension{example}.")


@contextmanager
def open_gt(path: Path, leave_out: Path | None = None) -> Iterator[GtFolder]:
    """Open a folder or an archive on disk. An archive's files can be read until the block ends."""
    with FileListing() as listing:
        if (path / MANIFEST).is_file():  # a listing would limit the number of files
            files = ((file.relative_to(path).as_posix(), file) for file in walk(path, leave_out))
            entries = [
                FileEntry(normal_path(name), partial(io.FileIO, file))
                for name, file in files
                if not is_junk(name)
            ]
            yield read_gt(entries, next(entry for entry in entries if entry.path == MANIFEST))
        else:
            yield read_gt(listing.add_path(path, leave_out).require_entries())


def manifest_in(entries: Sequence[FileEntry]) -> FileEntry | None:
    """Return the manifest of the one GT folder among the entries. It may have others inside it."""
    manifests = {_root_of(entry): entry for entry in entries if _is_manifest(entry)}
    roots = [root for root in manifests if any(e.path.startswith(f"{root}graph/") for e in entries)]
    outer = min(roots, key=len, default=None)
    if outer is None or not all(root.startswith(outer) for root in roots):
        return None
    return manifests[outer]


def read_gt(entries: Sequence[FileEntry], manifest_file: FileEntry | None = None) -> GtFolder:
    """Read a GT folder that any version has written, and bring it up to date.

    `manifest_file` chooses the folder, if the entries may hold several.
    """
    if (manifest_file := manifest_file or manifest_in(entries)) is None:
        raise InputError(
            "It is not a GT folder, with manifest.json and graph/. `midrib skeletonize` makes one."
        )
    root = _root_of(manifest_file)
    with _prefix_errors(MANIFEST):
        manifest = parse_manifest(manifest_file.read())
    files = {e.path.removeprefix(root): e for e in entries if e.path.startswith(root)}
    stems = _stems(manifest, files)
    graphs = {
        name: files.get(path := GRAPH.format(stem)) or FileEntry(root + path, _raise_missing)
        for name, stem in sorted(stems.items())
        if GRAPH.format(stem) in files or SKELETON.format(stem) in files
    }
    stated = _read_edits(manifest, files, list(stems), graphs)
    splits = {normal_path(name): split for name, split in manifest.splits.items()} | stated.splits
    default = default_split(splits.get(name) for name in graphs)
    scales = FolderScales(manifest, files)
    items = [
        GtItem(
            name,
            stems[name],
            splits.get(name),
            splits.get(name) or default,
            graph,
            stated.labels.get(name, {}),
            manifest.structure,
            scales,
            files,
        )
        for name, graph in graphs.items()
    ]
    return GtFolder(manifest, root, files, items, sorted(stems.keys() - graphs), stated.notes)


def read_ignore(file: FileEntry, extent: tuple[int, ...] | None) -> Mask:
    """Read `ignore/NAME.png`. `extent` is its item's height and width, if those are known."""
    with _prefix_errors(file.path):
        region: Mask = np.asarray(open_picture(file.read()).convert("L")) > 0
        if extent and region.shape != extent:
            given, wanted = (f"{width} x {height}" for height, width in (region.shape, extent))
            raise InputError(f"It is {given} pixels, and its item is {wanted}.")
    return region


def _stems(manifest: Manifest, files: Mapping[str, FileEntry]) -> dict[str, str]:
    """Return the stems by name.

    A graph that was copied in from another GT folder is an item too.
    """
    stems = manifest.stems
    listed = set(stems.values())
    for path in files:
        stem = path.removeprefix("graph/").removesuffix(".json")
        if path == GRAPH.format(stem) and stem not in listed:
            stems.setdefault(stem, stem)
    return stems


def _read_edits(
    manifest: Manifest,
    files: Mapping[str, FileEntry],
    names: list[str],
    graphs: Mapping[str, FileEntry],
) -> StatedValues:
    without_targets = set(manifest.without_targets)

    @cache
    def target_count(name: str) -> int | None:
        try:
            return len(decode_graph(graphs[name].read())) if name in graphs else None
        except InputError:
            return None  # the item is refused by name when it is read

    def has_target(name: str, target: int) -> bool:
        if target == 0:  # this avoids reading most graphs
            return name not in without_targets
        return (count := target_count(name)) is None or target < count

    stated = StatedValues()
    if table := _find_ignoring_case(files, MEASURES_CSV):
        with _prefix_errors(MEASURES_CSV):
            data = table.read()
            if hashlib.sha256(data).hexdigest() != manifest.files.get(MEASURES_CSV):
                stated = read_measures(data, names, has_target)
    for workbook in (name for name in _WORKBOOKS if name in files):
        stated.notes.append(f"Edits in {workbook} count only once it is saved as {MEASURES_CSV}.")
    return stated


def _find_ignoring_case(files: Mapping[str, FileEntry], name: str) -> FileEntry | None:
    """A spreadsheet program may have saved the file under a name in other letter case."""
    return files.get(name) or next((files[path] for path in files if name_key(path) == name), None)


def _is_manifest(entry: FileEntry) -> bool:
    return entry.path.rpartition("/")[2] == MANIFEST


def _root_of(manifest_file: FileEntry) -> str:
    folder, slash, _ = manifest_file.path.rpartition("/")
    return folder + slash


def _raise_missing() -> io.BytesIO:
    raise InputError("It is missing.")


@contextmanager
def _prefix_errors(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
