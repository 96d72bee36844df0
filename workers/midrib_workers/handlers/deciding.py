"""The integration job: an item's votes become a decision for each target."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.axis_conversion import from_stored
from midrib.formats.folder import measure
from midrib.formats.graph import TargetTruth
from midrib.formats.parts import basic_files
from midrib.formats.pictures import read_shape
from midrib.formats.stored_axis import StoredAxis
from midrib.server.database import now
from midrib.server.decisions.tables import Candidate, Decision
from midrib.server.items.actions import lock_item, targets_of
from midrib.server.items.tables import Item, Target
from midrib.server.site import Site
from midrib.server.storage import Storage
from midrib.server.tasks.tables import Submission, Task
from midrib.skeleton.arrays import Tips
from midrib.skeleton.integration import agreement, integrate_by_paper
from midrib.skeleton.pixels import Skeleton
from midrib.skeleton.tree import Tree
from midrib_workers.running import Handler
from midrib_workers.sketches import sketch_skeleton


@dataclass(frozen=True)
class _Outcome:
    decision: Decision
    truth: TargetTruth
    measures: dict[str, Any]


def decide_item(site: Site, item_id: int) -> None:
    with site.read() as db:
        seen = db.get_one(Item, item_id)
        targets, votes = targets_of(db, item_id, seen.revision), _votes(db, seen)
    if seen.state != "deciding" or (targets and not votes):
        return
    outcomes = [_decide_target(site.storage, target, votes) for target in targets]
    files = basic_files([outcome.truth for outcome in outcomes], (seen.width, seen.height))
    digests = {path: site.storage.put(data) for path, data in files.items()}

    with site.write() as db:
        item = lock_item(db, item_id)
        if item.state != "deciding" or [v.id for v in _votes(db, item)] != [v.id for v in votes]:
            return  # whatever changed it has a job of its own
        db.add_all(outcome.decision for outcome in outcomes)
        item.truth = {"files": digests, "measures": [outcome.measures for outcome in outcomes]}
        item.state, item.decided_at = "final", now()


def _votes(db: Session, item: Item) -> Sequence[Submission]:
    counted = select(Submission).join(Task).where(Submission.counts, Task.item_id == item.id)
    return db.scalars(counted.where(Task.revision == item.revision).order_by(Submission.id)).all()


def _decide_target(storage: Storage, target: Target, votes: Sequence[Submission]) -> _Outcome:
    stored = StoredAxis.model_validate_json(storage.read(target.axis))
    axis = from_stored(stored)
    ballots: dict[int, Tips] = {
        vote.id: tuple(vote.answer["targets"][target.position]["tips"]) for vote in votes
    }
    preferred = tuple(stored.ladders["autoske"].pool)
    tree = Tree(axis)
    alike = [agreement(tree, *pair) for pair in combinations(ballots.values(), 2)]
    verdict = integrate_by_paper(tree, list(ballots.values()), preferred)

    skeletons = {tips: Skeleton(axis, tips) for tips in sorted({*ballots.values(), verdict.tips})}
    candidates = [
        Candidate(
            tips=list(tips),
            submissions=[vote for vote, ballot in ballots.items() if ballot == tips],
            reconstruction_error=skeleton.reconstruction_error,
            simplicity=skeleton.simplicity,
            skeleton=sketch_skeleton(skeleton),
        )
        for tips, skeleton in skeletons.items()
    ]
    chosen, winner = list(skeletons).index(verdict.tips), skeletons[verdict.tips]
    voting: dict[str, Any] = {"rule": verdict.rule, "hints": verdict.hints, "votes": len(votes)}
    voting["agreement"] = round(fmean(alike), 6) if alike else None
    return _Outcome(
        Decision(target_id=target.id, rule=verdict.rule, candidates=candidates, chosen=chosen),
        TargetTruth.of(target.label, read_shape(storage.read(target.shape), "light"), winner),
        measure(target.label, winner) | voting,
    )


HANDLER = Handler.singly(decide_item)
