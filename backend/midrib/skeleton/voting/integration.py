"""Turns several people's skeletons of one target into one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from midrib.choices import Integration, Rule
from midrib.skeleton.arrays import Tips
from midrib.skeleton.axis.tree import AxisTree, node_components
from midrib.skeleton.choice import Choice, Ids
from midrib.skeleton.pruned_skeleton import Skeleton, kept_segments
from midrib.skeleton.voting.tree_repair import repair_tree

_VotedId = TypeVar("_VotedId", int, tuple[int, int], tuple[int, str])


@dataclass(frozen=True)
class Consensus:
    choice: Choice
    rule: Rule
    hints: int  # the votes for exactly these tips and cuts
    tree_faults: int = 0  # the loops and loose parts of what should be a tree


def integrate(
    tree: AxisTree, votes: Sequence[Choice], preferred: Tips, rule: Integration, suggestion: Choice
) -> Consensus:
    """Decides tips and cuts by `rule`, and all else by majority. The votes' order never matters.

    `preferred` is AutoSke's order of the tips. `suggestion` breaks ties in the markup.
    """
    drawn = [_tips_and_cuts(vote) for vote in votes]
    majority = _by_majority(tree, drawn, preferred) if rule == "majority" else None
    name: Rule
    choice, name = (majority, "majority") if majority else _by_paper(tree, drawn, preferred)
    return Consensus(_with_markup(tree, choice, votes, suggestion), name, _hints(choice, votes))


def as_tree(tree: AxisTree, consensus: Consensus, votes: Sequence[Choice]) -> Consensus:
    """Repairs the loops and loose parts of a consensus, as far as the votes allow."""
    choice, faults = repair_tree(tree.axis, consensus.choice, votes)
    rule = consensus.rule if choice == consensus.choice else "repaired"
    return Consensus(choice, rule, _hints(choice, votes), faults)


def reviewed(choice: Choice, votes: Sequence[Choice]) -> Consensus:
    return Consensus(choice, "review", _hints(choice, votes))


def merge(tree: AxisTree, votes: Sequence[Choice], preferred: Tips, suggestion: Choice) -> Choice:
    return _with_markup(tree, _merge(tree, votes, preferred), votes, suggestion)


def agreement(tree: AxisTree, first: Choice | None, second: Choice | None) -> float:
    """Returns the share of two skeletons' ids that match. A tip also matches its twin.

    None is a vote that the target is unusable, which agrees with no skeleton.
    """
    if first == second or first is None or second is None:
        return float(first == second)
    twins = tree.twins({*first.tips, *second.tips})
    theirs = set(second.tips)
    alike = [(tip, twin) for tip in first.tips for twin in {tip, *twins[tip]} & theirs]
    rows, columns = np.array(alike, np.int32).reshape(-1, 2).T
    table = csr_array(
        (np.ones(len(alike), np.int8), (rows, columns)), (tree.axis.tip_count + 1,) * 2
    )
    pairs = int(np.count_nonzero(maximum_bipartite_matching(table) >= 0))
    pairs += sum(len({*a} & {*b}) for a, b in zip(first[1:], second[1:], strict=True))
    return 2 * pairs / sum(map(len, (*first, *second)))


def _tips_and_cuts(choice: Choice) -> Choice:
    """Returns the part of a choice that affects the skeleton's pixels."""
    return Choice(choice.tips, choice.cuts)


def _hints(choice: Choice, votes: Sequence[Choice]) -> int:
    return list(map(_tips_and_cuts, votes)).count(_tips_and_cuts(choice))


