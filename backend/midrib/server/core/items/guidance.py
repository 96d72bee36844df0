"""Chooses what is shown with a suggestion: its ghosts, and whether it needs the full editor.

A ghost is a tip that the suggestion was least sure to leave out. `benchmarks.ghosts` measures the
constants.
"""

import math
from collections.abc import Collection, Iterable
from heapq import nlargest

from midrib.formats.stored.standard import Standard, TargetProfile
from midrib.server.store.tables import Guidance

MOST_GHOSTS = 4
# A branch is a speck under this share of the shape's diagonal, which is about 5 px in a tile of
# 200 px, or under this many of the picture's pixels.
_SPECK_SHARE, _SPECK_PIXELS = 0.02, 2
_LIMB_SHARE = 0.1

# Beyond any of these limits, a tile's clicks would seldom be enough.
_MOST_TIPS = 32
_MOST_SPECKS = 4  # among the suggested tips
_MOST_LIMBS_LEFT_OUT = 8  # by the default, which knows nothing of what people want
_MOST_EXPECTED_EDITS = 8  # by a tip model's own probabilities


def guide(
    profile: TargetProfile, suggested: Collection[int], standard: Standard | None
) -> Guidance:
    """`standard` is the one that chose the suggested tips, if any did."""
    kept, lengths = set(suggested), profile.lengths
    shortest = max(_SPECK_SHARE * profile.diagonal, _SPECK_PIXELS)
    ranks = [rank for rank, tip in enumerate(profile.tips) if tip not in kept]
    if standard and standard.tip_model:
        scores = standard.tip_model.scores(profile)
        is_unsure = sum(map(_chance_of_an_edit, scores)) > _MOST_EXPECTED_EDITS
    else:
        # The ladder's own order puts blunt corners before thin limbs, which people miss more.
        scores = [(area + 1) * size**2 for area, size in zip(profile.areas, lengths, strict=True)]
        limbs = sum(lengths[rank] > _LIMB_SHARE * profile.diagonal for rank in ranks)
        is_unsure = standard is None and limbs > _MOST_LIMBS_LEFT_OUT
    clickable = (rank for rank in ranks if lengths[rank] >= shortest)
    ghosts = nlargest(MOST_GHOSTS, clickable, key=scores.__getitem__)
    specks = sum(
        tip in kept and length < _SPECK_SHARE * profile.diagonal
        for tip, length in zip(profile.tips, lengths, strict=True)
    )
    return {
        "ghosts": sorted(profile.tips[rank] for rank in ghosts),
        "needs_editor": is_unsure or len(kept) > _MOST_TIPS or specks > _MOST_SPECKS,
    }


def ghosts_beside(shown: Collection[int], suggested: Iterable[int], ghosts: list[int]) -> list[int]:
    """The ghosts of a skeleton that is shown in place of the suggestion.

    The suggested tips that it lacks come before the suggestion's own ghosts. The result is sorted,
    so that it does not give an attention check away.
    """
    return sorted([tip for tip in (*suggested, *ghosts) if tip not in shown][:MOST_GHOSTS])


def _chance_of_an_edit(log_odds: float) -> float:
    odds = math.exp(-abs(log_odds))
    return odds / (1 + odds)
