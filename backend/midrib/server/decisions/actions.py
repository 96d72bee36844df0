from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.decisions.schemas import CandidateView, DecisionView, Voter
from midrib.server.decisions.tables import Decision
from midrib.server.items.tables import Target
from midrib.server.tasks.tables import Submission, Task


def latest_decisions(db: Session, targets: Sequence[Target]) -> dict[int, Decision]:
    latest = (
        select(func.max(Decision.id))
        .where(Decision.target_id.in_([target.id for target in targets]))
        .group_by(Decision.target_id)
    )
    found = db.scalars(select(Decision).where(Decision.id.in_(latest)))
    return {decision.target_id: decision for decision in found}


def view_decision(db: Session, decision: Decision) -> DecisionView:
    submissions = [id_ for candidate in decision.candidates for id_ in candidate["submissions"]]
    rows = select(Submission.id, User).join(Task, Submission.task_id == Task.id).join(User)
    voters = {
        id_: Voter.model_validate(user)
        for id_, user in db.execute(rows.where(Submission.id.in_(submissions)))
    }
    candidates = [
        CandidateView.model_validate(
            {
                **candidate,
                "voters": [voters[id_] for id_ in candidate["submissions"]],
                "chosen": index == decision.chosen,
            }
        )
        for index, candidate in enumerate(decision.candidates)
    ]
    return DecisionView(rule=decision.rule, candidates=candidates)
