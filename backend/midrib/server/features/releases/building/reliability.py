"""Measures how far the people who voted on a release agree."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations, count
from statistics import fmean
from typing import NamedTuple

import numpy as np

from midrib.evaluation.agreement.reliability import TipVotes, krippendorff_alpha
from midrib.evaluation.detection.pixel_matching import match_pixels
from midrib.evaluation.detection.scoring import ScoringProtocol
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.release.card import Reliability
from midrib.server.core.items.geometry.decide_targets import TargetVotes
from midrib.server.core.items.voting.decision_rules import votes_always_asked
from midrib.server.core.snapshots.decisions import DecidedItem
from midrib.server.features.releases.building.votes import read_votes
from midrib.server.site import Site
from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.choice import Choice
from midrib.skeleton.pruned_skeleton import Skeleton

_MAX_MATCHED = 2000  # items, evenly spread; matching is slow, and more would change little


class _Drawn(NamedTuple):
    voted: TargetVotes
    skeletons: dict[int, Choice]  # by submission


def measure_reliability(
    site: Site, decided: Sequence[DecidedItem], report: Callable[[int, int], None]
) -> Reliability:
    voted = [each for each in decided if each.decision_key.votes and each.item.case.target_count]
    stride = math.ceil(sum(len(each.decision_key.votes) > 1 for each in voted) / _MAX_MATCHED)
    tip_votes: list[TipVotes] = []
    agreements: list[float] = []
    pixels, votes_in_all, unchanged = np.zeros(2), 0, 0
    has_moved_tips, compared = False, count()
    for done, targets in enumerate(_votes_of(site, voted)):
        report(done, len(voted))
        answers = {vote for _, votes in targets for vote in votes}
        votes_in_all += len(answers)
        changed = {vote for each, votes in targets for vote in votes if _is_changed(each, vote)}
        unchanged += len(answers - changed)
        among = (target.agreement_among(votes) for target, votes in targets)
        agreements += (agreement for agreement in among if agreement is not None)
        drawn = [
            _Drawn(target, {vote: choice for vote in votes if (choice := target.choices[vote])})
            for target, votes in targets
        ]
        if rated := [each for each in drawn if len(each.skeletons) > 1]:
            if next(compared) % stride == 0:
                pixels += _matching_pixels(rated)
            has_moved_tips |= any(map(_moves_tips, rated))
            tip_votes += (_tip_votes(done, each) for each in rated)
    reliability = Reliability(
        agreement=round(fmean(agreements), 4) if agreements else None,
        unchanged_share=round(unchanged / votes_in_all, 4) if votes_in_all else None,
        human_f1=round(pixels[0] / pixels[1], 4) if pixels[1] else None,
    )
    if measured := krippendorff_alpha(tip_votes):
        alpha, interval = measured
        reliability.alpha = round(alpha, 4)
        reliability.alpha_interval = interval and (round(interval[0], 4), round(interval[1], 4))
    elif has_moved_tips:  # everyone changed the tips in exactly the same way
        reliability.alpha = 1
    return reliability


def _votes_of(
    site: Site, decided: Sequence[DecidedItem]
) -> Iterator[list[tuple[TargetVotes, Sequence[int]]]]:
    """Yield for each item the targets that have a GT, each with the votes that are measured."""
    for each, votes in read_votes(site, decided):
        unusable = each.unusable
        yield [
            (target, sorted(votes_always_asked(each.item.case, position)))
            for position, target in enumerate(votes.targets)
            if position not in unusable
        ]


def _is_changed(voted: TargetVotes, vote: int) -> bool:
    return voted.choices[vote] != voted.target.with_suggested_markup(
        sorted(voted.target.suggestion or ())
    )


def _moves_tips(drawn: _Drawn) -> bool:
    first = next(iter(drawn.skeletons.values()))
    return set(first.tips) != set(drawn.voted.target.suggestion or ())


def _tip_votes(item: int, drawn: _Drawn) -> TipVotes:
    voted, tips = drawn.voted, [set(choice.tips) for choice in drawn.skeletons.values()]
    ladder = list(dict.fromkeys([*voted.preferred, *range(voted.axis.tip_count)]))
    return TipVotes.of(item, ladder, set(voted.target.suggestion or ()), tips)


def _matching_pixels(targets: Sequence[_Drawn]) -> Floats:
    """Return the matching pixels of two votes and all their pixels, as means over all pairs.

    The targets that have the same voters are drawn into one picture.
    """
    by_voters = defaultdict(list)
    for target in targets:
        by_voters[tuple(target.skeletons)].append(target)

    def draw(group: Sequence[_Drawn], vote: int) -> Mask:
        choices = ((each.voted.axis, each.skeletons[vote]) for each in group)
        masks = (Skeleton.of(axis, choice).mask for axis, choice in choices)
        return thin(reduce(np.logical_or, masks))

    pixels = np.zeros(2)
    for votes, group in by_voters.items():
        counts = [
            (
                2 * match_pixels(one, other, ScoringProtocol().tolerance)[0].sum(),
                one.sum() + other.sum(),
            )
            for one, other in combinations([draw(group, vote) for vote in votes], 2)
        ]
        pixels += np.mean(counts, axis=0)
    return pixels
