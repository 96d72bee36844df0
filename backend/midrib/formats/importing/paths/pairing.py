"""Pairs files by name, across folders and suffixes, or by the patterns that a person gives."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.importing.paths.path_words import (
    folders_of,
    non_role_folders,
    pairing_key,
    role_of,
    split_ending,
    split_in,
    split_of,
    stem_of,
)
from midrib.formats.importing.paths.patterns import PatternMatch
from midrib.formats.importing.samples import ImportReport

_SEPARATOR = re.compile(r"[ _.-]+")


@dataclass(frozen=True)
class PairKinds:
    """The two kinds of file in a pair, such as a photograph and its mask."""

    first: str
    second: str
    is_second_by_name: Callable[[str], bool]
    is_second_by_content: Callable[[bytes], bool]


class FilePair(NamedTuple):
    first: FileEntry
    second: FileEntry
    name: str  # what their paths share
    is_guess: bool = False  # their names only start alike


def pairs_by_name(
    entries: Iterable[FileEntry],
    annotated: Iterable[FileEntry],
    tracings: Mapping[FileEntry, str],
    kinds: PairKinds,
    report: ImportReport,
) -> list[FilePair]:
    """Pairs files by their names. A picture with several candidate partners is in several pairs.

    The pictures in `annotated` already have an annotation, but may get another. `tracings` maps
    each tracing to the name that it pairs by.
    """
    found: list[FilePair] = []
    pictures: list[FileEntry] = []
    unpaired: list[FileEntry] = []
    known, groups = dict.fromkeys(annotated), defaultdict(list)
    for entry in (*entries, *known):
        groups[pairing_key(entry.path)].append(entry)
    separated = {
        name: _separate_kinds(group, known, kinds, report) for name, group in groups.items()
    }
    self_contained = _self_contained_folders(separated.values())
    for name, (firsts, seconds) in separated.items():
        name_pairs = [
            FilePair(one, other, name, _crosses_folders(one, other))
            for one, other in _pair_within_group(firsts, seconds, self_contained)
        ]
        paired = {pair.second for pair in name_pairs}
        found += name_pairs
        pictures += firsts
        unpaired += [second for second in seconds if second not in paired]
    # A dark micrograph looks like a mask, but one that is nobody's mask may have been traced.
    unsure = [entry for entry in unpaired if not kinds.is_second_by_name(entry.path)]
    traced = list(_pair_tracings(pictures + unsure, tracings, self_contained))
    taken = {entry for pair in traced for entry in (pair.first, pair.second)}
    pictures += [entry for entry in unsure if entry in taken]
    unpaired = [entry for entry in (*unpaired, *tracings) if entry not in taken]
    found += traced
    found += _pair_by_prefix(pictures, unpaired) if unpaired else []
    if pictures and unpaired and not (found or known):
        hint = "No two names are alike. --pictures and --annotations can say how the files pair."
        report.note(pictures[0].path, hint)
    used = {entry for pair in found for entry in (pair.first, pair.second)} | known.keys()
    for first in (entry for entry in pictures if entry not in used):
        report.refuse(first.path, f"The upload has no {kinds.second} of its own for it.")
    for second in (entry for entry in unpaired if entry not in used):
        report.refuse(second.path, f"The upload has no {kinds.first} of the same name.")
    return found


def pairs_by_pattern(
    pictures: dict[FileEntry, PatternMatch],
    annotations: dict[FileEntry, PatternMatch],
    report: ImportReport,
) -> dict[FileEntry, list[FileEntry]]:
    """Returns each picture's annotations. An annotation that fits several pictures is refused."""
    sides = pictures.values(), annotations.values()
    has_splits = all(any(match.split for match in side) for side in sides)
    has_labels = all(any(match.label for match in side) for side in sides)

    def key_of(match: PatternMatch) -> tuple[str, str, str]:
        split = split_in(match.split) or match.split.casefold()
        return match.name, split if has_splits else "", match.label.casefold() if has_labels else ""

    by_key = defaultdict(list)
    for picture, match in pictures.items():
        by_key[match.lead.casefold(), key_of(match)].append(picture)
    found: dict[FileEntry, list[FileEntry]] = defaultdict(list)
    for annotation, match in annotations.items():
        owners = by_key.get((match.lead.casefold(), key_of(match)), [])
        owners = [p for p in owners if pictures[p].split == match.split] or owners
        owners = _nearest(annotation, owners) if len(owners) > 1 else owners
        if len(owners) == 1:
            found[owners[0]].append(annotation)
        elif owners:
            report.refuse(annotation.path, f"It fits both {owners[0].path} and {owners[1].path}.")
        else:
            report.refuse(annotation.path, "No picture that fits --pictures has its name.")
    return found


def _separate_kinds(
    group: list[FileEntry], known: dict[FileEntry, None], kinds: PairKinds, report: ImportReport
) -> tuple[list[FileEntry], list[FileEntry]]:
    """Separates the two kinds of file by their paths or, failing that, by their content."""
    is_second = {e: e not in known and kinds.is_second_by_name(e.path) for e in group}
    named = sum(is_second.values())
    if not 0 < named < len(group):
        unclear = group
    else:  # Pictures that seem to lack a partner may be further annotations.
        unclear = [e for e in group if 2 * named < len(group) and not is_second[e]]
        unclear = [e for e in unclear if role_of(e.path) != "picture"]
    for entry in (entry for entry in unclear if entry not in known):
        try:
            is_second[entry] = kinds.is_second_by_content(entry.read())
        except InputError as error:
            del is_second[entry]
            report.refuse(entry.path, error)
    return [e for e in is_second if not is_second[e]], [e for e in is_second if is_second[e]]


