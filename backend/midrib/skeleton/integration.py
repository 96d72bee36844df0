"""Turns several people's skeletons of one target into one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from midrib.choices import Rule
from midrib.skeleton.arrays import Tips
from midrib.skeleton.pixels import Skeleton
from midrib.skeleton.tree import Tree


@dataclass(frozen=True)
class Verdict:
    tips: Tips
    rule: Rule
    hints: int  # the votes for exactly these tips


def integrate_by_paper(tree: Tree, votes: Sequence[Tips], preferred: Tips) -> Verdict:
    """Most hints, then the median error; under three votes that differ, their merge.

    Each vote is sorted. `preferred` is AutoSke's order of the tips. The order of the votes never
    matters.
    """
    hints = Counter(votes)
    most = max(hints.values())
    leaders = [tips for tips, count in hints.items() if count == most]
    if len(leaders) == 1:
        return Verdict(leaders[0], "hints", most)
    if len(votes) < 3:
        merged = merge(tree, votes, preferred)
        return Verdict(merged, "merged", hints[merged])

    skeletons = {tips: Skeleton(tree.axis, tips) for tips in leaders}
    errors = sorted(skeleton.reconstruction_error for skeleton in skeletons.values())
    median = errors[(len(errors) - 1) // 2]
    winner = min(
        (tips for tips in leaders if skeletons[tips].reconstruction_error == median),
        key=lambda tips: (np.count_nonzero(skeletons[tips].mask), tips),
    )
    return Verdict(winner, "median", most)


def integrate_by_majority(tree: Tree, votes: Sequence[Tips], preferred: Tips) -> Verdict:
    """Each tip that over half kept, counting twins together; the paper's rule if too few."""
    candidates = _by_support(votes, preferred)
    twins, ballots = tree.twins(candidates), [set(vote) for vote in votes]
    kept = {tip for tip in candidates if 2 * sum(tip in ballot for ballot in ballots) > len(votes)}
    # A voter's tip speaks for one limb only, so it is spent once it has been counted.
    unspent = [ballot - kept for ballot in ballots]
    for tip in candidates:
        marks = [{tip} & own or twins[tip] & own for own in unspent]
        if 2 * sum(map(bool, marks)) > len(votes) and _can_join(tip, kept, twins, ballots):
            kept.add(tip)
            for own, mark in zip(unspent, marks, strict=True):
                own.difference_update(sorted(mark)[:1])
    if not tree.has_enough(kept):
        return integrate_by_paper(tree, votes, preferred)
    tips = tuple(sorted(kept))
    return Verdict(tips, "majority", votes.count(tips))


def agreement(tree: Tree, first: Tips, second: Tips) -> float:
    """The share of two skeletons' tips that pair off, as equals or as twins."""
    if first == second or not (first and second):
        return float(first == second)
    twins = tree.twins({*first, *second})
    alike = np.array([np.isin(second, [tip, *twins[tip]]) for tip in first])
    pairs = int(alike[linear_sum_assignment(alike, maximize=True)].sum())
    return 2 * pairs / (len(first) + len(second))


def merge(tree: Tree, votes: Sequence[Tips], preferred: Tips) -> Tips:
    """The union of the votes, but never two twins that no one voter kept together."""
    candidates = _by_support(votes, preferred)
    twins, ballots = tree.twins(candidates), [set(vote) for vote in votes]
    kept: set[int] = set()
    for tip in candidates:
        if _can_join(tip, kept, twins, ballots):
            kept.add(tip)
    if tree.has_enough(kept):
        return tuple(sorted(kept))
    # A component lost all but one tip to twins: complete it from a vote that holds that tip.
    for component in tree.components:
        if len(own := kept.intersection(component.tips)) < component.fewest:
            kept.update(set(component.tips) & set(min(v for v in votes if own <= set(v))))
    return tuple(sorted(kept))


def _can_join(
    tip: int, kept: set[int], twins: dict[int, set[int]], ballots: list[set[int]]
) -> bool:
    return all(any({tip, twin} <= ballot for ballot in ballots) for twin in twins[tip] & kept)


def _by_support(votes: Sequence[Tips], preferred: Tips) -> list[int]:
    support = Counter(tip for vote in votes for tip in vote)
    return sorted((tip for tip in preferred if tip in support), key=lambda tip: -support[tip])
