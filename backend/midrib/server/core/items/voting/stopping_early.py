"""How many more votes a target is sure to need, if those that can change nothing are left out."""

from collections import Counter
from collections.abc import Sequence

from midrib.choices import Integration
from midrib.server.core.items.voting.ballots import INCOMPLETE, SHAPE, UNUSABLE


def is_majority(count: int, total: int) -> bool:
    return 2 * count > total


def fewest_votes_to_settle(ballots: Sequence[str], total: int, rule: Integration) -> int:
    """It is 0 if the votes so far give the decision that `total` votes would, whatever the rest.

    Otherwise it is the number that would be enough if they all went the same way.
    """
    counts = Counter(ballots)
    unusable, to_come = counts.pop(UNUSABLE, 0), max(total - len(ballots), 0)
    leader = max(
        (each for each in counts if each[0] != INCOMPLETE), key=counts.__getitem__, default=""
    )
    lead = counts.pop(leader, 0)
    # Markup, and each tip under the rule `majority`, need more than half of the skeletons.
    most_hints_win = rule == "paper" and leader.startswith(SHAPE)
    rivals = max(counts.values(), default=0) if most_hints_win else counts.total()
    for more in range(to_come):
        rest = to_come - more
        is_dropped = is_majority(unusable + more, total)
        can_be_dropped = is_majority(unusable + rest, total)
        if is_dropped or (lead + more > rivals + rest and not can_be_dropped):
            return more
    return to_come
