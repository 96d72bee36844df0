"""The integration job: an item's votes, or its review, become a decision for each target."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from statistics import fmean
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.formats.axis_conversion import from_stored
from midrib.formats.folder import measure
from midrib.formats.graph import TargetTruth
from midrib.formats.parts import basic_files
from midrib.formats.pictures import read_shape
from midrib.formats.stored_axis import StoredAxis
from midrib.server.database import now
from midrib.server.datasets.tables import Dataset
from midrib.server.decisions.tables import Decision, Review
from midrib.server.items.states import lock_items, settle
from midrib.server.items.tables import Item, Target
from midrib.server.jobs.tables import add_job
from midrib.server.site import Site
from midrib.server.standards.actions import is_fit_due
from midrib.server.storage import Storage
from midrib.server.tasks.places import IS_CURRENT
from midrib.server.tasks.tables import Submission, Task
from midrib.skeleton import integration
from midrib.skeleton.pixels import Skeleton
from midrib.skeleton.tree import Tree
from midrib_workers.running import Handler
from midrib_workers.sketches import sketch_skeleton

_RULES = {"paper": integration.integrate_by_paper, "majority": integration.integrate_by_majority}


@dataclass(frozen=True)
class _Case:
    """All that an item's decision depends on."""

    item: Item
    dataset: Dataset
    review: Review | None
    votes: list[Submission]

    @property
    def gist(self) -> tuple[object, ...]:
        return (
            self.item.revision,
            self.item.review_id,
            self.dataset.rule,
            [v.id for v in self.votes],
        )


@dataclass(frozen=True)
class _Outcome:
    decision: Decision
    truth: TargetTruth
    measures: dict[str, Any]
    agreements: list[float]  # each vote's with the decision


def decide_items(site: Site, item_ids: Sequence[int]) -> None:
    with site.read() as db:
        seen, targets = _read_cases(db, item_ids), defaultdict(list)
        current = select(Target).join(Item).where(Target.revision == Item.revision)
        for target in db.scalars(current.where(Item.id.in_(seen)).order_by(Target.position)):
            targets[target.item_id].append(target)
    results = {}
    for item_id, case in seen.items():
        if case.votes or case.review or not targets[item_id]:
            outcomes = [_decide_target(site.storage, target, case) for target in targets[item_id]]
            files = basic_files(
                [own.truth for own in outcomes], (case.item.width, case.item.height)
            )
            results[item_id] = outcomes, {path: site.storage.put(d) for path, d in files.items()}

    with site.write() as db:
        lock_items(db, Item.id.in_(results))
        agreements = []
        for item_id, case in _read_cases(db, list(results)).items():
            if case.gist == seen[item_id].gist:  # else whatever changed it has a job of its own
                agreements += _record(db, case, *results[item_id])
        if agreements:
            db.execute(update(Task), agreements)
        for dataset_id in {case.dataset.id for case in seen.values()}:
            if is_fit_due(db, dataset_id):
                add_job(db, "learning", dataset_id)


def _read_cases(db: Session, item_ids: Sequence[int]) -> dict[int, _Case]:
    due = Item.id.in_(item_ids) & (Item.state == "deciding")
    items = (
        select(Item, Dataset, Review).join(Dataset).outerjoin(Review, Review.id == Item.review_id)
    )
    found = db.execute(items.where(due))
    cases = {item.id: _Case(item, dataset, review, []) for item, dataset, review in found}
    counted = select(Item.id, Submission).join(Task, IS_CURRENT).join(Submission)
    counted = counted.where(Item.id.in_(cases), Submission.counts).order_by(Submission.id)
    for item_id, vote in db.execute(counted):
        cases[item_id].votes.append(vote)
    return cases


def _record(
    db: Session, case: _Case, outcomes: list[_Outcome], files: dict[str, str]
) -> list[dict[str, Any]]:
    """Returns each task's agreement with the decision."""
    item, dataset, measures = case.item, case.dataset, [own.measures for own in outcomes]
    least = min(
        (own["agreement"] for own in measures if own["agreement"] is not None), default=None
    )
    is_disputed = least is not None and least < dataset.extra_votes_below and not item.extra_votes
    if is_disputed and not item.can_be_decided(dataset.votes_needed + dataset.extra_votes):
        item.extra_votes = dataset.extra_votes
        settle(db, item, dataset)
        return []
    db.add_all(outcome.decision for outcome in outcomes)
    item.state, item.decided_at, item.agreement = "final", item.decided_at or now(), least
    item.truth = {"files": files, "measures": measures}
    if measures:
        item.reconstruction_error = fmean(own["reconstruction_error"] for own in measures)
        item.simplicity = fmean(own["simplicity"] for own in measures)
    return [
        {"id": vote.task_id, "agreement": fmean(own.agreements[index] for own in outcomes)}
        for index, vote in enumerate(case.votes)
    ]


def _decide_target(storage: Storage, target: Target, case: _Case) -> _Outcome:
    stored = StoredAxis.model_validate_json(storage.read(target.axis))
    tree, preferred = Tree(from_stored(stored)), tuple(stored.ladders["autoske"].pool)
    ballots = [tuple(vote.answer["targets"][target.position]["tips"]) for vote in case.votes]
    if case.review:
        tips = tuple(case.review.tips[target.position])
        verdict = integration.Verdict(tips, "review", ballots.count(tips))
    else:
        verdict = _RULES[case.dataset.rule](tree, ballots, preferred)
    winner = Skeleton(tree.axis, verdict.tips)
    decision = Decision(
        target_id=target.id,
        rule=verdict.rule,
        tips=list(verdict.tips),
        merged=list(integration.merge(tree, ballots, preferred)) if ballots else None,
        submissions=[vote.id for vote in case.votes],
        review_id=case.item.review_id,
        sketch=sketch_skeleton(winner),
    )
    agreement = cache(partial(integration.agreement, tree))
    alike = [agreement(*sorted(pair)) for pair in combinations(ballots, 2)]
    voting: dict[str, Any] = {"rule": verdict.rule, "hints": verdict.hints, "votes": len(ballots)}
    voting["agreement"] = round(fmean(alike), 6) if alike else None
    return _Outcome(
        decision,
        TargetTruth.of(target.label, read_shape(storage.read(target.shape), "light"), winner),
        measure(target.label, winner) | voting,
        [agreement(*sorted((ballot, verdict.tips))) for ballot in ballots],
    )


HANDLER = Handler(decide_items, batch=32)
