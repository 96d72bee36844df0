"""How far the people who voted on a release agree."""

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
_MOST_MATCHED = 2000  # items, evenly spread. Matching pixels is slow, and more would change little.


def measure_reliability(
    site: Site, decided: Sequence[DecidedItem], report: Callable[[int, int], None]
) -> Reliability:
    voted = [own for own in decided if own.decision_key.votes and own.item.case.target_count]
    stride = math.ceil(sum(len(own.decision_key.votes) > 1 for own in voted) / _MOST_MATCHED)
    ballots: list[TipVotes] = []
    pixels, votes_in_all, unchanged = np.zeros(2), 0, 0
    has_moved_tips, compared = False, count()
    for done, (votes, targets) in enumerate(_votes_of(site, voted)):
        report(done, len(voted))
        votes_in_all += len(votes)
        unchanged += sum(all(_is_as_opened(own, vote) for own in targets) for vote in votes)
        if len(votes) > 1:
            if next(compared) % stride == 0:
                pixels += _matched(targets, votes)
            has_moved_tips |= any(_moves_tips(own, votes[0]) for own in targets)
            ballots += (_ballots(done, own, votes) for own in targets)
    found = Reliability(
        unchanged_share=round(unchanged / votes_in_all, 4) if votes_in_all else None,
        human_f1=round(pixels[0] / pixels[1], 4) if pixels[1] else None,
    )
    if measured := krippendorff_alpha(ballots):
        alpha, interval = measured
        found.alpha = round(alpha, 4)
        found.alpha_interval = interval and (round(interval[0], 4), round(interval[1], 4))
    elif has_moved_tips:  # all in the very same way
        found.alpha = 1
    return found


def _votes_of(
    site: Site, decided: Sequence[DecidedItem]
) -> Iterator[tuple[Sequence[int], list[TargetVotes]]]:
    for start in range(0, len(decided), _PAGE):
        page = decided[start : start + _PAGE]
        with site.read() as db:
            evidence = read_item_votes(db, site.storage, {own.id: own.case for own, _ in page})
        yield from ((basis.votes, evidence.pop(item.id).targets) for item, basis in page)


def _is_as_opened(own: TargetVotes, vote: int) -> bool:
    return own.choices[vote] == own.target.with_suggested_markup(
        sorted(own.target.suggestion or ())
    )


def _moves_tips(own: TargetVotes, vote: int) -> bool:
    return set(own.choices[vote].tips) != set(own.target.suggestion or ())


def _ballots(item: int, own: TargetVotes, votes: Sequence[int]) -> TipVotes:
    opening, tips = (
        set(own.target.suggestion or ()),
        [set(own.choices[vote].tips) for vote in votes],
    )
    ladder = list(dict.fromkeys([*own.preferred, *range(own.axis.tip_count)]))
    return TipVotes.of(item, ladder, opening, tips)


def _matched(targets: Sequence[TargetVotes], votes: Sequence[int]) -> Floats:
    """The pixels of two votes that match each other, and all of them: the mean over its pairs."""

    def drawn(vote: int) -> Mask:
        choices = ((own.axis, own.choices[vote]) for own in targets)
        masks = (Skeleton(axis, choice.tips, choice.cuts).mask for axis, choice in choices)
        return thin(reduce(np.logical_or, masks))

    counts = [
        (
            2 * match_pixels(one, other, ScoringProtocol().tolerance)[0].sum(),
            one.sum() + other.sum(),
        )
        for one, other in combinations(map(drawn, votes), 2)
    ]
    mean: Floats = np.mean(counts, axis=0)
    return mean
