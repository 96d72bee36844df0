"""Computes the geometry of a decision: from an item's votes to a skeleton for each target."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import combinations
from statistics import fmean
from typing import Literal

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from midrib.choices import Integration, Rule
from midrib.errors import InputError
from midrib.formats.stored.axis import read_axis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.server.core.items.targets import TARGET_ROWS, TargetRow
from midrib.server.core.items.voting.ballots import is_vote
from midrib.server.core.items.voting.decision_rules import (
    SUGGESTED,
    DecisionInputs,
    DecisionKey,
    votes_to_compare,
)
from midrib.server.core.items.voting.stopping_early import is_majority
from midrib.server.store.database import execute_core
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Item, Review, Submission, Target
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice, choice_in
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.voting import integration


@dataclass(frozen=True)
class TargetDecision:
    """The decision for one target."""

    choice: Choice | None  # None if the target is unusable, and then so is `skeleton`
    skeleton: Skeleton | None
    rule: Rule
    hints: int  # the votes for exactly this
    votes: tuple[int, ...]
    agreement: float | None  # between the votes
    tree_faults: int = 0  # the loops and loose parts that no vote repairs


class TargetVotes:
    def __init__(
        self, storage: Storage, target: TargetRow, choices: dict[int, Choice | None]
    ) -> None:
        """`choices` has the votes on this target by submission. None is a vote for unusable."""
        stored = read_axis(storage.read(target.axis))
        self.target, self.axis = target, from_stored(stored)
        # An older target has no `node_count`, so its answers may name nodes that it lacks.
        self.choices = {
            vote: choice and choice.within(len(self.axis.nodes)) for vote, choice in choices.items()
        }
        self._tree, self.preferred = AxisTree(self.axis), tuple(stored.ladders["autoske"].pool)
        self._suggestion = target.with_suggested_markup(())
        self._agreement = cache(partial(integration.agreement, self._tree))

    def agreement_of(self, first: Choice | None, second: Choice | None) -> float:
        return self._agreement(*sorted((first, second), key=lambda choice: choice or ()))

    def agreement_among(self, votes: Sequence[int]) -> float | None:
        choices = [self.choices[vote] for vote in votes]
        pairs = [self.agreement_of(*pair) for pair in combinations(choices, 2)]
        return round(fmean(pairs), 6) if pairs else None

    def skeletons_among(self, votes: Sequence[int]) -> list[Choice]:
        return [choice for vote in votes if (choice := self.choices.get(vote)) is not None]

    def merge(self, votes: Sequence[int]) -> Choice | None:
        if not (choices := self.skeletons_among(votes)):
            return None
        return integration.merge(self._tree, choices, self.preferred, self._suggestion)

    def decide(
        self,
        votes: Sequence[int],
        decider: Integration | Literal["suggested"] | Choice | None,
        must_be_tree: bool = False,
    ) -> TargetDecision:
        """Decide by a rule, by the suggestion, or by a reviewer's choice."""
        votes = tuple(vote for vote in votes if vote in self.choices)
        choices, agreement = self.skeletons_among(votes), self.agreement_among(votes)
        unusable = len(votes) - len(choices)
        if decider is None:
            return TargetDecision(None, None, "review", unusable, votes, agreement)
        if not isinstance(decider, str):
            verdict = integration.reviewed(decider.within(len(self.axis.nodes)), choices)
        elif decider == SUGGESTED:
            assert self.target.suggestion is not None, "`lifecycle.shape_ready` stores it"
            suggested = self.target.with_suggested_markup(sorted(self.target.suggestion))
            verdict = integration.Consensus(suggested, SUGGESTED, hints=0)
        elif is_majority(unusable, len(votes)):
            return TargetDecision(None, None, "majority", unusable, votes, agreement)
        else:
            verdict = integration.integrate(
                self._tree, choices, self.preferred, decider, self._suggestion
            )
        if must_be_tree:  # never for a review, which was checked when it was sent
            verdict = integration.as_tree(self._tree, verdict, choices)
        skeleton = Skeleton.of(self.axis, verdict.choice)
        return TargetDecision(
            verdict.choice,
            skeleton,
            verdict.rule,
            verdict.hints,
            votes,
            agreement,
            verdict.tree_faults,
        )


