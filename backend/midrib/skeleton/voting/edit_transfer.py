"""Makes a voter's edits again on a traced axis, whose suggestion says all that its tracing says."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import product
from typing import TypeVar

from midrib.skeleton.axis.tree import AxisTree, node_components
from midrib.skeleton.choice import Choice, SegmentPair, sorted_pairs
from midrib.skeleton.voting.traced_matching import AxisMatch

_Id = TypeVar("_Id", bound=int | SegmentPair)


class EditTransfer:
    """`choice` is the new suggestion with the edits, and `is_whole` whether each could be made."""

    def __init__(
        self, tree: AxisTree, match: AxisMatch, vote: Choice, before: Choice, suggestion: Choice
    ) -> None:
        self._tree, self._match, self.is_whole = tree, match, True
        wanted_tips = self._edited(vote.tips, before.tips, suggestion.tips, self._tip)
        tips = tree.top_up(wanted_tips, suggestion.tips)
        wanted_cuts = self._edited(vote.cuts, before.cuts, suggestion.cuts, self._pieces)
        cuts = tuple(sorted(set(wanted_cuts).intersection(tree.loop_segments)))
        self.is_whole &= (tips, cuts) == (wanted_tips, wanted_cuts)
        pairs = vote.continuations, before.continuations, suggestion.continuations
        self.choice = Choice(
            tips,
            cuts,
            self._edited(vote.crossings, before.crossings, suggestion.crossings, self._pair),
            self._roots(vote, before, suggestion, set(tips)),
            self._labels(dict(vote.labels), dict(before.labels), dict(suggestion.labels)),
            self._edited(*pairs, self._pair),
            self._edited(vote.breaks, before.breaks, suggestion.breaks, self._node),
        )

    def _edited(
        self,
        voted: Iterable[_Id],
        before: Iterable[_Id],
        suggested: Iterable[_Id],
        mapped: Callable[[_Id], Collection[_Id]],
    ) -> tuple[_Id, ...]:
        added = [mapped(each) for each in {*voted} - {*before}]
        removed = [mapped(each) for each in {*before} - {*voted}]
        self.is_whole &= all(added + removed)
        return tuple(sorted({*suggested}.difference(*removed).union(*added)))

    def _node(self, node: int) -> list[int]:
        return [self._match.nodes[node]] if node in self._match.nodes else []

    def _tip(self, tip: int) -> list[int]:
        return [node for node in self._node(tip) if node < self._tree.axis.tip_count]

    def _pieces(self, segment: int) -> set[int]:
        return self._match.pieces.get(segment, set())

    def _pair(self, pair: SegmentPair) -> list[SegmentPair]:
        """The pieces of two segments that meet. On a relinked tracing, they need not have met."""
        ends = self._tree.axis.ends
        pairs = [(a, b) for a, b in product(*map(self._pieces, pair)) if a != b]
        meeting = [(a, b) for a, b in pairs if {*ends[a].tolist()} & {*ends[b].tolist()}]
        is_plain = self._match.is_exact and len(pairs) == 1
        return sorted(sorted_pairs(pairs if is_plain else meeting))

    def _roots(
        self, vote: Choice, before: Choice, suggestion: Choice, tips: set[int]
    ) -> tuple[int, ...]:
        """A root that the voter set takes the place of the one that is suggested for its part."""
        set_roots = [self._node(root) for root in {*vote.roots} - {*before.roots}]
        roots = {root for found in set_roots for root in found}
        taken = {root for old in {*before.roots} - {*vote.roots} for root in self._node(old)}
        left_alone = {root for old in {*before.roots} & {*vote.roots} for root in self._node(old)}
        parts = node_components(self._tree.axis)
        rooted = {parts[root] for root in roots}
        suggested = {*suggestion.roots} - taken
        roots |= {root for root in suggested if root in left_alone or parts[root] not in rooted}
        kept = {root for root in roots if root in tips or root >= self._tree.axis.tip_count}
        self.is_whole &= all(set_roots) and kept == roots
        return tuple(sorted(kept))

    def _labels(
        self, voted: dict[int, str], before: dict[int, str], labels: dict[int, str]
    ) -> tuple[tuple[int, str], ...]:
        said = defaultdict[int, set[str | None]](set)  # several segments may have become one
        for segment, pieces in self._match.pieces.items():
            for piece in pieces:
                said[piece].add(voted.get(segment))
        for segment in sorted(voted.keys() | before.keys()):
            if voted.get(segment) != before.get(segment):
                pieces = self._pieces(segment)
                self.is_whole &= bool(pieces) and all(len(said[piece]) == 1 for piece in pieces)
                labels |= dict.fromkeys(pieces, voted.get(segment, ""))
        return tuple(sorted((segment, label) for segment, label in labels.items() if label))
