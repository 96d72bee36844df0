"""The geometry of a decision: from an item's case to a skeleton for each target."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import combinations
from statistics import fmean

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from midrib.choices import Integration
from midrib.errors import InputError
from midrib.formats.stored.axis import read_axis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.server.core.items.decision_rules import DecisionInputs, DecisionKey, votes_to_compare
from midrib.server.core.items.targets import TARGET_ROWS, TargetRow
from midrib.server.store.database import execute_core
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Item, Review, Submission, Target
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.voting import integration


@dataclass(frozen=True)
class TargetDecision:
    """For one target."""

    verdict: integration.Consensus
    skeleton: Skeleton
    agreement: float | None  # between the votes


class TargetVotes:
    def __init__(self, storage: Storage, target: TargetRow, choices: dict[int, Choice]) -> None:
        stored = read_axis(storage.read(target.axis))
        self.target, self.axis, self.choices = target, from_stored(stored), choices  # by submission
        self._tree, self.preferred = AxisTree(self.axis), tuple(stored.ladders["autoske"].pool)
        self._opening = target.with_suggested_markup(())
        self._agreement = cache(partial(integration.agreement, self._tree))

    def agreement_of(self, first: Choice, second: Choice) -> float:
        return self._agreement(*sorted((first, second)))

    def agreement_among(self, votes: Sequence[int]) -> float | None:
        pairs = [self.agreement_of(*pair) for pair in combinations(self._ballots(votes), 2)]
        return round(fmean(pairs), 6) if pairs else None

    def merge(self, votes: Sequence[int]) -> Choice:
        return integration.merge(self._tree, self._ballots(votes), self.preferred, self._opening)

    def decide(self, votes: Sequence[int], decider: Integration | Choice) -> TargetDecision:
        """By a rule, or by a reviewer's choice."""
        ballots = self._ballots(votes)
        if isinstance(decider, str):
            verdict = integration.integrate(
                self._tree, ballots, self.preferred, decider, self._opening
            )
        else:
            verdict = integration.reviewed(decider, ballots)
        skeleton = Skeleton(self.axis, verdict.choice.tips, verdict.choice.cuts)
        return TargetDecision(verdict, skeleton, self.agreement_among(votes))

    def _ballots(self, votes: Sequence[int]) -> list[Choice]:
        return [self.choices[vote] for vote in votes]


@dataclass(frozen=True)
class ItemVotes:
    """What the ids in a case stand for. None of it ever changes."""

    storage: Storage
    case: DecisionInputs
    stored_targets: list[TargetRow]
    answers: dict[int, list[Choice]]  # by submission, for each target in turn
    review: list[Choice]

    @cached_property
    def targets(self) -> list[TargetVotes]:
        return [
            TargetVotes(self.storage, target, {s: own[at] for s, own in self.answers.items()})
            for at, target in enumerate(self.stored_targets)
        ]

    def first_agreement(self) -> float | None:
        """Of `votes_to_compare`, on the target where it is least."""
        votes = votes_to_compare(self.case)
        return (
            lowest_agreement(target.agreement_among(votes) for target in self.targets)
            if votes
            else None
        )

    def decide(self, decision_key: DecisionKey) -> list[TargetDecision]:
        return [
            target.decide(
                decision_key.votes,
                decision_key.decider if isinstance(decision_key.decider, str) else self.review[at],
            )
            for at, target in enumerate(self.targets)
        ]


def lowest_agreement(agreements: Iterable[float | None]) -> float | None:
    return min((own for own in agreements if own is not None), default=None)


def read_item_votes(
    db: Session,
    storage: Storage,
    cases: Mapping[int, DecisionInputs],
    submissions: Mapping[int, Collection[int]] | None = None,
) -> dict[int, ItemVotes]:
    """By item. `submissions` are read in place of the votes, which they include."""
    submissions = submissions or {item_id: case.votes for item_id, case in cases.items()}
    targets = defaultdict(list)
    for row in execute_core(db, _TARGETS, ids=list(cases)):
        targets[row.item_id, row.revision].append(TARGET_ROWS.read(row))
    answers = {
        submission: [Choice.read(target) for target in answer["targets"]]
        for submission, answer in execute_core(
            db, _ANSWERS, ids=[s for own in submissions.values() for s in own]
        )
    }
    review_ids = [case.review_id for case in cases.values() if case.review_id]
    reviews = {
        own.id: own.choices
        for own in (db.scalars(_REVIEWS, {"ids": review_ids}) if review_ids else ())
    }
    for item_id, case in cases.items():
        has_votes = all(own in answers for own in submissions[item_id])
        if len(targets[item_id, case.revision]) < case.target_count or not has_votes:
            raise InputError("An item or a vote of it was deleted meanwhile.")
    return {
        item_id: ItemVotes(
            storage,
            case,
            targets[item_id, case.revision],
            {own: answers[own] for own in submissions[item_id]},
            reviews.get(case.review_id or 0, []),
        )
        for item_id, case in cases.items()
    }


_IDS = bindparam("ids", expanding=True, type_=Item.id.type)
_TARGETS = (
    select(Target.item_id, Target.revision, *TARGET_ROWS.columns)
    .where(Target.item_id.in_(_IDS))
    .order_by(Target.position)
)
_ANSWERS = select(Submission.id, Submission.answer).where(Submission.id.in_(_IDS))
_REVIEWS = select(Review).where(Review.id.in_(_IDS))
