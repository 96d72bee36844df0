"""Chooses what is shown with a suggestion: its ghosts, and whether it needs the full editor.

A ghost is a tip that the suggestion was least sure to leave out. `benchmarks.ghosts` measures the
constants.
"""

from collections.abc import Collection, Iterable

from midrib.formats.stored.standard import Standard, TargetProfile
from midrib.server.store.tables import Guidance

MOST_GHOSTS = 4
# Of the shape's diagonal. In a tile of 200 px, a shorter branch is under about 6 px long.
_SHORTEST_BRANCH = 0.025
_MOST_TIPS_IN_A_TILE = 16


def guide(
    profile: TargetProfile, suggested: Collection[int], standard: Standard | None
) -> Guidance:
    """`standard` is the one that chose the suggested tips, if any did."""
    kept, shortest = set(suggested), _SHORTEST_BRANCH * profile.diagonal
    left_out = [
        rank
        for rank, tip in enumerate(profile.tips)
        if tip not in kept and profile.lengths[rank] >= shortest
    ]
    if standard and standard.tip_model:
        left_out.sort(key=standard.tip_model.scores(profile).__getitem__, reverse=True)
    ghosts = sorted(profile.tips[rank] for rank in left_out[:MOST_GHOSTS])
    return {"ghosts": ghosts, "needs_editor": len(kept) > _MOST_TIPS_IN_A_TILE}


def ghosts_beside(shown: Collection[int], suggested: Iterable[int], ghosts: list[int]) -> list[int]:
    """The ghosts of a skeleton that is shown in place of the suggestion.

    The suggested tips that it lacks come before the suggestion's own ghosts. The result is sorted,
    so that it does not give an attention check away.
    """
    return sorted([tip for tip in (*suggested, *ghosts) if tip not in shown][:MOST_GHOSTS])
