"""The routes that show a training task's gold, and start another qualifying round."""

from fastapi import APIRouter
from pydantic import Field

from midrib.server.core.access.permissions import get_membership, lock_working_membership
from midrib.server.core.errors import ConflictError
from midrib.server.core.fields import Schema
from midrib.server.core.items.gold import gold_review
from midrib.server.core.members.workload import record_outcome
from midrib.server.core.schemas import Markup, Training
from midrib.server.core.tasks import qualifying
from midrib.server.core.tasks.kinds import training
from midrib.server.core.tasks.lookup import callers_task
from midrib.server.store.tables import Task
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId
from midrib.skeleton.choice import fields_of

router = APIRouter(tags=["qualifying"])


class Feedback(Schema):
    gold: list[list[int]] = Field(description="The tips of each target in turn.")
    markups: list[Markup] = Field(description="The markup of each target in turn.")
    unusable: list[bool] = Field(description="Whether each target in turn is unusable.")
    agreement: float | None = Field(description="Null until a job has scored the answer.")
    training: Training | None


@router.get("/tasks/{task_id}/feedback")
def read_feedback(task_id: PathId, caller: Caller) -> Feedback:
    """Returns the right answer (the gold) to a training task that has been answered."""
    with caller.reading() as (db, user):
        membership, task = callers_task(db, user, task_id)
        if task.kind != training.KIND.name or task.state != "submitted":
            raise ConflictError("Only an answered training task has feedback.")
        gold = gold_review(db, task.item_id, task.revision)
        return Feedback(
            gold=gold.tips,
            markups=[Markup(**fields_of(choice)) for choice in gold.choices],
            unusable=[choice is None for choice in gold.choices],
            agreement=db.get_one(Task, task.id).agreement,
            # Read after the score, which is stored together with its outcome.
            training=qualifying.view_round(db, get_membership(db, user, membership.dataset_id)),
        )


@router.post("/datasets/{dataset_id}/training", status_code=204)
def train_again(dataset_id: PathId, caller: Caller) -> None:
    """Starts another round after a failed one, on gold items that the caller has not seen."""
    with caller.writing() as (db, user):
        qualifying.try_again(db, lock_working_membership(db, user, dataset_id))
        # The error undoes the new round, so they keep the code for the one that they failed.
        if record_outcome(db, get_membership(db, user, dataset_id)).has_lost_place:
            raise ConflictError(
                "Someone else took your place while you were away, and no other place is free now. "
                "Try again later, or stop here.",
                "full",
            )