@dataclass(frozen=True)
class ItemVotes:
    """The targets, answers and review that a decision's inputs refer to. They never change."""

    storage: Storage
    case: DecisionInputs
    stored_targets: list[TargetRow]
    # By submission, and then by the position of each target that it has a vote on.
    answers: dict[int, dict[int, Choice | None]]
    review: list[Choice | None]

    @cached_property
    def targets(self) -> list[TargetVotes]:
        return [
            TargetVotes(
                self.storage,
                target,
                {vote: on[position] for vote, on in self.answers.items() if position in on},
            )
            for position, target in enumerate(self.stored_targets)
        ]

    def first_agreements(self) -> list[float | None] | None:
        """Return the agreement of each target's `votes_to_compare`, if any target has some."""
        if not (votes := votes_to_compare(self.case)):
            return None
        return [target.agreement_among(votes.get(at, ())) for at, target in enumerate(self.targets)]

    def decide(self, decision_key: DecisionKey) -> list[TargetDecision]:
        return [
            target.decide(
                decision_key.votes,
                decision_key.decider
                if isinstance(decision_key.decider, str)
                else self.review[position],
                decision_key.must_be_tree,
            )
            for position, target in enumerate(self.targets)
        ]


def lowest_agreement(agreements: Iterable[float | None]) -> float | None:
    return min((value for value in agreements if value is not None), default=None)


def read_item_votes(
    db: Session,
    storage: Storage,
    inputs_by_item: Mapping[int, DecisionInputs],
    submissions: Mapping[int, Collection[int]] | None = None,
) -> dict[int, ItemVotes]:
    """Return the votes by item. If `submissions` is given, it must include the votes."""
    submissions = submissions or {
        item_id: inputs.votes for item_id, inputs in inputs_by_item.items()
    }
    targets = defaultdict(list)
    for row in execute_core(db, _TARGETS, ids=list(inputs_by_item)):
        targets[row.item_id, row.revision].append(TARGET_ROWS.read(row))
    answers = {
        submission: {
            at: choice_in(fields) for at, fields in enumerate(answer["targets"]) if is_vote(fields)
        }
        for submission, answer in execute_core(
            db, _ANSWERS, ids=[s for ids in submissions.values() for s in ids]
        )
    }
    review_ids = [inputs.review_id for inputs in inputs_by_item.values() if inputs.review_id]
    reviews = {
        review.id: review.choices
        for review in (db.scalars(_REVIEWS, {"ids": review_ids}) if review_ids else ())
    }
    for item_id, inputs in inputs_by_item.items():
        has_votes = all(vote in answers for vote in submissions[item_id])
        if len(targets[item_id, inputs.revision]) < inputs.target_count or not has_votes:
            raise InputError("An item or a vote of it was deleted meanwhile.")
    return {
        item_id: ItemVotes(
            storage,
            inputs,
            targets[item_id, inputs.revision],
            {vote: answers[vote] for vote in submissions[item_id]},
            reviews.get(inputs.review_id or 0, []),
        )
        for item_id, inputs in inputs_by_item.items()
    }


_IDS = bindparam("ids", expanding=True, type_=Item.id.type)
_TARGETS = (
    select(Target.item_id, Target.revision, *TARGET_ROWS.columns)
    .where(Target.item_id.in_(_IDS))
    .order_by(Target.position)
)
_ANSWERS = select(Submission.id, Submission.answer).where(Submission.id.in_(_IDS))
_REVIEWS = select(Review).where(Review.id.in_(_IDS))
