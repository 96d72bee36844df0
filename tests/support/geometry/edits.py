"""A reference implementation of the editor's edits. The shared vectors compare the two.

Each takes tips and returns tips, sorted, that meet the five rules.
"""

from collections.abc import Iterable

import numpy as np

from midrib.errors import InputError
from midrib.skeleton.arrays import Mask, Tips
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.kernels.pruning import strip_tips


def with_tip(tree: AxisTree, tips: Tips, tip: int) -> Tips:
    return _checked(tree, {*tips, tip})


def keeping_only(tree: AxisTree, wanted: Iterable[int], preferred: Iterable[int]) -> Tips:
    """No component can vanish, so one that is left too few takes the first of `preferred`."""
    return tree.top_up(_known(tree, wanted), preferred)


def without_branch(tree: AxisTree, tips: Tips, segment: int) -> Tips:
    """Remove the branch that `segment` is part of. An inner one takes its smaller side along."""
    axis = tree.axis
    is_kept = np.isin(np.arange(axis.tip_count), tips)
    kept = strip_tips(axis.ends, len(axis.nodes), is_kept) < 0
    if not kept[segment]:
        raise InputError("That segment is not part of the skeleton.")
    sides = [_side(tree, kept, segment, node) for node in axis.ends[segment].tolist()]
    prunable = [(len(going) > 1, length, going) for length, going in filter(None, sides)]
    if not prunable:
        raise InputError("That branch belongs to a loop, and loops follow the shape's holes.")
    return _checked(tree, set(tips).difference(min(prunable)[2]))


def _side(tree: AxisTree, kept: Mask, segment: int, node: int) -> tuple[int, list[int]] | None:
    """Past `node`: the length from the first fork on, and the tips. None if a loop is there."""
    links, length, has_forked = [(segment, node)], 0, False
    for entry_segment, reached in links:
        if tree.on_loop[reached]:
            return None
        span = tree.axis.span(entry_segment)
        length += span.stop - span.start - 1 if has_forked else 0
        onward = [
            link for link in tree.incident[reached] if link[0] != entry_segment and kept[link[0]]
        ]
        has_forked |= len(onward) > 1
        links += onward
    return length, sorted(reached for _, reached in links if reached < tree.axis.tip_count)


def _known(tree: AxisTree, tips: Iterable[int]) -> Tips:
    known = tuple(sorted(set(tips)))
    if unknown := [tip for tip in known if not 0 <= tip < tree.axis.tip_count]:
        raise InputError(f"The axis has no tip {unknown[0]}.")
    return known


def _checked(tree: AxisTree, tips: Iterable[int]) -> Tips:
    known = _known(tree, tips)
    if not tree.has_enough(known):
        raise InputError("A component with no loop keeps at least two tips.")
    return known
