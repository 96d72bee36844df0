"""A skeleton as sets of ids on an axis. It takes no geometry, so the web process can hold one."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

Ids = tuple[int, ...]
SegmentPair = tuple[int, int]


class Choice(NamedTuple):
    """Each set is sorted. All but the tips are a network's **markup**, and empty for a shape."""

    tips: Ids
    cuts: Ids = ()  # segments
    crossings: tuple[SegmentPair, ...] = ()  # of segments, the lower first
    roots: Ids = ()
    labels: tuple[tuple[int, str], ...] = ()  # segments, each with its label

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> "Choice":
        """From a target of an answer."""
        labels = fields.get("labels", {}).items()
        return cls(
            tuple(fields["tips"]),
            tuple(fields.get("cuts", ())),
            tuple((first, second) for first, second in fields.get("crossings", ())),
            tuple(fields.get("roots", ())),
            tuple(sorted((segment, label) for label, segments in labels for segment in segments)),
        )

    @property
    def markup(self) -> dict[str, Any]:
        """As an answer has it: only the sets that are not empty."""
        labels = defaultdict(list)
        for segment, label in self.labels:
            labels[label].append(segment)
        sets = {
            "cuts": list(self.cuts),
            "crossings": [list(pair) for pair in self.crossings],
            "roots": list(self.roots),
            "labels": dict(sorted(labels.items())),
        }
        return {name: ids for name, ids in sets.items() if ids}

    @property
    def fields(self) -> dict[str, Any]:
        return {"tips": list(self.tips), **self.markup}
