"""Shares out the votes that an item's targets lack among the people who hold its slots.

Each target has a slot for each vote that it lacks, and a person is asked for the targets of which
they hold one. This is a pure function.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from midrib.server.core.items.voting.ballots import ABSTAINED, DECLINED


class Request(NamedTuple):
    """The columns of a prune task that say what it asks for."""

    unasked: list[int] | None  # the positions of the targets that need no vote from this person
    is_asked_again: bool  # they have answered, and a target that they abstained on wants a vote


class Turn(NamedTuple):
    task_id: int
    ballots: tuple[str, ...]  # none until it is answered
    can_be_corrected: bool
    stored: Request


class Allotment(NamedTuple):
    has_free_slot: bool
    requests: dict[int, Request]  # by the task's id


def allot(missing: Sequence[int], turns: Sequence[Turn], holders: Collection[int]) -> Allotment:
    """The earlier task of two is served first. `holders` has the ids of those that hold a slot."""
    free, requests = list(missing), {}
    for turn in sorted(turn for turn in turns if turn.task_id in holders):
        ballots = turn.ballots or [ABSTAINED] * len(missing)
        wanted = [
            at for at, ballot in enumerate(ballots) if ballot == ABSTAINED and missing[at] > 0
        ]
        # An item can have more holders than it has come to need, and their votes are welcome.
        asked = [at for at in wanted if free[at] > 0] or wanted
        for position in asked:
            free[position] -= 1
        unanswered = (at for at, ballot in enumerate(ballots) if ballot in (ABSTAINED, DECLINED))
        unasked = [at for at in unanswered if at not in asked] if asked or turn.ballots else []
        requests[turn.task_id] = Request(unasked or None, bool(turn.ballots and asked))
    for turn in turns:
        if turn.task_id not in holders:
            pairs = zip(turn.ballots, free, strict=False)
            can_help = any(ballot == ABSTAINED and count > 0 for ballot, count in pairs)
            requests[turn.task_id] = Request(
                turn.stored.unasked, can_help and turn.can_be_corrected
            )
    return Allotment(any(count > 0 for count in free), requests)
