"""The integration job: items' votes, or their reviews, become a decision for each target."""

from dataclasses import dataclass, field
from operator import attrgetter, itemgetter
from statistics import fmean
from typing import Any

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.decision_rules import quorum_of, votes_key, votes_to_compare
from midrib.server.core.items.geometry.decide_targets import (
    ItemVotes,
    lowest_agreement,
    read_item_votes,
)
from midrib.server.core.items.geometry.sketches import sketch_skeleton
from midrib.server.core.items.histograms import bins_of
from midrib.server.core.items.lifecycle import IntegrationResult
from midrib.server.core.items.status import IS_CURRENT_TASK, StatusInputs, read_status_inputs
from midrib.server.core.items.suggestions import fit_if_due
from midrib.server.core.items.targets import latest_decisions
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun, batched
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Decision, Item, Task

_ANSWERED = (
    select(Task.item_id, Task.id, Task.submission_id)
    .join(Item, IS_CURRENT_TASK)
    .where(Item.id.in_(bindparam("ids", expanding=True)))
    .where(Task.kind == "prune", Task.state == "submitted")
)
_SCORE = update(Task).where(Task.id == bindparam("task_id"))
_DECIDE = insert(Decision).inline()


@dataclass
class _Integrated:
    findings: IntegrationResult = field(default_factory=IntegrationResult)
    decisions: list[dict[str, Any]] = field(default_factory=list)
    scores: list[dict[str, Any]] = field(default_factory=list)  # of tasks, by the decision


@batched(64)
def decide_items(job: JobRun[Subject]) -> None:
    site = job.site
    with site.database.snapshot() as connection, Session(connection) as db:
        found = read_status_inputs(db, {item.id for item in job.payloads})
        due = {facts.item_id: facts for facts in found if facts.stored.state == "deciding"}
        # Excluded people's answers are scored too, since that is what a manager judges them by.
        tasks: dict[int, dict[int, int]] = {item_id: {} for item_id in due}
        for item_id, task_id, submission in execute_core(db, _ANSWERED, ids=list(due)):
            tasks[item_id][submission] = task_id
        evidence = read_item_votes(db, site.storage, {i: own.case for i, own in due.items()}, tasks)
    # Popped, so that only one item's axes are in memory.
    results = {i: _integrate(facts, evidence.pop(i), tasks[i]) for i, facts in due.items()}
    if not results:
        return

    with site.write() as db:
        lifecycle.lock_items(db, due.keys())
        for facts in read_status_inputs(db, due.keys()):
            if facts.case != due[facts.item_id].case:
                results[facts.item_id] = _Integrated()
        _append_new(db, [decision for own in results.values() for decision in own.decisions])
        if scores := [score for own in results.values() for score in own.scores]:
            db.connection().execute(_SCORE, scores)
        lifecycle.integrated(db, {item_id: own.findings for item_id, own in results.items()})
        for dataset_id in {facts.dataset_id for facts in due.values()}:
            fit_if_due(db, dataset_id)


def _integrate(facts: StatusInputs, evidence: ItemVotes, tasks: dict[int, int]) -> _Integrated:
    result, agreement = _Integrated(), evidence.first_agreement()
    if compared := votes_to_compare(facts.case):
        result.findings |= IntegrationResult(
            compared=votes_key(compared), first_agreement=agreement
        )
    basis = quorum_of(facts.case, agreement).decision_key
    if basis is None:
        return result
    outcomes = evidence.decide(basis)
    errors = [round(own.skeleton.reconstruction_error, 6) for own in outcomes]
    simplicities = [round(own.skeleton.simplicity, 6) for own in outcomes]
    result.findings |= IntegrationResult(
        decision_key=basis.key,
        reconstruction_error=fmean(errors) if errors else None,
        simplicity=fmean(simplicities) if simplicities else None,
        agreement=lowest_agreement(own.agreement for own in outcomes),
    )
    result.findings["bins"] = bins_of(result.findings)
    decided = list(zip(evidence.targets, outcomes, strict=True))
    for votes, own in decided:
        choice, merged = own.verdict.choice, votes.merge(basis.votes) if basis.votes else None
        result.decisions.append(
            {
                "target_id": votes.target.id,
                "rule": own.verdict.rule,
                "tips": list(choice.tips),
                "markup": choice.markup or None,
                "merged": merged and list(merged.tips),
                "merged_markup": (merged and merged.markup) or None,
                "submissions": list(basis.votes),
                "review_id": basis.review_id,
                "sketch": sketch_skeleton(own.skeleton),
            }
        )
    for submission, task_id in tasks.items():
        each = (v.agreement_of(v.choices[submission], own.verdict.choice) for v, own in decided)
        result.scores.append({"task_id": task_id, "agreement": fmean(each)})
    return result


def _append_new(db: Session, decisions: list[dict[str, Any]]) -> None:
    """One that is the same as the latest adds nothing to a target's history."""
    latest = latest_decisions(db, [own["target_id"] for own in decisions])
    gist = "rule", "tips", "markup", "submissions", "review_id"
    new = [
        own
        for own in decisions
        if own["target_id"] not in latest
        or itemgetter(*gist)(own) != attrgetter(*gist)(latest[own["target_id"]])
    ]
    if new:
        db.connection().execute(_DECIDE, new)
