"""When no further vote can change a decision, found by trying all that could follow."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement

UNUSABLE = "unusable"


def _winner(votes, rule):
    """The outcome that no geometry can change, or None."""
    skeletons = Counter(vote for vote in votes if vote != UNUSABLE)
    if 2 * skeletons.total() < len(votes):
        return UNUSABLE
    (leader, count), *others = skeletons.most_common()
    rivals = [count for _, count in others]
    return leader if count > (max(rivals, default=0) if rule == "paper" else sum(rivals)) else None


def _continuations(votes, count):
    possible = {*votes, UNUSABLE, f"skeleton {len(votes)}, which is new"}
    return (votes + rest for rest in combinations_with_replacement(possible, count))


@cache
def _is_settled(votes, total, rule):
    winners = {_winner(full, rule) for full in _continuations(votes, max(total - len(votes), 0))}
    return len(votes) >= total or (len(winners) == 1 and None not in winners)


def votes_to_settle(votes, total, rule):
    """It tries every way in which the voting could go on."""
    return next(
        count
        for count in range(total + 1)
        if any(_is_settled(more, total, rule) for more in _continuations(tuple(votes), count))
    )
