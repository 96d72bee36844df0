"""Maps the ids of an old axis to those of a repaired shape's axis, to transfer votes to it."""

from collections.abc import Hashable, Iterable
from operator import le
from typing import NamedTuple

import numpy as np

from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.tree import AxisTree, node_components
from midrib.skeleton.choice import Choice, Ids, SegmentPair, sorted_pairs
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.graph import Graph
from midrib.skeleton.network.tree_faults import tree_faults
from midrib.skeleton.pruned_skeleton import kept_segments
from midrib.skeleton.voting.edit_transfer import EditTransfer
from midrib.skeleton.voting.traced_matching import match_traced

_Pairs = tuple[SegmentPair, ...]


class TransferredVote(NamedTuple):
    choice: Choice
    is_whole: bool  # whether each of the voter's edits could be transferred


class AxisMapping:
    """A voter's edits are the differences between their vote and the old suggestion."""

    def __init__(self, old: Axis, new: Axis) -> None:
        self._old, self._new = old, new
        self._mapping = _TracedMapping(old, new) if new.lines else _PixelMapping(old, new)

    def transfer_vote(
        self, vote: Choice, old_suggestion: Choice, suggestion: Choice
    ) -> TransferredVote:
        """A vote on a tree is not whole if it gains a loop or a loose part, which nobody chose."""
        choice, is_whole = self._mapping.transfer_vote(vote, old_suggestion, suggestion)
        if not kept_segments(self._new, choice.tips, choice.cuts, choice.roots).any():
            return TransferredVote(suggestion, is_whole=False)
        is_tree = bool(suggestion.roots)
        if is_whole and is_tree and any(faults := _count_faults(self._new, choice)):
            is_whole = all(map(le, faults, _count_faults(self._old, vote)))
        return TransferredVote(choice, is_whole)


def _count_faults(axis: Axis, choice: Choice) -> tuple[int, int]:
    faults = tree_faults(Graph(CrossingRouter(axis), choice))
    return len(faults.loops), len(faults.loose_parts)


class _TracedMapping:
    def __init__(self, old: Axis, new: Axis) -> None:
        self._tree, self._match = AxisTree(new), match_traced(old, new)

    def transfer_vote(
        self, vote: Choice, old_suggestion: Choice, suggestion: Choice
    ) -> TransferredVote:
        transfer = EditTransfer(self._tree, self._match, vote, old_suggestion, suggestion)
        return TransferredVote(transfer.choice, transfer.is_whole)


class _PixelMapping:
    """A node maps to the node at the same pixel, and a segment to the one with the same pixels."""

    def __init__(self, old: Axis, new: Axis) -> None:
        self._tree = AxisTree(new)
        self._tips = _match_ids(_tip_pixels(old), _tip_pixels(new))
        self._nodes = self._tips | {
            old.tip_count + before: new.tip_count + after
            for before, after in _match_ids(_inner_pixels(old), _inner_pixels(new)).items()
        }
        self._segments = _match_ids(_segment_pixels(old), _segment_pixels(new))

    def transfer_vote(
        self, vote: Choice, old_suggestion: Choice, suggestion: Choice
    ) -> TransferredVote:
        """Keeps the vote where the axis is unchanged, and takes the new suggestion elsewhere."""
        sets = zip(vote, old_suggestion, strict=True)
        departures = Choice._make(tuple({*ids} ^ {*suggested}) for ids, suggested in sets)
        is_whole = sum(map(len, self._mapped(departures))) == sum(map(len, departures))

        kept, tree = self._mapped(vote), self._tree
        old_tips, old_segments = set(self._tips.values()), set(self._segments.values())
        tips = tree.top_up({*kept.tips} | ({*suggestion.tips} - old_tips), suggestion.tips)
        removed = set(self._mapped(departures).tips) - set(kept.tips)
        tips = self._with_new_branches(tips, set(suggestion.tips) - removed)
        cuts = {*kept.cuts} | ({*suggestion.cuts} - old_segments)
        parts, is_tip = node_components(tree.axis), range(tree.axis.tip_count)
        rooted = {parts[root] for root in kept.roots}
        roots = {*kept.roots, *(root for root in suggestion.roots if parts[root] not in rooted)}
        changed = np.delete(tree.axis.ends, list(old_segments), axis=0)

        def with_new(pairs: Iterable[SegmentPair], suggested: Iterable[SegmentPair]) -> _Pairs:
            new = (pair for pair in suggested if not old_segments.issuperset(pair))
            return tuple(sorted({*pairs, *new}))

        choice = Choice(
            tips,
            tuple(sorted(cuts.intersection(tree.loop_segments))),  # a loop may have been opened
            with_new(kept.crossings, suggestion.crossings),
            tuple(sorted(root for root in roots if root in tips or root not in is_tip)),
            kept.labels,
            with_new(kept.continuations, suggestion.continuations),
            tuple(sorted({*kept.breaks, *{*suggestion.breaks}.intersection(changed.flat)})),
        )
        # A voter's cut is also lost if it no longer cuts a loop.
        is_cut = set(self._mapped(departures).cuts).intersection(kept.cuts) <= set(choice.cuts)
        return TransferredVote(choice, is_whole and is_cut)

    def _with_new_branches(self, tips: Ids, suggested: set[int]) -> Ids:
        """Adds each suggested tip that has a new way to it, such as the foot of a parted leg."""
        axis, old_segments = self._tree.axis, list(self._segments.values())
        is_known = kept_segments(axis, tips)
        is_known[old_segments] = True
        added = (
            tip
            for tip in suggested.difference(tips)
            if (kept_segments(axis, (*tips, tip)) & ~is_known).any()
        )
        return tuple(sorted({*tips, *added}))

    def _mapped(self, choice: Choice) -> Choice:
        tips, segments = self._tips, self._segments

        def mapped_pairs(pairs: Iterable[SegmentPair]) -> tuple[SegmentPair, ...]:
            kept = ((segments[a], segments[b]) for a, b in pairs if a in segments and b in segments)
            return tuple(sorted_pairs(kept))

        return Choice(
            tuple(tips[tip] for tip in choice.tips if tip in tips),
            tuple(segments[cut] for cut in choice.cuts if cut in segments),
            mapped_pairs(choice.crossings),
            tuple(self._nodes[root] for root in choice.roots if root in self._nodes),
            tuple(sorted((segments[s], label) for s, label in choice.labels if s in segments)),
            mapped_pairs(choice.continuations),
            tuple(self._nodes[node] for node in choice.breaks if node in self._nodes),
        )


def _match_ids(old: Iterable[Hashable], new: Iterable[Hashable]) -> dict[int, int]:
    new_ids = {key: index for index, key in enumerate(new)}
    return {index: new_ids[key] for index, key in enumerate(old) if key in new_ids}


def _tip_pixels(axis: Axis) -> Iterable[Hashable]:
    return map(axis.tip_point, range(axis.tip_count))


def _inner_pixels(axis: Axis) -> Iterable[Hashable]:
    return map(tuple, axis.nodes[axis.tip_count :, :2].tolist())


def _segment_pixels(axis: Axis) -> Iterable[Hashable]:
    runs = (axis.points[axis.span(segment)] for segment in range(len(axis.ends)))
    return (min(run.tobytes(), run[::-1].tobytes()) for run in runs)
