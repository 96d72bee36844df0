"""Simulated annotators. They keep a branch by its length, which is not AutoSke's rule."""

import math
from collections import Counter

_SLIPS = 0.15  # the share of answers with one tip wrong
_RICH_RUNG = 50


def answer_by_length(tree, pool, threshold, rng, *, shortest_first=False):
    """Prunes each end branch under `threshold` times the diagonal, judged to within about 10%.

    They go through the tips from the ladder's rich end, or else always take the shortest branch.
    """
    limit = threshold * math.hypot(*tree.axis.box[2:]) * rng.lognormvariate(0, 0.1)
    kept = list(pool[: max(_RICH_RUNG, sum(part.min_tips for part in tree.components))])
    judged, pruned = set(), []
    while waiting := [tip for tip in kept if tip not in judged]:
        lengths = _branch_lengths(tree, kept)
        tip = min(waiting, key=lengths.get) if shortest_first else waiting[-1]
        judged.add(tip)
        if lengths[tip] < limit and tree.has_enough(set(kept) - {tip}):
            kept.remove(tip)
            pruned.append(tip)
    if rng.random() < _SLIPS:
        slipped = set(kept) ^ {rng.choice(kept + pruned[-5:] or [None])} - {None}
        kept = slipped if tree.has_enough(slipped) else kept
    return sorted(kept)


def _branch_lengths(tree, tips):
    """Returns the length from each tip to where its path meets another tip's, or a loop."""
    paths = {}
    for tip in tips:
        node, paths[tip] = tip, []
        while node in tree.inward:
            segment, node = tree.inward[node]
            paths[tip].append(segment)
    users = Counter(segment for path in paths.values() for segment in path)
    steps = (tree.axis.offsets[1:] - tree.axis.offsets[:-1] - 1).tolist()
    return {tip: sum(steps[s] for s in path if users[s] == 1) for tip, path in paths.items()}
