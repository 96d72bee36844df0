from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.decisions.schemas import DecisionView, Vote, Voter
from midrib.server.decisions.tables import Decision, Review
from midrib.server.items.tables import Item, Target
from midrib.server.tasks.tables import Submission, Task


def latest_decisions(db: Session, targets: Sequence[Target]) -> dict[int, Decision]:
    latest = (
        select(func.max(Decision.id))
        .where(Decision.target_id.in_([target.id for target in targets]))
        .group_by(Decision.target_id)
    )
    found = db.scalars(select(Decision).where(Decision.id.in_(latest)))
    return {decision.target_id: decision for decision in found}


def latest_sketches(db: Session, targets: Sequence[Target]) -> dict[int, str]:
    return {target: decision.sketch for target, decision in latest_decisions(db, targets).items()}


def view_decisions(db: Session, targets: Sequence[Target]) -> dict[int, list[DecisionView]]:
    """By target, latest first."""
    found = (
        select(Decision, User.username)
        .outerjoin(Review, Decision.review_id == Review.id)
        .outerjoin(User)
        .where(Decision.target_id.in_([target.id for target in targets]))
        .order_by(Decision.id.desc())
    )
    views = defaultdict(list)
    for decision, reviewer in db.execute(found):
        facts = {**vars(decision), "votes": len(decision.submissions), "reviewer": reviewer}
        views[decision.target_id].append(DecisionView.model_validate(facts))
    return views


def view_votes(db: Session, item: Item) -> dict[int, list[Vote]]:
    """Those that count, by target."""
    counted = (
        select(Submission.answer, User)
        .join(Task, Submission.task_id == Task.id)
        .join(User)
        .where(Task.item_id == item.id, Submission.counts)
        .order_by(Submission.id)
    )
    votes = defaultdict(list)
    for answer, user in db.execute(counted):
        for target in answer["targets"]:
            votes[target["id"]].append(Vote(voter=Voter.model_validate(user), tips=target["tips"]))
    return votes
