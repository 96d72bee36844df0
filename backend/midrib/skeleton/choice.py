"""A skeleton as sets of ids on an axis. This needs no kernels, so the web process can import it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Ids = tuple[int, ...]
SegmentPair = tuple[int, int]


class Choice(NamedTuple):
    """Each set is sorted. All sets but the tips are called markup, and only networks have any."""

    tips: Ids
    cuts: Ids = ()  # segments
    crossings: tuple[SegmentPair, ...] = ()  # of segments, the lower first
    roots: Ids = ()  # nodes; one that is a tip is among `tips`
    labels: tuple[tuple[int, str], ...] = ()  # segments, each with its label
    continuations: tuple[SegmentPair, ...] = ()  # a strand runs from one into the other
    breaks: Ids = ()  # nodes at which no strand continues, but for the continuations

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> "Choice":
        """Reads the choice from one target of an answer."""
        labels = fields.get("labels", {}).items()
        return cls(
            tuple(fields["tips"]),
            tuple(fields.get("cuts", ())),
            tuple((first, second) for first, second in fields.get("crossings", ())),
            tuple(fields.get("roots", ())),
            tuple(sorted((segment, label) for label, segments in labels for segment in segments)),
            tuple((first, second) for first, second in fields.get("continuations", ())),
            tuple(fields.get("breaks", ())),
        )

    @property
    def markup(self) -> dict[str, Any]:
        """The markup in the form that an answer has. Empty sets are left out."""
        labels = defaultdict(list)
        for segment, label in self.labels:
            labels[label].append(segment)
        sets = {
            "cuts": list(self.cuts),
            "crossings": [list(pair) for pair in self.crossings],
            "roots": list(self.roots),
            "labels": dict(sorted(labels.items())),
            "continuations": [list(pair) for pair in self.continuations],
            "breaks": list(self.breaks),
        }
        return {name: ids for name, ids in sets.items() if ids}

    @property
    def fields(self) -> dict[str, Any]:
        return {"tips": list(self.tips), **self.markup}

    def within(self, node_count: int) -> "Choice":
        """Without the roots and breaks that name a node which the axis does not have."""
        return self._replace(
            roots=tuple(node for node in self.roots if node < node_count),
            breaks=tuple(node for node in self.breaks if node < node_count),
        )

    def edits_from(self, other: "Choice") -> int:
        """The ids that only one of the two has. A segment whose label differs counts once."""
        relabelled = {segment for segment, _ in {*self.labels} ^ {*other.labels}}
        sets = zip(self._replace(labels=()), other._replace(labels=()), strict=True)
        return len(relabelled) + sum(len({*mine} ^ {*theirs}) for mine, theirs in sets)


def sorted_pairs(pairs: Iterable[SegmentPair]) -> list[SegmentPair]:
    """Each pair once, with its lower segment first."""
    return sorted({(min(pair), max(pair)) for pair in pairs})


def choice_in(fields: Mapping[str, Any]) -> Choice | None:
    """Reads one target of an answer. None says that the target is unusable."""
    return None if fields.get("unusable") else Choice.read(fields)


def fields_of(choice: Choice | None) -> dict[str, Any]:
    """The inverse of `choice_in`."""
    return {"tips": [], "unusable": True} if choice is None else choice.fields
