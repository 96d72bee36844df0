"""Whether an item is decided, and from which votes or review. These are pure functions.

Votes are counted for each target. An item is decided once all its targets are.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final, Literal, NamedTuple

from midrib.choices import Integration
from midrib.server.core.items.voting.ballots import INCOMPLETE, NO_VOTES, UNUSABLE
from midrib.server.core.items.voting.stopping_early import fewest_votes_to_settle, is_majority

# For each target, the agreement of its `votes_to_compare`, or None if it has none.
FirstAgreements = Sequence[float | None]

SUGGESTED: Final = "suggested"  # the decider of an item that no person has checked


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
    stop_early: bool = False
    # For each of `votes`, its ballot on each target. Older snapshots lack them.
    ballots: tuple[tuple[str, ...], ...] = ()
    must_be_tree: bool = False  # older snapshots lack it, and their decisions were not checked
    takes_suggestion: bool = False  # a manager has accepted the item unseen, so it wants no vote

    def ballots_on(self, position: int) -> dict[int, str]:
        """The votes on one target in their order, each with its ballot."""
        if not self.ballots:  # all were skeletons then
            return dict.fromkeys(self.votes, INCOMPLETE)
        return {
            vote: ballots[position]
            for vote, ballots in zip(self.votes, self.ballots, strict=True)
            if ballots[position] not in NO_VOTES
        }

    def with_only(self, kept: Collection[int]) -> "DecisionInputs":
        """The inputs that remain when all other submissions are deleted."""
        pairs = zip(self.votes, self.ballots, strict=False)
        return replace(
            self,
            votes=tuple(vote for vote in self.votes if vote in kept),
            ballots=tuple(ballots for vote, ballots in pairs if vote in kept),
        )


class DecisionKey(NamedTuple):
    """What a decision is made from. The same key always gives the same decision."""

    revision: int
    decider: Integration | Literal["suggested"] | int  # a rule, or the id of a review
    votes: tuple[int, ...]
    must_be_tree: bool = False

    @property
    def review_id(self) -> int | None:
        return self.decider if isinstance(self.decider, int) else None

    @property
    def is_unchecked(self) -> bool:
        return self.decider == SUGGESTED

    @property
    def text(self) -> str:
        """The form in which the key is stored."""
        text = f"{self.revision}/{self.decider}/{votes_key(self.votes)}"
        return f"{text}/tree" if self.must_be_tree else text


class Quorum(NamedTuple):
    """What an item still wants, and what decides it so far."""

    missing: tuple[int, ...]  # the votes that each target lacks; negative if it has a surplus
    decision_key: DecisionKey | None  # None while there is no decision


def votes_key(votes: Iterable[int]) -> str:
    return ",".join(map(str, sorted(votes)))


def votes_on(inputs: DecisionInputs, position: int) -> tuple[int, ...]:
    return tuple(inputs.ballots_on(position))


def fewest_votes(inputs: DecisionInputs) -> int:
    """The votes of the target that has the fewest."""
    return min((len(inputs.ballots_on(at)) for at in range(inputs.target_count)), default=0)


def is_voted_unusable(inputs: DecisionInputs, position: int) -> bool:
    ballots = list(inputs.ballots_on(position).values())
    return is_majority(ballots.count(UNUSABLE), len(ballots))


def votes_always_asked(inputs: DecisionInputs, position: int) -> tuple[int, ...]:
    """A target's votes, less those that were only asked for because the earlier ones differed.

    Under `stop_early`, only these are a fair sample of how far people agree.
    """
    votes = votes_on(inputs, position)
    if not inputs.stop_early:
        return votes
    return votes[: max(_missing(inputs, (), inputs.votes_needed), 2)]


def votes_to_compare(inputs: DecisionInputs) -> dict[int, tuple[int, ...]]:
    """By a target's position, its first votes, if their agreement decides about extra votes.

    The extra votes are left out, or the request for them could be withdrawn as they come in.
    """
    needed, most = inputs.votes_needed, _most_votes(inputs)
    if most == needed or review_decides(inputs):
        return {}
    to_compare = {}
    for position in range(inputs.target_count):
        ballots = inputs.ballots_on(position)
        is_accepted = inputs.is_decided_early and len(ballots) >= inputs.votes_accepted
        can_have_more = _missing(inputs, tuple(ballots.values()), most) > 0
        if len(ballots) >= needed and can_have_more and not is_accepted:
            to_compare[position] = tuple(ballots)[:needed]
    return to_compare


def comparison_key(inputs: DecisionInputs, to_compare: Mapping[int, tuple[int, ...]]) -> str:
    """The form in which `votes_to_compare` is stored."""
    keys = [votes_key(to_compare.get(position, ())) for position in range(inputs.target_count)]
    return keys[0] if len(set(keys)) == 1 else ";".join(keys)


def quorum_of(inputs: DecisionInputs, first_agreements: FirstAgreements | None) -> Quorum:
    """`first_agreements` is None if there are no `votes_to_compare`, or if it is not known yet."""
    votes, asked = tuple(sorted(inputs.votes)), _votes_asked_for(inputs)
    if inputs.review_id is not None and review_decides(inputs):
        to_decide = (
            _missing_to_decide(inputs) if inputs.review_yields else [asked] * inputs.target_count
        )
        missing = tuple(max(count, asked) for count in to_decide)
        return Quorum(missing, DecisionKey(inputs.revision, inputs.review_id, votes))
    to_decide = _missing_to_decide(inputs, first_agreements)
    # If the only missing votes are those that a manager asked for, the votes so far decide.
    has_enough = all(count <= 0 for count in to_decide)
    if inputs.takes_suggestion and not (votes and has_enough):
        by_suggestion = DecisionKey(inputs.revision, SUGGESTED, (), inputs.must_be_tree)
        return Quorum((0,) * inputs.target_count, by_suggestion)
    by_votes = DecisionKey(inputs.revision, inputs.rule, votes, inputs.must_be_tree)
    return Quorum(tuple(max(count, asked) for count in to_decide), by_votes if has_enough else None)


def review_decides(inputs: DecisionInputs) -> bool:
    """Whether the item has a review that votes have not replaced."""
    if inputs.review_id is None:
        return False
    return (
        not inputs.review_yields or max([_votes_asked_for(inputs), *_missing_to_decide(inputs)]) > 0
    )


def _votes_asked_for(inputs: DecisionInputs) -> int:
    """The people whom a manager has asked for, and who have yet to vote. They get all targets."""
    return inputs.votes_asked - len(inputs.votes)


def _missing_to_decide(
    inputs: DecisionInputs, first_agreements: FirstAgreements | None = None
) -> list[int]:
    needed, most, missing = inputs.votes_needed, _most_votes(inputs), []
    enough = min(inputs.votes_accepted, needed) if inputs.is_decided_early else needed
    for position in range(inputs.target_count):
        agreement = first_agreements[position] if first_agreements else None
        is_disputed = agreement is not None and agreement < inputs.extra_votes_below
        ballots = tuple(inputs.ballots_on(position).values())
        missing.append(_missing(inputs, ballots, most if is_disputed else enough))
    return missing


def _missing(inputs: DecisionInputs, ballots: Sequence[str], wanted: int) -> int:
    """Of `wanted` votes. To stop early, the decision must be the same even after extra votes."""
    missing, most = wanted - len(ballots), _most_votes(inputs)
    if missing <= 0 or not inputs.stop_early:
        return missing
    return min(missing, fewest_votes_to_settle(ballots, most, inputs.rule))


def _most_votes(inputs: DecisionInputs) -> int:
    """The votes that a target gets if its first ones disagree."""
    can_get_extra = inputs.votes_needed > 1 and inputs.extra_votes_below and not inputs.votes_asked
    return inputs.votes_needed + (inputs.extra_votes if can_get_extra else 0)
