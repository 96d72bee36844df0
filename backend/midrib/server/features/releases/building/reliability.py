"""Measures how far the people who voted on a release agree."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations, count

import numpy as np

from midrib.evaluation.agreement.reliability import TipVotes, krippendorff_alpha
from midrib.evaluation.detection.pixel_matching import match_pixels
from midrib.evaluation.detection.scoring import ScoringProtocol
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.release.card import Reliability
from midrib.server.core.items.geometry.decide_targets import TargetVotes, read_item_votes
from midrib.server.core.snapshots.decisions import DecidedItem
from midrib.server.site import Site
from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.pruned_skeleton import Skeleton

_PAGE = 100
_MAX_MATCHED = 2000  # items, evenly spread; matching is slow, and more would change little


def measure_reliability(
    site: Site, decided: Sequence[DecidedItem], report: Callable[[int, int], None]
) -> Reliability:
    voted = [each for each in decided if each.decision_key.votes and each.item.case.target_count]
    stride = math.ceil(sum(len(each.decision_key.votes) > 1 for each in voted) / _MAX_MATCHED)
    ballots: list[TipVotes] = []
    pixels, votes_in_all, unchanged = np.zeros(2), 0, 0
    has_moved_tips, compared = False, count()
    for done, (votes, targets) in enumerate(_votes_of(site, voted)):
        report(done, len(voted))
        votes_in_all += len(votes)
        unchanged += sum(all(_is_unchanged(target, vote) for target in targets) for vote in votes)
        if len(votes) > 1:
            if next(compared) % stride == 0:
                pixels += _matching_pixels(targets, votes)
            has_moved_tips |= any(_moves_tips(target, votes[0]) for target in targets)
            ballots += (_ballots(done, target, votes) for target in targets)
    reliability = Reliability(
        unchanged_share=round(unchanged / votes_in_all, 4) if votes_in_all else None,
        human_f1=round(pixels[0] / pixels[1], 4) if pixels[1] else None,
    )
    if measured := krippendorff_alpha(ballots):
        alpha, interval = measured
        reliability.alpha = round(alpha, 4)
        reliability.alpha_interval = interval and (round(interval[0], 4), round(interval[1], 4))
    elif has_moved_tips:  # everyone changed the tips in exactly the same way
        reliability.alpha = 1
    return reliability


def _votes_of(
    site: Site, decided: Sequence[DecidedItem]
) -> Iterator[tuple[Sequence[int], list[TargetVotes]]]:
    for start in range(0, len(decided), _PAGE):
        page = decided[start : start + _PAGE]
        with site.read() as db:
            item_votes = read_item_votes(db, site.storage, {item.id: item.case for item, _ in page})
        yield from (
            (decision_key.votes, item_votes.pop(item.id).targets) for item, decision_key in page
        )


def _is_unchanged(voted: TargetVotes, vote: int) -> bool:
    return voted.choices[vote] == voted.target.with_suggested_markup(
        sorted(voted.target.suggestion or ())
    )


def _moves_tips(voted: TargetVotes, vote: int) -> bool:
    return set(voted.choices[vote].tips) != set(voted.target.suggestion or ())


def _ballots(item: int, voted: TargetVotes, votes: Sequence[int]) -> TipVotes:
    suggestion, tips = (
        set(voted.target.suggestion or ()),
        [set(voted.choices[vote].tips) for vote in votes],
    )
    ladder = list(dict.fromkeys([*voted.preferred, *range(voted.axis.tip_count)]))
    return TipVotes.of(item, ladder, suggestion, tips)


def _matching_pixels(targets: Sequence[TargetVotes], votes: Sequence[int]) -> Floats:
    """Return the matching pixels of two votes and all their pixels, as means over all pairs."""

    def draw(vote: int) -> Mask:
        choices = ((target.axis, target.choices[vote]) for target in targets)
        masks = (Skeleton(axis, choice.tips, choice.cuts).mask for axis, choice in choices)
        return thin(reduce(np.logical_or, masks))

    counts = [
        (
            2 * match_pixels(one, other, ScoringProtocol().tolerance)[0].sum(),
            one.sum() + other.sum(),
        )
        for one, other in combinations(map(draw, votes), 2)
    ]
    mean: Floats = np.mean(counts, axis=0)
    return mean
