"""Pairs files by name, across folders and suffixes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from midrib.errors import InputError
from midrib.formats.path_hints import folders_of, pairing_key, split_of, telling_folders
from midrib.formats.reading.samples import Report
from midrib.formats.sources import Entry, Refusal


@dataclass(frozen=True)
class Kinds:
    """The two kinds of file in a pair, such as a photograph and its mask."""

    first: str
    second: str
    is_second_by_name: Callable[[str], bool]
    is_second_by_content: Callable[[bytes], bool]


def pairs(entries: Iterable[Entry], kinds: Kinds, report: Report) -> Iterator[tuple[Entry, Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[pairing_key(entry.path)].append(entry)
    for group in groups.values():
        firsts, seconds = _sort_out(group, kinds, report)
        plain = _plain_pairs(firsts, seconds)
        yield from plain
        paired = {entry for pair in plain for entry in pair}
        firsts, seconds = ([e for e in own if e not in paired] for own in (firsts, seconds))
        for first in firsts:
            nearest = _nearest(first, seconds)
            if len(nearest) == 1 and _nearest(nearest[0], firsts) == [first]:
                seconds.remove(nearest[0])
                yield first, nearest[0]
            elif len(nearest) > 1:
                names = " or ".join(entry.path for entry in nearest[:3])
                _refuse(report, first, f"Its {kinds.second} could be {names}. Upload only one.")
                seconds = [entry for entry in seconds if entry not in nearest]
            else:
                _refuse(report, first, f"The upload has no {kinds.second} of its own for it.")
        for second in seconds:
            _refuse(report, second, f"The upload has no {kinds.first} of the same name.")


def _sort_out(group: list[Entry], kinds: Kinds, report: Report) -> tuple[list[Entry], list[Entry]]:
    """By their paths if those tell the kinds apart, and else by looking at them."""
    is_second = {entry: kinds.is_second_by_name(entry.path) for entry in group}
    if len(set(is_second.values())) < 2:
        for entry in group:
            try:
                is_second[entry] = kinds.is_second_by_content(entry.read())
            except InputError as error:
                del is_second[entry]
                _refuse(report, entry, str(error))
    return [e for e in is_second if not is_second[e]], [e for e in is_second if is_second[e]]


def _plain_pairs(firsts: list[Entry], seconds: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Most pairs differ only in folders such as `images` and `masks`, and need no search."""
    by_folders = defaultdict[tuple[str, ...], tuple[list[Entry], list[Entry]]](lambda: ([], []))
    for kind, entries in enumerate((firsts, seconds)):
        for entry in entries:
            by_folders[telling_folders(entry.path)][kind].append(entry)
    return [(one[0], other[0]) for one, other in by_folders.values() if len(one) == len(other) == 1]


def _nearest(entry: Entry, others: list[Entry]) -> list[Entry]:
    """Those that share the most folders with it, and never one of another split."""
    own, split = set(folders_of(entry.path)), split_of(entry.path)
    shared = {
        other: (split_of(other.path) == split, len(own.intersection(folders_of(other.path))))
        for other in others
        if not split or split_of(other.path) in (split, None)
    }
    most = max(shared.values(), default=None)
    return [other for other in shared if shared[other] == most]


def _refuse(report: Report, entry: Entry, reason: str) -> None:
    report.refusals.append(Refusal(entry.path, reason))
