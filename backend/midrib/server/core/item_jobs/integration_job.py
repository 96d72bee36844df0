"""The integration job: turns an item's votes, or its review, into a decision for each target."""

from dataclasses import dataclass, field
from operator import attrgetter, itemgetter
from statistics import fmean
from typing import Any

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.decide_targets import (
    ItemVotes,
    TargetDecision,
    lowest_agreement,
    read_item_votes,
)
from midrib.server.core.items.geometry.sketches import sketch_skeleton
from midrib.server.core.items.histograms import bins_of
from midrib.server.core.items.status import IS_CURRENT_TASK, read_status_inputs
from midrib.server.core.items.suggestions import fit_if_due
from midrib.server.core.items.targets import latest_decisions
from midrib.server.core.items.voting.decision_rules import (
    DecisionInputs,
    comparison_key,
    quorum_of,
    votes_to_compare,
)
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun, batched
from midrib.server.store.database import execute_core
from midrib.server.store.tables import PRUNE, Decision, Item, Task, TreeCheck

_ANSWERED = (
    select(Task.item_id, Task.id, Task.submission_id)
    .join(Item, IS_CURRENT_TASK)
    .where(Item.id.in_(bindparam("ids", expanding=True)))
    .where(Task.kind == PRUNE, Task.state == "submitted")
)
_STORE_SCORE = update(Task).where(Task.id == bindparam("task_id"))
_STORE_DECISION = insert(Decision).inline()


@dataclass
class _ItemResult:
    item_columns: dict[str, Any] = field(default_factory=dict)
    decisions: list[dict[str, Any]] = field(default_factory=list)
    scores: list[dict[str, Any]] = field(default_factory=list)  # each task's, by the decision


@batched(64)
def decide_items(job: JobRun[Subject]) -> None:
    site = job.site
    with site.database.snapshot() as connection, Session(connection) as db:
        items = read_status_inputs(db, {item.id for item in job.payloads})
        items = [item for item in items if item.stored.state == "deciding"]
        due = {item.item_id: item.decision_inputs for item in items}
        # Excluded people's answers are scored too, since that is what a manager judges them by.
        task_by_submission: dict[int, dict[int, int]] = {item_id: {} for item_id in due}
        for item_id, task_id, submission_id in execute_core(db, _ANSWERED, ids=list(due)):
            task_by_submission[item_id][submission_id] = task_id
        votes = read_item_votes(db, site.storage, due, task_by_submission)
    results = {
        # The votes are popped, so that only one item's axes are in memory at a time.
        item_id: _integrate(inputs, votes.pop(item_id), task_by_submission[item_id])
        for item_id, inputs in due.items()
    }
    if not results:
        return

    with site.write() as db:
        lifecycle.lock_items(db, due.keys())
        for item in read_status_inputs(db, due.keys()):
            if item.decision_inputs != due[item.item_id]:
                results[item.item_id] = _ItemResult()
        _append_new(db, [row for result in results.values() for row in result.decisions])
        if scores := [row for result in results.values() for row in result.scores]:
            db.connection().execute(_STORE_SCORE, scores)
        columns = {item_id: result.item_columns for item_id, result in results.items()}
        lifecycle.integrated(db, columns)
        for dataset_id in {item.dataset_id for item in items}:
            fit_if_due(db, dataset_id)


def _integrate(
    inputs: DecisionInputs, votes: ItemVotes, task_by_submission: dict[int, int]
) -> _ItemResult:
    result, agreements = _ItemResult(), votes.first_agreements()
    if compared := votes_to_compare(inputs):
        result.item_columns["compared"] = comparison_key(inputs, compared)
        result.item_columns["first_agreements"] = agreements
    key = quorum_of(inputs, agreements).decision_key
    if key is None:
        return result
    decisions = votes.decide(key)
    skeletons = [decision.skeleton for decision in decisions if decision.skeleton is not None]
    errors = [round(skeleton.reconstruction_error, 6) for skeleton in skeletons]
    simplicities = [round(skeleton.simplicity, 6) for skeleton in skeletons]
    measures = {
        "reconstruction_error": fmean(errors) if errors else None,
        "simplicity": fmean(simplicities) if simplicities else None,
        "agreement": lowest_agreement(decision.agreement for decision in decisions),
    }
    result.item_columns |= {"decision_key": key.text, **measures, **bins_of(measures)}
    if key.must_be_tree:
        result.item_columns["tree_check"] = _tree_check(decisions)
    by_target = list(zip(votes.targets, decisions, strict=True))
    for target_votes, decision in by_target:
        choice, merged = decision.choice, target_votes.merge(decision.votes)
        result.decisions.append(
            {
                "target_id": target_votes.target.id,
                "rule": decision.rule,
                "is_unusable": choice is None,
                "tips": list(choice.tips) if choice else [],
                "markup": (choice and choice.markup) or None,
                "merged": merged and list(merged.tips),
                "merged_markup": (merged and merged.markup) or None,
                "submissions": list(decision.votes),
                "agreement": decision.agreement,
                "tree_faults": decision.tree_faults,
                "review_id": key.review_id,
                "sketch": "" if decision.skeleton is None else sketch_skeleton(decision.skeleton),
            }
        )
    for submission_id, task_id in task_by_submission.items():
        score = fmean(
            target_votes.agreement_of(target_votes.choices[submission_id], decision.choice)
            for target_votes, decision in by_target
            if submission_id in target_votes.choices
        )
        result.scores.append({"task_id": task_id, "agreement": score})
    return result


def _tree_check(decisions: list[TargetDecision]) -> TreeCheck | None:
    if any(decision.tree_faults for decision in decisions):
        return "faulty"
    return "repaired" if any(decision.rule == "repaired" for decision in decisions) else None


def _append_new(db: Session, decisions: list[dict[str, Any]]) -> None:
    """Stores the decisions, except those that only repeat their target's latest one."""
    latest = latest_decisions(db, [row["target_id"] for row in decisions])
    compared = "rule", "is_unusable", "tips", "markup", "tree_faults", "submissions", "review_id"
    new = [
        row
        for row in decisions
        if row["target_id"] not in latest
        or itemgetter(*compared)(row) != attrgetter(*compared)(latest[row["target_id"]])
    ]
    if new:
        db.connection().execute(_STORE_DECISION, new)
