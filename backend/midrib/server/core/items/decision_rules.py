"""Whether an item is decided, and from what: a pure function of its case."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from midrib.choices import Integration


@dataclass(frozen=True, slots=True)
class DecisionInputs:
    """All that the decision on one revision of an item depends on."""

    revision: int
    target_count: int
    votes: tuple[
        int, ...
    ]  # the submissions that count, in the order that their authors first voted
    # The dataset's settings:
    rule: Integration
    votes_needed: int
    extra_votes: int
    extra_votes_below: float
    # The managers' marks:
    review_id: int | None
    review_yields: bool
    is_decided_early: bool
    votes_asked: int
    votes_accepted: int = 1  # if it is decided early; older snapshots lack it


class DecisionKey(NamedTuple):
    """What a decision is made from. The same basis always gives the same decision."""

    revision: int
    decider: Integration | int  # a rule, or the id of a review
    votes: tuple[int, ...]

    @property
    def review_id(self) -> int | None:
        return self.decider if isinstance(self.decider, int) else None

    @property
    def text(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        return f"{self.revision}/{self.decider}/{votes_key(self.votes)}"


class Quorum(NamedTuple):
    votes_wanted: int
    decision_key: DecisionKey | None  # None while there is no decision


def votes_key(votes: Iterable[int]) -> str:
    return ",".join(map(str, sorted(votes)))


def votes_to_compare(case: DecisionInputs) -> tuple[int, ...] | None:
    """The first votes, if the ruling depends on how well they agree.

    Extra votes are left out, so that asking for them is not taken back as they come in.
    """
    has_accepted_votes = case.is_decided_early and len(case.votes) >= case.votes_accepted
    if has_accepted_votes or case.votes_asked or review_decides(case) or case.votes_needed < 2:
        return None
    is_in_question = 0 <= len(case.votes) - case.votes_needed < case.extra_votes
    return case.votes[: case.votes_needed] if is_in_question else None


def quorum_of(case: DecisionInputs, first_agreement: float | None) -> Quorum:
    """`first_agreement` is that of `votes_to_compare`, and None if there are none."""
    by_votes = DecisionKey(case.revision, case.rule, tuple(sorted(case.votes)))
    if not case.target_count:
        return Quorum(0, by_votes)
    if case.review_id is not None and review_decides(case):
        wanted = _votes_in_full(case) if case.review_yields else case.votes_asked
        return Quorum(wanted, by_votes._replace(decider=case.review_id))
    if first_agreement is not None and first_agreement < case.extra_votes_below:
        return Quorum(case.votes_needed + case.extra_votes, None)
    # While only votes that a manager asked for are missing, those so far decide.
    return Quorum(_votes_in_full(case), by_votes if len(case.votes) >= _enough(case) else None)


def _enough(case: DecisionInputs) -> int:
    needed = case.votes_needed
    return min(case.votes_accepted, needed) if case.is_decided_early else needed


def _votes_in_full(case: DecisionInputs) -> int:
    return max(_enough(case), case.votes_asked)


def review_decides(case: DecisionInputs) -> bool:
    has_yielded = case.review_yields and len(case.votes) >= _votes_in_full(case)
    return case.review_id is not None and not has_yielded
