"""Derives the crossings that separate strands which overlap on the axis."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from midrib.skeleton.choice import SegmentPair
from midrib.skeleton.network.crossing_routes import CrossingRouter, DirectedSegment


def crossings_of(
    router: CrossingRouter, strands: Sequence[Sequence[DirectedSegment]]
) -> tuple[SegmentPair, ...]:
    """Gives each segment and node to one strand, and lets the other strands cross it.

    The owner is the strand that ends there, or else the first to pass, so list parents first.
    """

    def node_after(step: DirectedSegment) -> int:
        return router.ends[step[0]][1 - step[1]]

    segments: dict[int, int] = {}
    nodes: dict[int, int] = {}
    for part in (slice(-1, None), slice(None)):
        for index, steps in enumerate(strands):
            for step in steps[part]:
                segments.setdefault(step[0], index)
                nodes.setdefault(node_after(step), index)
    # Where two strands start or end together, both have to name that segment.
    doubled = {
        (segment, side ^ is_first)
        for index, steps in enumerate(strands)
        for is_first, (segment, side) in ((True, steps[0]), (False, steps[-1]))
        if segments[segment] != index
    }

    uses = Counter(segment for steps in strands for segment, _ in steps)
    pairs = set()
    for index, steps in enumerate(strands):
        named = [
            position for position, (segment, _) in enumerate(steps) if segments[segment] == index
        ]
        for before, after in pairwise(sorted({0, *named, len(steps) - 1})):
            (first, side), (last, _) = steps[before], steps[after]
            is_direct = after == before + 1 and nodes[node_after(steps[before])] == index
            # A dead end that other strands cross would be dropped, unless a crossing names it.
            is_direct &= after < len(steps) - 1 or uses[last] == 1
            if first != last and (not is_direct or doubled & {(first, 1 - side), steps[after]}):
                pairs.add((min(first, last), max(first, last)))
    return tuple(sorted(pairs))
