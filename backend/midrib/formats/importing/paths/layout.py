"""Works out splits and labels from the folders of all of a dataset's pictures.

The result depends only on the set of their paths, so it is the same in one upload or in several.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from midrib.choices import Split
from midrib.formats.files.names import normal_label
from midrib.formats.importing.paths.path_words import (
    Folders,
    SplitFolders,
    are_identifiers,
    can_be_class,
    folders_of,
    holds_scenes,
    is_role,
    separate_split_words,
    split_in,
    without_part,
    without_split,
    without_version,
)

_FEW_FOLDERS = 3  # so few classes of shapes may lie in one split each by chance


@dataclass(frozen=True, slots=True)
class PathClues:
    """What one picture's path and options say. An item stores this for later uploads."""

    folders: Folders  # from the one that was dropped
    split: Split | Literal[""] | None = None  # as stated; None leaves it to the folders
    label: str | None = None  # likewise
    is_named_by_folder: bool = False  # as `horse/image.jpg` and `horse/horse.jpg` are

    @classmethod
    def of_name(cls, full_name: str) -> Self:
        *folders, stem = full_name.casefold().split("/")
        meaningful = [folder for folder in folders if not is_role(folder)]
        is_named = is_role(stem) or stem in meaningful[-1:]
        return cls(tuple(folders_of(full_name)), is_named_by_folder=is_named)

    @classmethod
    def of_stored(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "folders": tuple(stored["folders"])})


class ClassFolder(NamedTuple):
    label: str
    folder: str


class Layout:
    def __init__(self, clues: Iterable[PathClues], *, has_photographs: bool) -> None:
        known = set(clues)
        self._separated = separate_split_words(
            {folder for clue in known for folder in clue.folders}
        )
        self._split_folders = SplitFolders(
            "/".join([*self._normal_folders(clue), ""]) for clue in known
        )
        guessed = [clue for clue in known if clue.label is None]
        self._shared_folders = {clue.folders for clue in guessed if not clue.is_named_by_folder}
        self.scenes: list[str] = []  # folders that differ, but are places, videos or cases
        self._classes = self._find_classes(
            {c: self._candidates(c) for c in guessed}, has_photographs
        )

    def split_folder(self, clues: PathClues) -> str:
        depths = (
            self._split_folders.split_depths(self._normal_folders(clues))
            if clues.split is None
            else []
        )
        return clues.folders[depths[0]] if depths else ""

    def split(self, clues: PathClues) -> Split | None:
        folder = self.split_folder(clues)
        return clues.split or split_in(self._separated.get(folder, folder))

    def class_folder(self, clues: PathClues) -> str:
        return self._classes[clues].folder if clues in self._classes else ""

    def label(self, clues: PathClues) -> str:
        return self._classes[clues].label if clues in self._classes else clues.label or ""

    def _normal_folders(self, clues: PathClues) -> Folders:
        return tuple(self._separated.get(folder, folder) for folder in clues.folders)

    def _candidates(self, clues: PathClues) -> list[ClassFolder]:
        """Returns the folders that could be the picture's class, outermost first."""
        normal = self._normal_folders(clues)
        folders, found, depths = list(normal), [], self._split_folders.split_depths(normal)
        if clues.folders not in self._shared_folders:
            while folders and is_role(folders.pop()):
                pass
        for depth, folder in enumerate(folders):
            is_split = depth in depths and (
                depth < depths[0] or split_in(folder) == split_in(normal[depths[0]])
            )
            name = without_version(without_split(folder) if is_split else without_part(folder))
            if can_be_class(name):
                found.append(ClassFolder(normal_label(name), clues.folders[depth]))
        return found

    def _find_classes(
        self, chains: dict[PathClues, list[ClassFolder]], has_photographs: bool
    ) -> dict[PathClues, ClassFolder]:
        """Takes the deepest folders that differ between pictures as the classes.

        A level at which all folders are the same, or are scenes, is skipped.
        """
        while chains := {clues: chain for clues, chain in chains.items() if chain}:
            # A dropped folder that holds the classes is no class of the pictures beside them.
            tops = {chain[0].folder for chain in chains.values() if len(chain) > 1}
            ends = {
                clues: chain[-1]
                for clues, chain in chains.items()
                if len(chain) > 1 or not (clues.folders[0] == chain[0].folder in tops)
            }
            if len({end.label.casefold() for end in ends.values()}) > 1:
                if not self._are_scenes(ends, has_photographs):
                    return ends
                self.scenes = self.scenes or sorted({end.folder for end in ends.values()})
            chains = {clues: chains[clues][:-1] for clues in ends}
        return {}

    def _are_scenes(self, ends: dict[PathClues, ClassFolder], has_photographs: bool) -> bool:
        """A class is both trained and tested on. A city, a video or a case lies in one split."""
        splits = defaultdict(set)
        for clues, end in ends.items():
            if split := self.split(clues):
                splits[end.label.casefold()].add(split)
        if any(len(found) > 1 for found in splits.values()):
            return False
        names = {end.label.casefold() for end in ends.values()}
        has_splits = len(set().union(*splits.values())) > 1
        if has_splits and (has_photographs or len(names) > _FEW_FOLDERS):
            return True
        return are_identifiers(names) or all(
            any(map(holds_scenes, clues.folders[: clues.folders.index(end.folder)]))
            for clues, end in ends.items()
        )