def _by_paper(tree: AxisTree, votes: Sequence[Choice], preferred: Tips) -> tuple[Choice, Rule]:
    """Applies the SkeView paper's rule: the most frequent vote wins (it has the most "hints").

    In a tie, two votes are merged, and of more votes the one with the median error wins.
    """
    hints = Counter(votes)
    most = max(hints.values())
    leaders = [vote for vote, count in hints.items() if count == most]
    if len(leaders) == 1:
        return leaders[0], "hints"
    if len(votes) < 3:
        return _merge(tree, votes, preferred), "merged"

    skeletons = {vote: Skeleton(tree.axis, vote.tips, vote.cuts) for vote in leaders}
    errors = sorted(skeleton.reconstruction_error for skeleton in skeletons.values())
    median = errors[(len(errors) - 1) // 2]
    winner = min(
        (vote for vote in leaders if skeletons[vote].reconstruction_error == median),
        key=lambda vote: (np.count_nonzero(skeletons[vote].mask), vote),
    )
    return winner, "median"


def _by_majority(tree: AxisTree, choices: Sequence[Choice], preferred: Tips) -> Choice | None:
    """Keeps each tip and segment that over half of the voters kept, counting twins together.

    Returns None if that leaves too few for a skeleton.
    """
    votes = [choice.tips for choice in choices]
    candidates = _by_support(votes, preferred)
    twins, ballots = tree.twins(candidates), [set(vote) for vote in votes]
    kept = {tip for tip in candidates if 2 * sum(tip in ballot for ballot in ballots) > len(votes)}
    # A voter's tip supports only one limb, so it is removed once it has been counted.
    unspent = [ballot - kept for ballot in ballots]
    for tip in candidates:
        marks = [{tip} & remaining or twins[tip] & remaining for remaining in unspent]
        if 2 * sum(map(bool, marks)) > len(votes) and _can_join(tip, kept, twins, ballots):
            kept.add(tip)
            for remaining, mark in zip(unspent, marks, strict=True):
                remaining.difference_update(sorted(mark)[:1])
    cuts = [choice.cuts for choice in choices]
    found = Choice(
        tuple(sorted(kept)), _majority_of(cuts, tied=(segment for cut in cuts for segment in cut))
    )
    is_enough = tree.has_enough(kept) and kept_segments(tree.axis, found.tips, found.cuts).any()
    return found if is_enough else None


def _merge(tree: AxisTree, choices: Sequence[Choice], preferred: Tips) -> Choice:
    """Keeps all that anyone kept, but never two twins that no single voter kept together."""
    votes = [choice.tips for choice in choices]
    candidates = _by_support(votes, preferred)
    twins, ballots = tree.twins(candidates), [set(vote) for vote in votes]
    kept: set[int] = set()
    for tip in candidates:
        if _can_join(tip, kept, twins, ballots):
            kept.add(tip)
    # A component lost all but one tip to twins: complete it from a vote that holds that tip.
    for component in tree.components:
        if len(kept_tips := kept.intersection(component.tips)) < component.min_tips:
            kept.update(set(component.tips) & set(min(v for v in votes if kept_tips <= set(v))))
    cuts = set.intersection(*(set(choice.cuts) for choice in choices))
    return Choice(tuple(sorted(kept)), tuple(sorted(cuts)))


def _with_markup(
    tree: AxisTree, drawn: Choice, votes: Sequence[Choice], suggestion: Choice
) -> Choice:
    tips = set(drawn.tips)
    given_roots = [
        [root for root in vote.roots if root in tips or root >= tree.axis.tip_count]
        for vote in votes
    ]
    labels = [vote.labels for vote in votes]
    # Half are enough for a label, unless the other half gave another.
    given = {label for vote in labels for label in vote}
    rivals = Counter(segment for segment, _ in given)
    return drawn._replace(
        crossings=_majority_of([vote.crossings for vote in votes], suggestion.crossings),
        roots=_roots_by_majority(tree, given_roots, suggestion.roots),
        labels=_majority_of(labels, (label for label in given if rivals[label[0]] == 1)),
        continuations=_majority_of(
            [vote.continuations for vote in votes], suggestion.continuations
        ),
        breaks=_majority_of([vote.breaks for vote in votes], suggestion.breaks),
    )


def _roots_by_majority(tree: AxisTree, votes: Sequence[Sequence[int]], suggested: Ids) -> Ids:
    """A tree needs a root, so a component with no majority takes the one that most gave."""
    roots = set(_majority_of(votes, suggested))
    support = Counter(root for vote in votes for root in vote if root not in roots)
    if support:
        components = node_components(tree.axis)
        rooted = {components[root] for root in roots}
        for root in sorted(support, key=lambda root: (-support[root], root)):
            if components[root] not in rooted:
                rooted.add(components[root])
                roots.add(root)
    return tuple(sorted(roots))


def _majority_of(
    votes: Sequence[Iterable[_VotedId]], tied: Iterable[_VotedId]
) -> tuple[_VotedId, ...]:
    """Returns the ids in over half of the votes, and those of `tied` in exactly half."""
    support, tied = Counter(id_ for vote in votes for id_ in vote), set(tied)
    return tuple(sorted(id_ for id_ in support if 2 * support[id_] + (id_ in tied) > len(votes)))


def _can_join(
    tip: int, kept: set[int], twins: dict[int, set[int]], ballots: list[set[int]]
) -> bool:
    return all(any({tip, twin} <= ballot for ballot in ballots) for twin in twins[tip] & kept)


def _by_support(votes: Sequence[Tips], preferred: Tips) -> list[int]:
    support = Counter(tip for vote in votes for tip in vote)
    return sorted((tip for tip in preferred if tip in support), key=lambda tip: -support[tip])