def _pair_within_group(
    firsts: list[FileEntry], seconds: list[FileEntry], self_contained: set[tuple[str, ...]]
) -> Iterator[tuple[FileEntry, FileEntry]]:
    """Pairs files of one name. Most differ only in folders such as `images` and `masks`."""
    by_folders: dict[tuple[str, ...], list[FileEntry]] = defaultdict(list)
    for first in firsts:
        by_folders[non_role_folders(first.path)].append(first)
    for second in seconds:
        beside = by_folders.get(folders := non_role_folders(second.path), [])
        if len(beside) == 1:
            yield beside[0], second
        elif len(nearest := _nearest(second, firsts)) == 1:
            # `masks/dog/1.png` does not belong to `images/cat/1.jpg`.
            other = non_role_folders(nearest[0].path)
            if (
                folders == other
                or len(folders) != len(other)
                or self_contained.isdisjoint([folders, other])
            ):
                yield nearest[0], second


def _pair_tracings(
    pictures: list[FileEntry],
    tracings: Mapping[FileEntry, str],
    self_contained: set[tuple[str, ...]],
) -> Iterator[FilePair]:
    groups: dict[str, tuple[list[FileEntry], list[FileEntry]]] = defaultdict(lambda: ([], []))
    for tracing, name in tracings.items():
        groups[name][1].append(tracing)
    for picture in pictures:
        if (name := pairing_key(picture.path)) in groups:
            groups[name][0].append(picture)
    self_contained = self_contained | _self_contained_folders(groups.values())
    for name, sides in groups.items():
        for picture, tracing in _pair_within_group(*sides, self_contained):
            yield FilePair(picture, tracing, name, _crosses_folders(picture, tracing))


def _self_contained_folders(
    groups: Iterable[tuple[list[FileEntry], list[FileEntry]]],
) -> set[tuple[str, ...]]:
    """Finds the folders that hold a whole pair. Their files pair only with each other."""
    self_contained: set[tuple[str, ...]] = set()
    for sides in groups:
        self_contained |= set.intersection(
            *({non_role_folders(e.path) for e in side} for side in sides)
        )
    return self_contained


def _crosses_folders(first: FileEntry, second: FileEntry) -> bool:
    """Tells whether a pair crosses classes, as `images/cat/1.jpg` and `masks/dog/1.png` do."""
    ours, theirs = (non_role_folders(entry.path) for entry in (first, second))
    has_roles = all(
        len(non_role_folders(e.path)) < len(folders_of(e.path)) for e in (first, second)
    )
    return has_roles and len(ours) == len(theirs) and ours != theirs


def _pair_by_prefix(pictures: list[FileEntry], unpaired: list[FileEntry]) -> Iterator[FilePair]:
    """Pairs `a_cp_masks` with `a`. A suffix that all pictures of a folder share is ignored."""
    by_folder = defaultdict(list)
    for picture in pictures:
        by_folder[posixpath.dirname(picture.path)].append((picture, _words(picture)))
    by_start: dict[tuple[str, ...], list[FileEntry]] = defaultdict(list)
    for named_pictures in by_folder.values():
        endings = {words[-1] for _, words in named_pictures}
        for picture, words in named_pictures:
            by_start[words].append(picture)
            is_numbered = re.search(r"\d", "".join(words[:-1]))
            # A number is an ending only if it is nnU-Net's first channel.
            if len(endings) == 1 and is_numbered and not re.match(r"(?!0000$)\d", words[-1]):
                by_start[words[:-1]].append(picture)
    numbered = Counter(_words(orphan)[:-1] for orphan in unpaired)
    for orphan in unpaired:
        words = _words(orphan)
        if words[-1].isdigit() and numbered[words[:-1]] == 1 and words[:-1] in by_start:
            continue  # a lone `img_1_2` is more likely of another picture than of `img_1`
        starts = (words[:count] for count in range(len(words), 0, -1))
        if start := next((start for start in starts if start in by_start), None):
            nearest = _nearest(orphan, by_start[start])
            if len(nearest) == 1 and pairing_key(nearest[0].path) != pairing_key(orphan.path):
                stem = stem_of(orphan.path)
                shared = re.match(_SEPARATOR.pattern.join(map(re.escape, start)), stem)
                yield FilePair(nearest[0], orphan, shared[0] if shared else "", is_guess=True)
            continue
        # A folder may be named after a picture, and hold a file for each of its objects.
        folder = next(reversed(non_role_folders(orphan.path)), "")
        if len(nearest := _nearest(orphan, by_start.get(tuple(_SEPARATOR.split(folder)), []))) == 1:
            yield FilePair(nearest[0], orphan, f"{folder}/", is_guess=True)


def _words(entry: FileEntry) -> tuple[str, ...]:
    return tuple(_SEPARATOR.split(stem_of(entry.path)))


def _nearest(entry: FileEntry, others: list[FileEntry]) -> list[FileEntry]:
    """Returns the files that share the most folders with `entry`, never one of another split."""
    folders, split = set(folders_of(entry.path)), _likely_split(entry.path)
    shared = {
        other: (
            _likely_split(other.path) == split,
            len(folders.intersection(folders_of(other.path))),
        )
        for other in others
        if not split or _likely_split(other.path) in (split, None)
    }
    most = max(shared.values(), default=None)
    return [other for other in shared if shared[other] == most]


def _likely_split(path: str) -> str | None:
    return split_of(path) or next(filter(None, map(split_ending, folders_of(path))), None)
