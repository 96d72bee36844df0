"""Reads the comments in which Midrib's SWC files hold what the columns cannot."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf, nan

from midrib.formats.files.names import normal_label

_INDEX = r"(\d{1,9})"
_TYPE = re.compile(rf"type {_INDEX} (.+)")
_LABEL = re.compile(rf"label {_INDEX} {_INDEX} (.+)")
_NO_SOMA = re.compile(rf"no soma {_INDEX}")
_ATTACHED = re.compile(rf"attached {_INDEX}")
_UNKNOWN_RADIUS = re.compile(r"unknown radius (\d+\.\d+)")


@dataclass
class MidribComments:
    """Points are named by their index, which is the file's first column."""

    type_labels: dict[int, str] = field(default_factory=dict)
    # The first and last of each run of points that do not have their type's label, in order.
    label_runs: list[tuple[int, int, str]] = field(default_factory=list)
    plain_roots: set[int] = field(default_factory=set)  # they have the soma's type, but are none
    attached: set[int] = field(default_factory=set)  # the link to their parent has no length
    unknown_radius: float = nan  # it stands where the tracing stated none

    def label_of(self, index: int, kind: int) -> str | None:
        if at := bisect_right(self.label_runs, (index, inf, "")):
            _, last, label = self.label_runs[at - 1]
            if index <= last:
                return label
        return self.type_labels.get(kind)


def read_midrib_comments(comments: Iterable[str]) -> MidribComments:
    read = MidribComments()
    for text in map(normal_label, comments):
        if found := _TYPE.fullmatch(text):
            read.type_labels[int(found[1])] = found[2]
        elif found := _LABEL.fullmatch(text):
            read.label_runs.append((int(found[1]), int(found[2]), found[3]))
        elif found := _NO_SOMA.fullmatch(text):
            read.plain_roots.add(int(found[1]))
        elif found := _ATTACHED.fullmatch(text):
            read.attached.add(int(found[1]))
        elif found := _UNKNOWN_RADIUS.fullmatch(text):
            read.unknown_radius = float(found[1])
    read.label_runs.sort()
    return read
