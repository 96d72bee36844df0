"""Pairs predictions with the truths of the same names."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import name_key
from midrib.formats.gt.reader import GtItem, manifest_in, read_gt
from midrib.formats.gt.splits import default_split, left_out_note
from midrib.formats.importing.file_pool import is_picture_or_array
from midrib.formats.importing.paths.path_words import (
    SplitFolders,
    folders_of,
    non_role_folders,
    shared_depth,
    split_of,
)
from midrib.formats.predictions.name_index import NameIndex
from midrib.formats.predictions.skeleton_maps import MapPair


class PairedMaps(NamedTuple):
    pairs: list[MapPair]  # one for each truth
    unmatched: list[str]  # the paths of the predictions that have none
    notes: list[str]


class _NamedMap(NamedTuple):
    name: str
    entries: list[FileEntry]
    split: Split | None
    item: GtItem | None = None


_MapsByName = dict[str, _NamedMap]  # by the name's key


def pair_maps(
    predictions: Sequence[FileEntry],
    truths: Sequence[FileEntry],
    split: Split | None = None,
    variable: str = "",
) -> PairedMaps:
    notes: list[str] = []
    true, predicted = (
        _by_name(truths, "The truth", notes),
        _by_name(predictions, "The predictions", notes),
    )
    if not true:
        raise InputError("The truth has no picture, .mat or NumPy file.")
    default = default_split(truth.split for truth in true.values())
    if split and not any((truth.split or default) == split for truth in true.values()):
        raise InputError(f"The truth has no items in the split {split}.")
    if split and (left_out := sum(not (truth.split or default) for truth in true.values())):
        notes.append(left_out_note(left_out))
    predicted, true = _aligned(predicted, true)
    found = {key: list(predicted[key].entries) for key in true if key in predicted}
    unmatched, loose_notes = [], list[str]()
    loose = _LooseMatcher(predicted, true, split)
    for key in (key for key in predicted if key not in true):
        entries, candidates = predicted[key].entries, loose.truths_of(key)
        if len(candidates) > 1:
            raise InputError(
                f"{entries[0].path} could be the prediction of {true[candidates[0]].name} or of "
                f"{true[candidates[1]].name}. "
                "Put it in folders as the truth is, or choose --split."
            )
        if not candidates or candidates[0] in predicted:
            unmatched.append(entries[0].path)
            continue
        found.setdefault(candidates[0], []).extend(entries)
        loose_notes = loose_notes or [
            f"Some names are paired loosely, as {entries[0].path} with {true[candidates[0]].name}."
        ]
    if not found:
        given = f" One is named {predictions[0].path}." if predictions else ""
        example = next(iter(true.values())).name
        raise InputError(f"No prediction is named as a truth is, such as {example}.png.{given}")
    notes += loose_notes
    splits = {true[key].split for key in found}
    if (
        not split
        and len(splits) == 1
        and None not in splits
        and any(truth.split not in splits for truth in true.values())
    ):
        only = splits.pop()
        notes.append(
            f"All predictions are of the split {only}, so the other items count as missed. "
            f"Choose --split {only} to score it alone."
        )
    pairs = [
        MapPair(
            truth.name,
            found.get(key, []),
            truth.entries,
            variable,
            truth.item.ignore if truth.item else None,
            truth.item,
        )
        for key, truth in true.items()
        if split in (None, truth.split or default)
    ]
    return PairedMaps(sorted(pairs, key=lambda pair: pair.name), unmatched, notes)


def _by_name(entries: Sequence[FileEntry], side: str, notes: list[str]) -> _MapsByName:
    found: _MapsByName = {}
    if manifest := manifest_in(entries):
        try:
            gt = read_gt(entries, manifest)
        except InputError as error:
            raise InputError(f"{side}: {error}") from error
        notes += [f"{side}: {warning}" for warning in gt.warnings]
        for item in gt.items:
            if item.skeleton:
                found[name_key(item.name)] = _NamedMap(
                    item.name, [item.skeleton], item.given_split, item
                )
            else:
                notes.append(f"{side}: The skeleton of {item.name} is missing.")
        return found
    hints = SplitFolders(entry.path for entry in entries)
    for entry in entries:
        if is_picture_or_array(entry.path):
            name, split = entry.path.rpartition(".")[0], hints.split(entry.path)
            found.setdefault(name_key(name), _NamedMap(name, [], split)).entries.append(entry)
    return found


def _aligned(predicted: _MapsByName, true: _MapsByName) -> tuple[_MapsByName, _MapsByName]:
    """Remove top folders until the names match, as a zipped folder's name starts every path.

    Names from two different splits are never matched in this way.
    """
    for theirs, ours in product(_without_top_folders(true), _without_top_folders(predicted)):
        splits = (
            {ours[key].split, theirs[key].split} - {None} for key in ours.keys() & theirs.keys()
        )
        if any(len(pair) < 2 or theirs.keys() == true.keys() for pair in splits):
            return ours, theirs
    return predicted, true


def _without_top_folders(named: _MapsByName) -> Iterator[_MapsByName]:
    for depth in range(shared_depth(map(folders_of, named)) + 1):
        yield {key.split("/", depth)[-1]: named_map for key, named_map in named.items()}


class _LooseMatcher:
    """Finds the truth for a prediction that lacks its folders, or whose name has a suffix."""

    def __init__(self, predicted: _MapsByName, true: _MapsByName, split: Split | None) -> None:
        self._true, self._split = true, split
        self._shared = [shared_depth(map(folders_of, maps)) for maps in (predicted, true)]
        self._index = NameIndex(true)

    def truths_of(self, key: str) -> list[str]:
        for _, keys in self._index.similar(key):
            if truths := [truth for truth in keys if self._has_compatible_folders(key, truth)]:
                asked = [truth for truth in truths if self._true[truth].split == self._split]
                return asked if self._split and asked else truths
        return []

    def _has_compatible_folders(self, key: str, truth: str) -> bool:
        if (split := split_of(key)) and self._true[truth].split not in (split, None):
            return False
        ours, theirs = (
            non_role_folders(name.split("/", depth)[-1])[::-1]
            for name, depth in zip((key, truth), self._shared, strict=True)
        )
        return all(one == other for one, other in zip(ours, theirs, strict=False))
