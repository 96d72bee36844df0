"""Whether an item is decided, and from which votes or review. These are pure functions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from midrib.choices import Integration


@dataclass(frozen=True, slots=True)
class DecisionInputs:
    """All that the decision on one revision of an item depends on.

    Snapshots store it, so its fields keep their names.
    """

    revision: int
    target_count: int
    # The submissions that count, in the order in which their authors first voted.
    votes: tuple[int, ...]
    # The dataset's settings:
    rule: Integration
    votes_needed: int
    extra_votes: int
    extra_votes_below: float
    # The managers' overrides:
    review_id: int | None
    review_yields: bool  # whether votes replace the review, once all that were asked for are in
    is_decided_early: bool
    votes_asked: int
    votes_accepted: int = 1  # enough for an early decision; older snapshots lack it


class DecisionKey(NamedTuple):
    """What a decision is made from. The same key always gives the same decision."""

    revision: int
    decider: Integration | int  # a rule, or the id of a review
    votes: tuple[int, ...]

    @property
    def review_id(self) -> int | None:
        return self.decider if isinstance(self.decider, int) else None

    @property
    def text(self) -> str:
        """The form in which the key is stored."""
        return f"{self.revision}/{self.decider}/{votes_key(self.votes)}"


class Quorum(NamedTuple):
    """How many votes an item wants in all, and what decides it so far."""

    votes_wanted: int
    decision_key: DecisionKey | None  # None while there is no decision


def votes_key(votes: Iterable[int]) -> str:
    return ",".join(map(str, sorted(votes)))


def votes_to_compare(inputs: DecisionInputs) -> tuple[int, ...] | None:
    """The first votes, if their agreement decides whether extra votes are wanted.

    The extra votes are left out, or the request for them could be withdrawn as they come in.
    """
    votes, needed = inputs.votes, inputs.votes_needed
    has_accepted_votes = inputs.is_decided_early and len(votes) >= inputs.votes_accepted
    if has_accepted_votes or inputs.votes_asked or review_decides(inputs) or needed < 2:
        return None
    return votes[:needed] if needed <= len(votes) < needed + inputs.extra_votes else None


def quorum_of(inputs: DecisionInputs, first_agreement: float | None) -> Quorum:
    """`first_agreement` is the agreement of `votes_to_compare`, or None if there are none."""
    by_votes = DecisionKey(inputs.revision, inputs.rule, tuple(sorted(inputs.votes)))
    if not inputs.target_count:
        return Quorum(0, by_votes)
    if inputs.review_id is not None and review_decides(inputs):
        wanted = _votes_wanted(inputs) if inputs.review_yields else inputs.votes_asked
        return Quorum(wanted, by_votes._replace(decider=inputs.review_id))
    if first_agreement is not None and first_agreement < inputs.extra_votes_below:
        return Quorum(inputs.votes_needed + inputs.extra_votes, None)
    # If the only missing votes are those that a manager asked for, the votes so far decide.
    has_enough = len(inputs.votes) >= _votes_to_decide(inputs)
    return Quorum(_votes_wanted(inputs), by_votes if has_enough else None)


def review_decides(inputs: DecisionInputs) -> bool:
    """Whether the item has a review that votes have not replaced."""
    has_yielded = inputs.review_yields and len(inputs.votes) >= _votes_wanted(inputs)
    return inputs.review_id is not None and not has_yielded


def _votes_to_decide(inputs: DecisionInputs) -> int:
    needed = inputs.votes_needed
    return min(inputs.votes_accepted, needed) if inputs.is_decided_early else needed


def _votes_wanted(inputs: DecisionInputs) -> int:
    return max(_votes_to_decide(inputs), inputs.votes_asked)
